"""Part of stage four: what passages cost, and the order that makes the most of a budget."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log

from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.text.tokens import estimate

SHORT_ANSWER, LONG_ANSWER = 450, 1080
"""Tokens. With no budget, an answer is about one size or the other."""
_HEADING_TOKENS = 35
"""What the heading and address above a section cost, as a rule."""
_COST_WEIGHT = 0.8
_REPEAT_WEIGHT, _BY_CHANCE = 6, 0.3
"""What an entry loses by repeating better ones, and how much of it may do so by chance."""


def by_worth(hits: Sequence[Hit]) -> list[Hit]:
    """The best hit, and then the others by their odds of being the answer for each token."""
    worths = [
        hit.score - _COST_WEIGHT * log(_cost(hit)) - _REPEAT_WEIGHT * max(repeated - _BY_CHANCE, 0)
        for hit, repeated in zip(hits, _repeated_shares(hits), strict=True)
    ]
    others = sorted(range(1, len(hits)), key=worths.__getitem__, reverse=True)
    return [hits[place] for place in (0, *others)]


def _cost(hit: Hit) -> int:
    return estimate(hit.candidate.passage.piece.text) + _HEADING_TOKENS


def _repeated_shares(hits: Sequence[Hit]) -> Iterator[float]:
    """How much of each symbol's text the better hits of other symbols have too.

    A package often documents `get`, `post` and `put`, or each of its dialects, in the same words.
    """
    seen: dict[tuple[str, str], object] = {}
    for hit in hits:
        is_symbol = hit.candidate.kind == "api"
        pairs = set(pairwise(hit.candidate.passage.piece.text.split() if is_symbol else ()))
        section = hit.candidate.section
        yield sum(seen.setdefault(pair, section) != section for pair in pairs) / max(len(pairs), 1)


def within(hits: list[Hit], tokens: int) -> list[Hit]:
    """The first hits, as many as take about this many tokens, and at least one."""
    sections = set()
    for count, hit in enumerate(hits):
        tokens -= estimate(hit.candidate.passage.piece.text)
        tokens -= _HEADING_TOKENS * (hit.candidate.section not in sections)
        sections.add(hit.candidate.section)
        if tokens < 0:
            return hits[: max(count, 1)]
    return hits


def unique(hits: list[Hit]) -> list[Hit]:
    return list({hit.candidate.id: hit for hit in hits}.values())
