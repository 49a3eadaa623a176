"""Code that is typeset with a table for its lines and a <span> for each token, as Scribble does."""

from typing import NamedTuple

from bonsai.capture.html.dom import Node, attribute, children, create, elements, holds, remove
from bonsai.capture.html.reading.lists import number

_LISTINGS = (
    ":is(table,blockquote):is(.RktBlk,.RBoxed,.SVerbatim,.SCodeFlow,.SVInsetFlow:has(>.RBoxed),"
    "table:has(>*>tr>[align=right]+td>.stt))"
)
_LABELS = ".RBackgroundLabel,.Rfiletitle"
_BREAKS = ".mywbr"
"""A space of no width, where a long name may be broken."""
_TOKENS = "[class]:is([class^=Rkt],.stt,.hspace):is(span,a)"
_BLOCK_TAGS = frozenset({"table", "p", "div", "blockquote"})
_MAX_PADDING = 120


class _Cell(NamedTuple):
    start: int
    end: int
    """The first column after it."""
    lines: list[str]
    is_at_bottom: bool


def rewrite(root: Node) -> None:
    """Put each such listing in a <pre>, and the tokens of each expression in a <code>."""
    if not holds(root, "[class^=Rkt],.stt"):
        return
    for node in root.css(_BREAKS):
        remove(node)
    for node in _outermost(root, _LISTINGS):
        for label in node.css(_LABELS):
            node.insert_before(label, move=True)
        text = "\n".join(line.rstrip() for line in _lines(node))
        node.insert_before(create(node, "pre", text), move=True)
        remove(node)
    code: Node | None = None
    for token in _outermost(root, _TOKENS):
        before = token.prev
        if code is None or before is None or before.mem_id != code.mem_id:
            token.insert_before(code := create(token, "code"), move=True)
        code.insert_child(token, move=True)


def _outermost(root: Node, selector: str) -> list[Node]:
    found: list[Node] = []
    inner = {root.mem_id}
    for node in root.css(selector):
        if node.mem_id not in inner:
            found.append(node)
            inner.update(each.mem_id for each in node.css(selector))
    return found


def _lines(node: Node) -> list[str]:
    if node.tag == "table":
        groups = (group for group in elements(node) if group.tag != "colgroup")
        return _side_by_side([_cells(row) for group in groups for row in elements(group)])
    lines: list[list[str]] = [[]]
    for child in children(node):
        if child.tag == "br":
            lines.append([])
        elif child.tag in _BLOCK_TAGS:
            if not "".join(lines[-1]).strip():
                lines.pop()
            lines += [*([line] for line in _lines(child)), []]
        elif child.is_text_node:
            lines[-1].append(child.text().replace("\n", " "))
        elif child.tag == "img":
            lines[-1].append(attribute(child, "alt"))
        elif child.is_element_node:
            first, *rest = _lines(child) or [""]
            lines[-1].append(first)
            lines += ([line] for line in rest)
    texts = ["".join(line) for line in lines]
    return texts if texts[-1] else texts[:-1]


def _cells(row: Node) -> list[_Cell]:
    """Without the blank ones at its end."""
    cells: list[_Cell] = []
    for node in elements(row):
        start = cells[-1].end if cells else 0
        end = start + (number(node, "colspan", 1) or 1)
        cells.append(_Cell(start, end, _lines(node), attribute(node, "valign") == "bottom"))
    while cells and not "".join(cells[-1].lines).strip():
        cells.pop()
    return cells


def _side_by_side(rows: list[list[_Cell]]) -> list[str]:
    """The rows as text, with each column starting under itself."""
    offsets = {0: 0}
    for cell in sorted((cell for row in rows for cell in row[:-1]), key=lambda cell: cell.end):
        width = max(map(len, cell.lines), default=0)
        offsets[cell.end] = max(offsets.get(cell.end, 0), offsets[cell.start] + width)
    lines: list[str] = []
    for row in rows:
        height = max((len(cell.lines) for cell in row), default=1)
        parts: list[list[str]] = [[] for _ in range(height)]
        lengths = [0] * height
        for cell in row:
            top = height - len(cell.lines) if cell.is_at_bottom else 0
            for at, line in enumerate(cell.lines, top):
                # Padding is limited, or one wide cell would swell every line below it.
                indent = len(line) - len(line.lstrip())
                padding = min(offsets[cell.start], _MAX_PADDING - indent) - lengths[at]
                parts[at].append(padded := " " * padding + line)
                lengths[at] += len(padded)
        lines += map("".join, parts)
    return lines
