"""Part of stage four: a passage in parts, so that an answer can show the one that matters."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from math import exp, log
from operator import attrgetter
from typing import NamedTuple

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit, share_of_question
from bonsai.markdown.records import Piece, table_header
from bonsai.markdown.units import starts_entry, units

_SHORTEST_ENTRY, _SHORTEST_PROSE = 70, 150
"""In characters, for an item, a row or part of a docstring, and for a manual's paragraphs.

Less than this is not worth a mark, and says little alone.
"""
_SHORT_LIST = 700
"""In characters. Some items of a short list or table are easily taken for all of them."""
_REFERS_BACK = (
    r"(?:Otherwise|However|Instead|That|These|Here|And|But|So|Then|If so|For example|The same"
    r"|(?:In t|T)he above|In th(?:is|at) \w+|This (?:example|form|will|would))\b"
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
    """Each text once. Parts that overlap are joined, in the place of the first."""
    places: dict[object, list[int]] = {}
    kept: dict[int, Excerpt] = {}
    for number, part in enumerate(excerpts):
        own = places.setdefault(part.candidate.id, [])
        overlapping = [n for n in own if kept[n].start < part.end and part.start < kept[n].end]
        first = min(overlapping, default=number)
        kept[first] = _joined([*(kept[n] for n in overlapping), part]) if overlapping else part
        for other in overlapping[1:]:
            del kept[other]
            own.remove(other)
        own += [number] * (not overlapping)
    return [*kept.values()]


def _joined(parts: list[Excerpt]) -> Excerpt:
    """Parts of one passage that touch or overlap, as one."""
    first, last = min(parts, key=attrgetter("start")), max(parts, key=attrgetter("end"))
    text = first.candidate.passage.piece.text[first.start : last.end]
    piece = Piece(text, first.piece.opener, last.piece.closer)
    return Excerpt(parts[0].hit, piece, first.start, max(part.score for part in parts))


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
    parts = _parts(hit, blocks, bounds)
    scores = [
        _WORDS_WEIGHT * share_of_question(hit, part.piece.text)
        + _MEANING_WEIGHT * max(hit.block_similarities[first:stop])
        + _LENGTH_WEIGHT * log(len(part.piece.text))
        + _OPENING_WEIGHT * (passage.opens and not first)
        for part, (first, stop) in zip(parts, bounds, strict=True)
    ]
    base = hit.score - log(sum(map(exp, scores)))
    return [part._replace(score=base + score) for part, score in zip(parts, scores, strict=True)]


def by_unit(hit: Hit) -> list[Excerpt]:
    """The smallest parts: each item, row or paragraph, with what it leads into."""
    passage = hit.candidate.passage
    blocks = passage.blocks
    sizes = map(len, units([*map(Piece, blocks)], len(passage.piece.text)))
    return _parts(hit, blocks, list(pairwise(accumulate(sizes, initial=0))))


def _parts(hit: Hit, blocks: list[str], bounds: list[tuple[int, int]]) -> list[Excerpt]:
    piece, starts = hit.candidate.passage.piece, [0, *accumulate(map(len, blocks))]
    return [
        Excerpt(
            hit,
            Piece(
                "".join(blocks[first:stop]),
                _opener(piece, blocks, first),
                piece.closer * (stop == len(blocks)),
            ),
            starts[first],
            hit.score,
        )
        for first, stop in bounds
    ]


def _cuts(candidate: Candidate, blocks: list[str]) -> Iterator[int]:
    """The blocks that start a part.

    A sentence stays with the example that it introduces, and a signature with its text.
    """
    is_api, was_entry = candidate.kind == "api", False
    has_signature = is_api and candidate.passage.opens
    # Parameters, and a list that comes from an earlier passage, are read one item at a time.
    is_new_list = not (is_api or starts_entry([Piece(blocks[0].lstrip())]))
    is_new_table = not candidate.passage.piece.opener
    size, left, number = 0, len(candidate.passage.piece.text), 0
    for unit in units([*map(Piece, blocks)], left):
        is_entry = starts_entry(unit)
        shortest = _SHORTEST_ENTRY if is_api or is_entry or was_entry else _SHORTEST_PROSE
        text = unit[0].text
        is_item = is_entry and not text.startswith(("`", "**"))
        is_new = is_new_table if text[0] == "|" else is_new_list
        in_list = is_item and is_new and size < _SHORT_LIST
        goes_on = in_list or (number == 1 and has_signature) or re.match(_REFERS_BACK, text)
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
