"""The places where Markdown may be cut, so that what is shown stays well formed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bonsai.markdown.parser import ParsedText
from bonsai.markdown.records import Piece, table_header
from bonsai.markdown.units import SENTENCE_BREAK

_PROSE = {"Paragraph", "Heading", "Item", "HtmlBlock", "FootnoteDefinition", "Rule"}
_FULL_STOP = r"\.[ \n]|。"
_FENCE_LINE = re.compile(r"([^`~\n]*)(`{3,}|~{3,}).*\n?")


def pieces(text: str, longest: int, longest_whole: int, offset: int = 0) -> Iterator[Piece]:
    """Pieces of about `longest` characters at most, which add up to `text[offset:]`.

    A code block or table stays in one piece up to `longest_whole`.
    """
    source = ParsedText(text)
    kinds = {0: "Paragraph"}
    for kind, detail, span in source.events():
        if kind in _PROSE or kind == "Table":
            kinds[source.line_start(span)] = kind
        elif kind == "CodeBlock":
            kinds[source.line_start(span)] = "Indented" if detail == "Indented" else "Fenced"
    for start, end in pairwise([*kinds, len(text)]):
        if start >= offset and end - start <= (
            longest if kinds[start] in _PROSE else longest_whole
        ):
            yield Piece(text[start:end])
        elif end > offset:
            yield from _split(text[start:end], kinds[start], longest, max(offset - start, 0))


def breaks(run: Sequence[Piece]) -> tuple[int, ...]:
    """Where in the joined text a paragraph, item, code block or table row starts.

    What is nested or quoted means little alone, so it stays with what is before it. So do a
    table's first row and the rest of a block that was cut.
    """
    found, start = [], 0
    for before, piece in pairwise([Piece(""), *run]):
        is_own_line = before.text.endswith("\n") and not before.closer
        is_nested = piece.text[:1].isspace() or before.text[:1] == piece.text[:1] == ">"
        if is_own_line and not is_nested:
            found.append(start)
        if header := table_header(piece.opener or piece.text):
            rows = (row.end() for row in re.finditer(r"\n(?=\|)", piece.text))
            found += [start + row for row in rows if piece.opener or row > len(header)]
        start += len(piece.text)
    return tuple(found)


def _split(block: str, kind: str, longest: int, start: int) -> Iterator[Piece]:
    opener, closer = _frame(block, kind)
    # A frame's own lines stay with the content that they enclose.
    first_end = len(opener)
    last_start = block.rfind("\n", 0, block.rfind(closer.lstrip("> \t"))) if closer else 0
    content_end = last_start if last_start > first_end else len(block.rstrip())
    if len(opener) > 2 * longest:
        opener, first_end = "", 0  # Too long to repeat above every piece.
    while content_end - max(start, first_end) > longest:
        floor = max(start, first_end)
        end = _cut(block, floor, floor + longest, by_line=kind not in _PROSE)
        yield Piece(block[start:end], opener if start else "", closer)
        start = end
    yield Piece(block[start:], opener if start else "")


def _frame(block: str, kind: str) -> tuple[str, str]:
    if kind == "Table":
        return block[: block.find("\n", block.find("\n") + 1) + 1], ""
    if kind == "Fenced" and (line := _FENCE_LINE.match(block)):
        return line[0], re.sub(r"[^>\s]", " ", line[1]) + line[2]
    return "", ""


def _cut(block: str, start: int, limit: int, by_line: bool) -> int:
    """The best place to stop by `limit`: after a sentence, or else a line, or else a word.

    In code, a blank line takes the place of a sentence's end.
    """
    floor = start + (limit - start) // (2 if by_line else 5)
    stops = [*re.compile("\n\n+" if by_line else _FULL_STOP).finditer(block, floor, limit)]
    if stops:
        sure = (stop for stop in reversed(stops) if by_line or _ends_sentence(block, stop))
        return next(sure, stops[-1]).end()
    return block.rfind("\n", start, limit) + 1 or block.rfind(" ", start, limit) + 1 or limit


def _ends_sentence(block: str, stop: re.Match[str]) -> bool:
    """A full stop may also end an abbreviation, such as "e.g." or "etc."."""
    is_break = re.compile(SENTENCE_BREAK, re.M).match(block, stop.start() + 1)
    return bool(is_break) and not block[stop.end() : stop.end() + 1].islower()
