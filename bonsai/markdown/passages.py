"""A page as passages: the units that a question is matched against and answered with."""

from bisect import bisect_left
from collections.abc import Iterator

from bonsai.markdown.links import cross_references, resolve
from bonsai.markdown.markup import Edit, apply, markup
from bonsai.markdown.records import Passage, Piece, join, mentions_label
from bonsai.markdown.sections import ENTRY_LEVEL, Section, sections
from bonsai.markdown.split import breaks, pieces
from bonsai.markdown.units import units

SIZE = 550
_LONGEST_PIECE = 900
_LONGEST_WHOLE = 1500
_LONGEST_UNIT = 2000
# Every passage carries its path, so a path must stay small.
_LONGEST_TITLE, _DEEPEST = 400, 8
_MOST_REFERENCES = 20
_CALLOUTS = ("Note", "Tip", "Warning", "Caution", "Important")


def owned(text: str, outline: list[Section]) -> Iterator[tuple[Section | None, int, int]]:
    """Split the page into ranges, each with the innermost section that holds it."""
    position = 0
    enclosing: list[Section] = []
    for following in [*outline, None]:
        stop = following.start if following else len(text)
        while position < stop:
            while enclosing and enclosing[-1].end <= position:
                enclosing.pop()
            end = min(enclosing[-1].end, stop) if enclosing else stop
            yield enclosing[-1] if enclosing else None, position, end
            position = end
        if following:
            enclosing.append(following)


def page_passages(text: str, address: str) -> Iterator[Passage]:
    """The passages of a whole page, without markup."""
    return passages(text, sections(text), markup(text), address)


def passages(
    text: str, outline: list[Section], edits: list[Edit], address: str = ""
) -> Iterator[Passage]:
    """The passages in page order, as they read after `edits`. None spans two sections.

    Cross-references are resolved against the page's `address`.
    """
    references = cross_references(text)
    # The text under two signatures is cited by the first.
    outline = [each for each in outline if not (each.is_twin or _is_callout(each, text))]
    for section, start, end in owned(text, outline):
        own = apply(text, edits, start, end)
        found = list(pieces(own, _LONGEST_PIECE, _LONGEST_WHOLE))
        heading_only = len(found) == 1 and section and section.end > end
        if section and section.start == start and section.level < ENTRY_LEVEL:
            if heading_only:
                continue  # Its subsections carry its title.
            found = found[1:] or found
        runs = _runs(found) if own.strip() else []
        anchor, titles = (section.anchor, section.path) if section else ("", ())
        path = tuple(map(_clipped, titles[-_DEEPEST:]))
        own_links = references[bisect_left(references, (start,)) : bisect_left(references, (end,))]
        targets = {
            link.label: target
            for link in own_links[:_MOST_REFERENCES]
            if (target := resolve(link.target, address))
        }
        for run in runs:
            opens = run is runs[0] and (not section or section.start == start)
            piece = join(run)
            referred = tuple(
                each for each in targets.items() if mentions_label(piece.text, each[0])
            )
            yield Passage(anchor, path, piece, opens, run is runs[-1], referred, breaks(run))


def _is_callout(section: Section, text: str) -> bool:
    """A note in a box is part of the section that holds it, though its title is a heading."""
    is_quoted = text[section.start : section.start + 20].lstrip().startswith(">")
    return is_quoted and section.title in _CALLOUTS


def _clipped(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE] + "…"


def _runs(found: list[Piece]) -> list[list[Piece]]:
    """Group pieces into runs of about even size."""
    total = sum(len(piece.text) for piece in found)
    goal = total / max(round(total / SIZE), 1)
    runs: list[list[Piece]] = []
    size = 0
    for unit in units(found, _LONGEST_UNIT):
        added = sum(len(piece.text) for piece in unit)
        if not runs or (size + added / 2 > goal and size > SIZE / 4):
            runs.append([])
            size = 0
        runs[-1] += unit
        size += added
    return runs
