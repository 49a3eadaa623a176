"""Part of stage four: what passages cost, and the order that makes the most of a budget."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf, log
from operator import itemgetter

from bonsai.library.retrieval.stages.excerpts import Excerpt, split, whole
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import split_signature
from bonsai.store.index.passage_fields import VERSION_REMARK
from bonsai.text.tokens import estimate

SHORT_ANSWER, LONG_ANSWER = 450, 1350
"""Tokens. With no budget, an answer is about one size or the other."""
HEADING_TOKENS = 35
"""What the heading and address above a section cost, as a rule."""
_MARK_TOKENS = 5
"""What one more part of a section costs beside its text: a mark, and the reader's attention."""
_MOST_SPLIT = 12
"""Passages after this many are seldom shown, and stay whole to save time."""
_COST_WEIGHT = 1.25
_REPEAT_WEIGHT, _BY_CHANCE = 6, 0.3
"""What an entry loses by repeating better ones, and how much of it may do so by chance."""
_BEST_SECTION_GAIN, _HISTORY_LOSS = 0.3, 3
"""For a part in the best passage's section, and one that starts as "Changed in version 3.5"."""


def by_worth(hits: Sequence[Hit], wants_changes: bool) -> list[Excerpt]:
    """The best hit, and then parts of the others by their odds of answering for each token."""
    ranked: list[tuple[float, Excerpt]] = []
    # The first part of a section pays for its heading, so no other comes before it.
    ceilings = {hits[0].candidate.section: inf}
    _, *others = zip(hits, _repeated_shares(hits), strict=True)
    for place, (hit, repeated) in enumerate(others, 1):
        loss = _REPEAT_WEIGHT * max(repeated - _BY_CHANCE, 0)
        parts = split(hit) if place < _MOST_SPLIT else [whole(hit)]
        gain = _BEST_SECTION_GAIN * (hit.candidate.section == hits[0].candidate.section)
        for number, part in enumerate(parts):
            is_history = bool(re.match(VERSION_REMARK, part.piece.text)) and not wants_changes
            parts[number] = part._replace(score=part.score + gain - _HISTORY_LOSS * is_history)
        for part in sorted(parts, key=lambda part: -_worth(part, HEADING_TOKENS)):
            ceiling = ceilings.setdefault(hit.candidate.section, _worth(part, HEADING_TOKENS))
            ranked.append((min(_worth(part, _MARK_TOKENS), ceiling) - loss, part))
    ranked.sort(key=itemgetter(0), reverse=True)
    return [whole(hits[0]), *(part for _, part in ranked)]


def _worth(part: Excerpt, overhead: int) -> float:
    return part.score - _COST_WEIGHT * log(estimate(part.piece.text) + overhead)


def _repeated_shares(hits: Sequence[Hit]) -> Iterator[float]:
    """How much of each symbol's text the better hits of other symbols have too.

    A package often documents `get`, `post` and `put`, or each of its dialects, in the same words.
    """
    seen: dict[tuple[str, str], object] = {}
    for hit in hits:
        is_symbol = hit.candidate.kind == "api" or split_signature(hit.candidate.passage.heading)[1]
        pairs = set(pairwise(hit.candidate.passage.piece.text.split() if is_symbol else ()))
        section = hit.candidate.section
        yield sum(seen.setdefault(pair, section) != section for pair in pairs) / max(len(pairs), 1)


def within(parts: list[Excerpt], tokens: int) -> list[Excerpt]:
    """The first parts, as many as take about this many tokens, and at least one."""
    sections = set()
    for count, part in enumerate(parts):
        tokens -= estimate(part.piece.text)
        tokens -= HEADING_TOKENS * (part.candidate.section not in sections)
        sections.add(part.candidate.section)
        if tokens < 0:
            return parts[: max(count, 1)]
    return parts
