"""Part of stage four: a passage in parts, so that an answer can show the one that matters."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from math import exp, log
from typing import NamedTuple

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit, share_of_question
from bonsai.markdown.records import Piece
from bonsai.markdown.units import units

_SHORTEST_PART = 70
"""In characters. Less than this is not worth a mark, and says little alone."""
_WORDS, _MEANING, _LENGTH, _OPENING = 2.5, 8, 0.6, 0.5
"""What makes a part the likely one: the question's words and meaning, its size, and being first."""
_TABLE_HEADER = r"(?m)^\|.*\n\|[-:| ]+\n"


class Excerpt(NamedTuple):
    """A passage, or a stretch of it."""

    hit: Hit
    piece: Piece
    start: int
    """Where it starts in the passage's text."""
    score: float
    """The hit's, less what belongs to the rest of the passage."""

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
        return not self.start and self.hit.candidate.passage.opens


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
    pieces = [_stretch(passage.piece, starts[first], starts[stop]) for first, stop in bounds]
    scores = [
        _WORDS * share_of_question(hit, piece.text)
        + _MEANING * max(hit.block_similarities[first:stop])
        + _LENGTH * log(len(piece.text))
        + _OPENING * (passage.opens and not first)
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
    has_signature = candidate.kind == "api" and candidate.passage.opens
    size, left, number = 0, len(candidate.passage.piece.text), 0
    for unit in units([*map(Piece, blocks)], left):
        if min(size, left) >= _SHORTEST_PART and not (number == 1 and has_signature):
            size = 0
            yield number
        added = sum(len(each.text) for each in unit)
        size, left, number = size + added, left - added, number + len(unit)


def _stretch(piece: Piece, start: int, end: int) -> Piece:
    """A row comes with the header of its table."""
    text, opener = piece.text, "" if start else piece.opener
    if text.startswith("\n|", start - 1) and text[start - 2] != "\n":
        opener = [piece.opener, *re.findall(_TABLE_HEADER, text[:start])][-1]
    return Piece(text[start:end], opener, piece.closer if end == len(text) else "")
