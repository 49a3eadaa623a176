"""Headings and tables that are built from other elements, by ARIA roles or as a CSS grid."""

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Classes,
    Node,
    attribute,
    create,
    elements,
    holds,
    replace,
    tokens,
    wrap_children,
)

_CELLS = "[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]"
_GRID = tokens("summary-table")
_HEADER = "table-header"


def rewrite(root: Node, classes: Classes) -> None:
    for heading in root.css("[role=heading]"):
        if not holds(heading, HEADINGS):
            level = attribute(heading, "aria-level")
            tag = f"h{level}" if f"h{level}" in HEADING_TAGS else "h2"
            wrap_children(heading, tag)
    for grid in reversed(root.css(":is([role=table],[role=grid]):not(table)")):
        rows = [row.css(_CELLS) for row in grid.css("[role=row]")]
        if any(rows) and grid.mem_id != root.mem_id:
            _tabulate(grid, rows)
    for grid in classes.matching(_GRID):
        cells = elements(grid)
        if width := sum(map(_is_header, cells)):
            _tabulate(grid, [cells[at : at + width] for at in range(0, len(cells), width)])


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
