"""The pieces of Markdown that every format writes, in the shapes that HTML capture gives them."""

import re
from collections.abc import Iterable, Sequence

from bonsai.capture.html.blocks import anchor_tag
from bonsai.capture.html.writing.escapes import (
    escape,
    escape_line_start,
    pairing_delimiters,
)
from bonsai.markdown.anchors import slug
from bonsai.markdown.fences import backticks
from bonsai.markdown.fences import fenced as fenced

_LIST_ITEM = re.compile(r"(?:-|1\.) ")
_FENCE = re.compile(r"^[> ]*```", re.MULTILINE)


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def code_span(code: str) -> str:
    code = " ".join(code.split())
    if "`" not in code:
        return f"`{code}`" if code else ""
    ticks = backticks(code, 1)
    return f"{ticks} {code} {ticks}"


def literal(text: str) -> str:
    """Plain text as one line of Markdown that shows the same characters."""
    line = " ".join(text.split())
    return escape_line_start(escape(line, pairing_delimiters(line)))


def bold(text: str) -> str:
    text = text.strip()
    return text if not text or text.startswith("**") else f"**{text}**"


def link(text: str, target: str) -> str:
    address = "%20".join(target.split())
    return f"[{text}](<{address}>)" if "(" in address or ")" in address else f"[{text}]({address})"


def heading(level: int, text: str, anchors: Sequence[str] = ()) -> str:
    """A lone anchor is left out when the heading's text would give the same one."""
    names = list(dict.fromkeys(filter(None, anchors)))
    if names == [slug(text)]:
        names = []
    return f"{'#' * min(level, 6)} {text} {''.join(map(anchor_tag, names))}".rstrip()


def formula(tex: str) -> str:
    return f"$${' '.join(tex.split())}$$"


def quoted(blocks: Iterable[str]) -> str:
    text = joined(blocks)
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n")) if text else ""


def admonition(kind: str, title: str, blocks: Iterable[str]) -> str:
    """A quotation that starts with its kind, as in `> **Warning: Cannot be undone**`."""
    label = "See also" if kind.lower() == "seealso" else kind.capitalize()
    if title and label and not title.lower().startswith(label.lower()):
        title = f"{label}: {title}"
    return quoted([bold(title or label), *blocks])


def list_item(blocks: Sequence[str], marker: str = "-") -> str:
    first, *others = [block for block in blocks if block] or [""]
    is_tight = len(others) == 1 and _LIST_ITEM.match(others[0]) and "\n" not in first
    line, *lines = (f"{first}\n{others[0]}" if is_tight else joined([first, *others])).split("\n")
    indent = " " * (len(marker) + 1)
    return "\n".join([f"{marker} {line}".rstrip(), *(each and indent + each for each in lines)])


def definition(term: str, blocks: Sequence[str]) -> str:
    """A list item that leads with its term, as in `- **Term**: definition`."""
    blocks = [block for block in blocks if block]
    if blocks and is_paragraph(blocks[0]):
        return list_item([f"{term}: {blocks[0]}", *blocks[1:]])
    return list_item([term, *blocks])


def is_paragraph(block: str) -> bool:
    return not re.match(r"```|~~~|>|\||#+ |[-*+] |\d+\. |\$\$", block)


def table(rows: Sequence[Sequence[Sequence[str]]]) -> str:
    """Rows of cells of blocks, the header first. Code in a cell follows its row."""
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    header = [_row(rows[0], width), "|" + " --- |" * width]
    parts: list[str] = []
    lines = [*header]
    for row in rows[1:]:
        lines.append(_row(row, width))
        if below := [block for cell in row for block in cell if _needs_lines(block)]:
            parts += ["\n".join(lines), *below]
            lines = [*header]
    if not parts or len(lines) > len(header):
        parts.append("\n".join(lines))
    return joined(parts)


def _needs_lines(block: str) -> bool:
    return block.startswith("|") or bool(_FENCE.search(block))


def _row(cells: Sequence[Sequence[str]], width: int) -> str:
    texts = [_cell(cell) for cell in cells] + [""] * (width - len(cells))
    return f"| {' | '.join(texts)} |"


def _cell(blocks: Sequence[str]) -> str:
    text = "\n".join("(below)" if _needs_lines(block) else block for block in blocks)
    lines = (line.strip().removeprefix(">").strip() for line in text.split("\n"))
    return "<br>".join(filter(None, lines)).replace("|", r"\|")


def api_reference(name: str) -> str:
    """The place where a generator puts in a docstring, which is not in the page's source."""
    return f"API reference: {code_span(name)}"
