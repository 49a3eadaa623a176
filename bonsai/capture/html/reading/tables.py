"""Tables: data becomes a grid, and layout is unwrapped."""

from bonsai.capture.html.blocks import (
    Block,
    Code,
    Heading,
    Items,
    Paragraph,
    ReadBlocks,
    Run,
    Table,
    emphasised,
    flattened,
    plain,
)
from bonsai.capture.html.dom import Node, attribute, children, elements
from bonsai.capture.html.limits import CellCount
from bonsai.capture.html.reading.lists import number

Cell = list[Block]
Row = list[Cell]

_MAX_COLSPAN = 1000  # HTML's own ceiling.
_MAX_REPEATED = 120
_MAX_ROWS = 5_000  # A longer table is converted in parts, each under the header.
_SEE_BELOW: Cell = [Paragraph([Run("text", "(below)")])]


def read_table(table: Node, read: ReadBlocks, count: CellCount) -> list[Block]:
    caption = read(child for child in elements(table) if child.tag == "caption")
    groups = _row_groups(table)
    rows = [row for group in groups for row in group]
    if attribute(table, "role") in ("presentation", "none"):
        return caption + read(cell for row in rows for cell in row)
    grid = _without_blanks([row for group in groups for row in _grid(group, read, count)], count)
    if not grid:
        return caption
    has_header = _is_header(rows[0], grid[0])
    is_layout = not has_header and (len(grid) == 1 or _is_page_layout(grid))
    if is_layout:
        return caption + _unwrapped(grid)
    if len(grid[0]) == 1 and not (has_header and _is_column_of_values(grid)):
        return caption + _one_column(grid, has_header)
    header = grid.pop(0) if has_header else [[] for _ in grid[0]]
    if has_header:
        grid = [[list(map(_inlined, cell)) for cell in row] for row in grid]
    return caption + _around_blocks([_unheaded(cell) for cell in header], grid)


def _row_groups(table: Node) -> list[list[list[Node]]]:
    order = {"thead": 0, "tbody": 1, "tfoot": 2}
    groups = sorted(
        (g for g in elements(table) if g.tag in order), key=lambda g: order[g.tag or ""]
    )
    return [
        [[cell for cell in elements(row) if cell.tag in ("td", "th")] for row in elements(group)]
        for group in groups
    ]


def _grid(rows: list[list[Node]], read: ReadBlocks, count: CellCount) -> list[Row]:
    """Each cell in its column. A short value is repeated in the rows that it spans."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for node in row:
            while left in grid[top]:
                left += 1
            if not node.attributes:
                grid[top][left] = read(children(node))
                count.add(1)
                continue
            width = min(number(node, "colspan", 1) or 1, _MAX_COLSPAN)
            spanned = grid[top : top + (number(node, "rowspan", 1) or len(rows))]
            count.add(width * len(spanned))
            cell = read(children(node))
            repeated = cell if len(spanned) > 1 and _is_short(cell) else []
            for cells in spanned:
                cells.update(dict.fromkeys(range(left, left + width), []))  # noqa: RUF024
                cells[left] = repeated
            grid[top][left] = cell
    return [[cells.get(left, []) for left in range(max(cells) + 1)] for cells in grid if cells]


def _is_short(cell: Cell) -> bool:
    lengths = (len(plain(b.runs)) if isinstance(b, Paragraph) else _MAX_REPEATED for b in cell)
    return sum(lengths) < _MAX_REPEATED


def _without_blanks(grid: list[Row], count: CellCount) -> list[Row]:
    grid = [row for row in grid if any(row)]
    columns = sorted({left for row in grid for left, cell in enumerate(row) if cell})
    count.add(sum(max(0, len(columns) - len(row)) for row in grid))
    return [[row[left] if left < len(row) else [] for left in columns] for row in grid]


def _is_header(nodes: list[Node], row: Row) -> bool:
    filled = [node for node in nodes if node.text().strip()]
    if not filled or any(isinstance(block, Code | Table) for cell in row for block in cell):
        return False
    group = filled[0].parent and filled[0].parent.parent
    if all(node.tag == "th" for node in filled) or (group is not None and group.tag == "thead"):
        return True
    runs = [run for cell in row for b in cell if isinstance(b, Paragraph) for run in b.runs]
    return len(filled) > 1 and {run.mark for run in runs if run.text.strip()} == {"strong"}


def _is_page_layout(grid: list[Row]) -> bool:
    return any(isinstance(b, Heading | Table) for row in grid for cell in row for b in cell)


def _is_column_of_values(grid: list[Row]) -> bool:
    return all(len(cell) == 1 and _is_short(cell) for (cell,) in grid)


def _one_column(grid: list[Row], has_header: bool) -> list[Block]:
    """Entries under a header, or three values or more, are a list. Anything else is layout."""
    header, *entries = (cell for (cell,) in grid)
    if has_header and entries and not _is_page_layout(grid) and not _needs_lines(header):
        titles = (emphasised(block.runs) for block in header if isinstance(block, Paragraph))
        line = [run for title in titles for run in (Run("text", " / "), *title)][1:]
        return [Paragraph(line), Items(entries)]
    if len(entries) > 1 and _is_column_of_values(grid):
        return [Items([header, *entries])]
    return _unwrapped(grid)


def _unwrapped(grid: list[Row]) -> list[Block]:
    """The cells in order. Neighbours that hold one line each stay on one line."""
    blocks: list[Block] = []
    for above, row in zip([[], *grid], grid, strict=False):
        line: list[Run] | None = None
        repeated = set(map(id, above))
        for cell in (cell for cell in row if cell and id(cell) not in repeated):
            if len(cell) > 1 or not isinstance(cell[0], Paragraph):
                blocks += cell
                line = None
            elif line is None:
                blocks.append(Paragraph(line := list(cell[0].runs)))
            else:
                line += [Run("text", " "), *cell[0].runs]
    return blocks


def _unheaded(cell: Cell) -> Cell:
    return [Paragraph(block.runs) if isinstance(block, Heading) else block for block in cell]


def _inlined(block: Block) -> Block:
    """The block, as a code span if it is a listing of one line.

    A listing of one line fits in its cell, unless a code span would lose its spacing.
    """
    if isinstance(block, Code) and block.text == " ".join(block.text.split()):
        return Paragraph([Run("code", block.text)])
    return block


def _needs_lines(cell: Cell) -> bool:
    if len(cell) == 1 and isinstance(cell[0], Paragraph):
        return False
    return any(isinstance(block, Code | Table | Heading) for block in flattened(cell))


def _around_blocks(header: Row, rows: list[Row]) -> list[Block]:
    """A Markdown cell is one line, so the table pauses after a row that holds code or a table."""
    blocks: list[Block] = []
    pending: list[Row] = []
    for row in rows:
        moved = {left: cell for left, cell in enumerate(row) if _needs_lines(cell)}
        if len(moved) < sum(map(bool, row)):
            pending.append([_SEE_BELOW if at in moved else cell for at, cell in enumerate(row)])
        if pending and (moved or len(pending) == _MAX_ROWS):
            blocks.append(Table([header, *pending]))
            pending = []
        for left, cell in moved.items():
            names = [b for b in header[left] if isinstance(b, Paragraph) and len(moved) > 1]
            blocks += [*(Paragraph(emphasised(name.runs)) for name in names), *cell]
    if pending or not rows:
        blocks.append(Table([header, *pending]))
    return blocks
