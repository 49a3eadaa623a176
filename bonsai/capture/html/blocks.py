"""A page reduced to what Markdown can say."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from bonsai.capture.html.dom import Node

RunKind = Literal["text", "code", "markdown", "image", "break"]
Mark = Literal["", "em", "strong", "del"]


class Run(NamedTuple):
    """A stretch of a line in one style. A "markdown" run is written out as it is."""

    kind: RunKind
    text: str
    mark: Mark = ""
    href: str = ""
    source: str = ""
    """Where an image is."""


class Paragraph(NamedTuple):
    runs: list[Run]


class Heading(NamedTuple):
    level: int
    runs: list[Run]
    anchor: str
    labels: tuple[str, ...] = ()
    """Other anchors, by which the site's cross-references lead to it."""


class Code(NamedTuple):
    text: str
    info: str
    """What follows the opening fence: the language, if it is known."""


class Formula(NamedTuple):
    tex: str


class Quote(NamedTuple):
    blocks: list["Block"]


class Items(NamedTuple):
    items: list[list["Block"]]
    start: int | None = None
    """The first number, or None for bullets."""


class Table(NamedTuple):
    """Rows of equal length. The first is the header."""

    rows: list[list[list["Block"]]]


class Divider(NamedTuple):
    markdown: str


Block = Paragraph | Heading | Code | Formula | Quote | Items | Table | Divider

ReadBlocks = Callable[[Iterable[Node]], list[Block]]
"""Gives the blocks that some nodes make. Lists and tables read their contents with it."""

BREAK = Run("break", "\n")

_SECTION_END = "<!-- end h"
_ENTITIES = str.maketrans({"&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;", "|": "&#124;"})


def plain(runs: list[Run]) -> str:
    return " ".join("".join(run.text for run in runs if run.kind != "image").split())


def anchor_tag(name: str) -> str:
    return f'<a id="{"%20".join(name.translate(_ENTITIES).split())}"></a>'


def section_end(level: int) -> Divider:
    """Says that the text after it is no longer part of the open section of this level."""
    return Divider(f"{_SECTION_END}{level} -->")


def is_section_end(block: Block) -> bool:
    return isinstance(block, Divider) and block.markdown.startswith(_SECTION_END)


def emphasised(runs: list[Run]) -> list[Run]:
    return [
        run if run.mark == "del" or run.kind == "markdown" else run._replace(mark="strong")
        for run in runs
    ]


def led_by(lead: list[Run], blocks: list[Block]) -> list[Block]:
    """The blocks, with these runs put at the start of the first paragraph."""
    if blocks and isinstance(blocks[0], Paragraph):
        return [Paragraph(lead + blocks[0].runs), *blocks[1:]]
    return [Paragraph(lead), *blocks]


def flattened(blocks: list[Block]) -> list[Block]:
    """Every block at any depth, in reading order."""
    found: list[Block] = []
    pending = blocks[::-1]
    while pending:
        found.append(block := pending.pop())
        if isinstance(block, Paragraph):
            continue
        if isinstance(block, Quote):
            pending += block.blocks[::-1]
        elif isinstance(block, Items):
            pending += [inner for item in block.items for inner in item][::-1]
        elif isinstance(block, Table):
            pending += [inner for row in block.rows for cell in row for inner in cell][::-1]
    return found
