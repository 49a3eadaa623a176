"""Part of stage four: a passage in parts, so that an answer can show the one that matters."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from math import exp, log
from typing import NamedTuple

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit, share_of_question
from bonsai.markdown.records import Piece, table_header
from bonsai.markdown.units import starts_entry, units

_SHORTEST_ENTRY, _SHORTEST_PROSE = 70, 150
"""In characters, for an item, a row or part of a docstring, and for a manual's paragraphs.

Less than this is not worth a mark, and says little alone.
"""
_REFERS_BACK = (
    r"(?:Otherwise|However|Instead|That|These|Here|And|But|So|Then|If so|For example"
    r"|(?:In t|T)he above|In th(?:is|at) case|This (?:example|will|would))\b"
)
"""A block that starts so makes no sense without the one before it."""
_WORDS_WEIGHT, _MEANING_WEIGHT, _LENGTH_WEIGHT, _OPENING_WEIGHT = 2.5, 8, 0.6, 0.5
"""What makes a part the likely one: the question's words and meaning, its size, and being first."""
_ROWS = r"\|.*\n(?: *+\S.*\n)*+"
"""Lines that start with a pipe, and no blank line to end their table."""


class Excerpt(NamedTuple):
    """A passage, or a part of it: some of its blocks in a row."""

    hit: Hit
    piece: Piece
    start: int
    """Where it starts in the passage's text."""
    score: float
    """The hit's, less what belongs to the rest of the passage."""
    is_adrift: bool = False
    """Whether to show it as if from the middle of its section, so with no long signature above."""

    @property
    def candidate(self) -> Candidate:
        return self.hit.candidate

    @property
    def end(self) -> int:
        return self.start + len(self.piece.text)

    @property
    def ends_passage(self) -> bool:
        return self.end >= len(self.hit.candidate.passage.piece.text)

    @property
    def opens_section(self) -> bool:
        return self.hit.candidate.passage.opens and not (self.start or self.is_adrift)


def whole(hit: Hit) -> Excerpt:
    return Excerpt(hit, hit.candidate.passage.piece, 0, hit.score)


def unique(excerpts: list[Excerpt]) -> list[Excerpt]:
    """Each once. A whole passage takes the place of its parts."""
    wholes = {each.candidate.id: each for each in excerpts if not each.start and each.ends_passage}
    widest = (wholes.get(each.candidate.id, each) for each in excerpts)
    return list({(each.candidate.id, each.start): each for each in widest}.values())


def hits_of(excerpts: Iterable[Excerpt]) -> list[Hit]:
    return list({each.candidate.id: each.hit for each in excerpts}.values())


def split(hit: Hit) -> list[Excerpt]:
    """The parts that can each be read alone. Their odds add up to the passage's.

    Words alone choose among them too poorly to gain anything, so that takes a ranker.
    """
    if len(hit.block_similarities) < 2:
        return [whole(hit)]
    passage = hit.candidate.passage
    blocks = passage.blocks
    bounds = list(pairwise([0, *_cuts(hit.candidate, blocks), len(blocks)]))
    if len(bounds) == 1:
        return [whole(hit)]
    starts = [0, *accumulate(map(len, blocks))]
    pieces = [
        Piece(
            "".join(blocks[first:stop]),
            _opener(passage.piece, blocks, first),
            passage.piece.closer * (stop == len(blocks)),
        )
        for first, stop in bounds
    ]
    scores = [
        _WORDS_WEIGHT * share_of_question(hit, piece.text)
        + _MEANING_WEIGHT * max(hit.block_similarities[first:stop])
        + _LENGTH_WEIGHT * log(len(piece.text))
        + _OPENING_WEIGHT * (passage.opens and not first)
        for piece, (first, stop) in zip(pieces, bounds, strict=True)
    ]
    base = hit.score - log(sum(map(exp, scores)))
    return [
        Excerpt(hit, piece, starts[first], base + score)
        for piece, (first, _), score in zip(pieces, bounds, scores, strict=True)
    ]


def _cuts(candidate: Candidate, blocks: list[str]) -> Iterator[int]:
    """The blocks that start a part.

    A sentence stays with the example that it introduces, and a signature with its text.
    """
    is_api, was_entry = candidate.kind == "api", False
    has_signature = is_api and candidate.passage.opens
    size, left, number = 0, len(candidate.passage.piece.text), 0
    for unit in units([*map(Piece, blocks)], left):
        is_entry = starts_entry(unit)
        shortest = _SHORTEST_ENTRY if is_api or is_entry or was_entry else _SHORTEST_PROSE
        goes_on = (number == 1 and has_signature) or re.match(_REFERS_BACK, unit[0].text)
        was_entry = is_entry or starts_entry(unit[-1:])
        if min(size, left) >= shortest and not goes_on:
            size = 0
            yield number
        added = sum(len(each.text) for each in unit)
        size, left, number = size + added, left - added, number + len(unit)


def _opener(piece: Piece, blocks: list[str], first: int) -> str:
    """What must stand above an excerpt that starts with this block. A row needs its header."""
    top = first
    while top and blocks[top].startswith("|") and re.fullmatch(_ROWS, blocks[top - 1]):
        top -= 1
    if top == first:
        return "" if first else piece.opener
    return table_header(piece.opener * (not top) + blocks[top])
