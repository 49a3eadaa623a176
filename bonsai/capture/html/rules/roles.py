"""Headings and tables that are built from other elements, by ARIA roles or by class names."""

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Classes,
    Node,
    attribute,
    class_of,
    create,
    elements,
    holds,
    replace,
    size_of,
    tokens,
    wrap_children,
)

_CELLS = "[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]"
_STYLED_HEADING = tokens(r"(?:h|heading-?)([2-6]) sect(?:ion)?([1-5])-(?:header|heading)")
_MAX_HEADING = 120
_GRID = tokens("summary-table")
_HEADER = "table-header"


def rewrite(root: Node, classes: Classes) -> None:
    for heading in root.css("[role=heading]"):
        if not holds(heading, HEADINGS):
            level = attribute(heading, "aria-level")
            tag = f"h{level}" if f"h{level}" in HEADING_TAGS else "h2"
            wrap_children(heading, tag)
    if not holds(root, "h2,h3,h4,h5,h6"):
        _mark_styled_headings(classes)
    for grid in reversed(root.css(":is([role=table],[role=grid]):not(table)")):
        rows = [row.css(_CELLS) for row in grid.css("[role=row]")]
        if any(rows) and grid.mem_id != root.mem_id:
            _tabulate(grid, rows)
    for grid in classes.matching(_GRID):
        cells = elements(grid)
        if width := sum(map(_is_header, cells)):
            _tabulate(grid, [cells[at : at + width] for at in range(0, len(cells), width)])


def _mark_styled_headings(classes: Classes) -> None:
    """On a page with real subheadings, such a class only borrows a heading's look."""
    for node in classes.matching(_STYLED_HEADING):
        is_line = node.tag in ("div", "p") and not holds(node, "pre,li,table,h1")
        level = _STYLED_HEADING.search(class_of(node))
        if level and is_line and 0 < size_of(node) <= _MAX_HEADING:
            wrap_children(node, f"h{level[1] or int(level[2]) + 1}")


def _is_header(cell: Node) -> bool:
    return attribute(cell, "role") == "columnheader" or _HEADER in attribute(cell, "class")


def _tabulate(grid: Node, rows: list[list[Node]]) -> None:
    table, body = create(grid, "table"), create(grid, "tbody")
    table.insert_child(body, move=True)
    for cells in rows:
        body.insert_child(row := create(grid, "tr"), move=True)
        for cell in cells:
            row.insert_child(holder := create(grid, "th" if _is_header(cell) else "td"), move=True)
            holder.insert_child(cell, move=True)
    replace(grid, table)
