"""Having the rankers prepare every page in scope, so that questions can find any by meaning."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from sqlite3 import Connection, DatabaseError
from typing import NamedTuple

from bonsai import freshness
from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import scope
from bonsai.library.retrieval.indexes import PassageIndex, open_indexes
from bonsai.library.retrieval.meaning import rankers
from bonsai.store.index import catalog, passages
from bonsai.store.index.entries_table import Filters
from bonsai.store.index.ranker_text import RankerText, ranker_text

_PAGES_READ_AT_ONCE = 300


class Prepared(NamedTuple):
    pages: int
    """How many are in scope."""
    new: int
    """How many were prepared now."""
    remaining: int
    """How many are still to do, because the work was cancelled or nothing may be written."""


def prepare(cache: Cache, filters: Filters, *, download: bool = True) -> Prepared:
    """Stopping it loses nothing: the next call goes on from there."""
    if download:
        rankers.install(cache)
    found = rankers.ready(cache)
    if not found:
        return Prepared(0, 0, 0)
    with _in_scope(cache, filters) as indexes:
        digests = list(dict.fromkeys(digest for _, _, digest in _pages(indexes)))

    def unprepared() -> list[bytes]:
        return list(dict.fromkeys(page for ranker in found for page in ranker.unprepared(digests)))

    waiting, stop = unprepared(), cache.reporter.cancelled
    if waiting and not cache.config.read_only:
        with cache.reporter.progress("Embedding", len(waiting)) as advance:
            for digest, texts in _texts(cache, filters, waiting):
                if stop():
                    break
                for ranker in found:
                    ranker.prepare(digest, texts, stop)
                advance(1)
    remaining = len(unprepared())
    return Prepared(len(digests), len(waiting) - remaining, remaining)


@contextmanager
def _in_scope(cache: Cache, filters: Filters) -> Iterator[list[PassageIndex]]:
    with scope(cache, "", filters) as found, open_indexes(cache, found, filters) as indexes:
        yield indexes


def _pages(indexes: Sequence[PassageIndex]) -> Iterator[tuple[PassageIndex, int, bytes]]:
    for index in indexes:
        for row, digest in index.read(partial(passages.page_digests, where=index.where)):
            yield index, row, digest


def _texts(
    cache: Cache, filters: Filters, digests: list[bytes]
) -> Iterator[tuple[bytes, list[RankerText]]]:
    """Each page's passages. No index stays open while they are worked on, or writers would wait."""
    for start in range(0, len(digests), _PAGES_READ_AT_ONCE):
        wanted = set(digests[start : start + _PAGES_READ_AT_ONCE])
        with _in_scope(cache, filters) as indexes:
            batch = {
                digest: index.read(partial(_page_texts, row=row))
                for index, row, digest in _pages(indexes)
                if digest in wanted and not cache.reporter.cancelled()
            }
        yield from batch.items()


def _page_texts(db: Connection, row: int) -> list[RankerText]:
    (entry,) = catalog.by_id(db, [row], freshness.now())
    found = passages.of_page(db, row)
    return [ranker_text(entry.url, entry.title, each.kind, each.passage) for each in found]


def forget_unused(cache: Cache, docsets: Iterable[Connection]) -> int:
    """Have rankers delete what no cached page or docset needs, and give the bytes freed."""
    found = [] if cache.config.read_only else rankers.ready(cache)
    if not found:
        return 0
    used = cache.read_index(passages.PASSAGES, passages.all_digests)
    for db in docsets:
        # An outdated index counts too, since indexing again mostly gives the same digests.
        with suppress(DatabaseError):
            used |= passages.all_digests(db)
    return sum(ranker.keep_only(used) for ranker in found)
