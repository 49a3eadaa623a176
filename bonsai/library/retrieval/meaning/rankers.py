"""Rankers: plugins that find passages by meaning, and judge how near one is to a question."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from bonsai.config.plugins import RANKERS
from bonsai.errors import BonsaiError

if TYPE_CHECKING:
    from bonsai.library.cache import Cache
    from bonsai.library.docsets.ecosystem import Network
    from bonsai.store.index.ranker_text import RankerText
    from bonsai.store.index.sync import Progress

WeightedWords = tuple[tuple[str, float], ...]
"""A question, as each of its words and how rare that is in the docs. Words of grammar have 0."""


class Similarity(NamedTuple):
    """From 0.3 or less if a text is unrelated to the question, to 0.7 or more if it answers."""

    passage: float
    blocks: Sequence[float] = ()
    """For each of the passage's blocks, or for none."""
    words: Sequence[float] = ()
    """For each word of the question, read in its place there, or for none."""


class Ranker(Protocol):
    """A class in the `bonsai.rankers` group. One is made for each request, so that must be quick.

    A page is named by a digest of its passages. If a method raises `BonsaiError` during a
    question, the user is warned, and the question is answered by its words alone.
    """

    def __init__(self, read_only: bool) -> None:
        """With `read_only`, it must write nothing."""

    def is_ready(self) -> bool:
        """Whether it has all that it needs. If not, only `install` is called."""

    def install(self, network: Network, progress: Progress) -> None:
        """Download what it lacks. No other method may use the network."""

    def unprepared(self, pages: Sequence[bytes]) -> list[bytes]:
        """Those of the pages that `nearest` cannot search yet."""

    def prepare(
        self, page: bytes, passages: Sequence[RankerText], stop: Callable[[], bool]
    ) -> None:
        """Make a page searchable, or return soon after `stop()` turns true."""

    def nearest(
        self, question: WeightedWords, pages: Sequence[bytes], limit: int
    ) -> list[tuple[int, int]]:
        """The nearest passages, each as a place in `pages` and a place in that page."""

    def similarities(
        self, question: WeightedWords, passages: Sequence[RankerText]
    ) -> list[Similarity | None]:
        """How near each passage is to the question.

        The likeliest come first. For later ones, None says that judging would take too long.
        """

    def keep_only(self, pages: Collection[bytes]) -> int:
        """Delete what it stores for any other page, and give the number of bytes freed."""


def installed(cache: Cache) -> list[Ranker]:
    """A broken one is named in a warning, and left out."""
    found = []
    for plugin in cache.plugins.group(RANKERS).values():
        try:
            found.append(plugin.load_or_fail()(cache.config.read_only))
        except BonsaiError as error:
            cache.reporter.warn(error.message)
    return found


def ready(cache: Cache) -> list[Ranker]:
    return [ranker for ranker in installed(cache) if ranker.is_ready()]


def install(cache: Cache) -> None:
    """Have each ranker download what it lacks."""
    from bonsai.library.fetching.capture_setup import new_network  # A question needs no network.

    for ranker in [] if cache.config.read_only else installed(cache):
        with new_network(cache) as network:
            ranker.install(network, cache.reporter.progress)
