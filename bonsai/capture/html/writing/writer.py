"""Blocks as plain HTML: headings, paragraphs, lists, quotations and rectangular tables."""

from collections import Counter

from bonsai.capture.html.blocks import (
    BREAK,
    Block,
    Code,
    Divider,
    Formula,
    Heading,
    Items,
    Paragraph,
    Quote,
    Run,
    Table,
    anchor_tag,
    flattened,
    plain,
)
from bonsai.capture.html.writing.escapes import backticks
from bonsai.capture.html.writing.inline import line_html
from bonsai.capture.html.writing.verbatim import Verbatim
from bonsai.capture.records import Converter
from bonsai.markdown import anchors

# Without something between them, two numbered lists read as one and are renumbered.
_LIST_END = Divider("<!-- -->")


def write(blocks: list[Block], converter: Converter) -> str:
    writer = _Writer(blocks)
    return writer.verbatim.convert(writer.each(blocks), converter)


def _slug(heading: Heading) -> str:
    return anchors.slug(plain(heading.runs))


class _Writer:
    def __init__(self, page: list[Block]) -> None:
        self.verbatim = Verbatim()
        self._slugs = Counter(_slug(b) for b in flattened(page) if isinstance(b, Heading))

    def blocks(self, blocks: list[Block]) -> str:
        return "".join(self.each(blocks))

    def each(self, blocks: list[Block]) -> list[str]:
        parts = []
        for before, block in zip([None, *blocks], blocks, strict=False):
            if _is_numbered(before) and _is_numbered(block):
                parts.append(self._block(_LIST_END))
            parts.append(self._block(block))
        return parts

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return f"<p>{line_html(block.runs, 'paragraph', self.verbatim)}</p>"
            case Heading():
                return self._heading(block)
            case Code(text, language):
                fence = backticks(text, 3)
                return self._kept(f"{fence}{language}\n{text}\n{fence}")
            case Formula(tex):
                return self._kept(f"$${' '.join(tex.split())}$$")
            case Quote():
                inner = self._apart(self.blocks(block.blocks))
                return self._apart(f"<blockquote>{inner}</blockquote>")
            case Items(items, start):
                inner = "".join([f"<li>{self._item(item)}</li>" for item in items])
                return f"<ul>{inner}</ul>" if start is None else f'<ol start="{start}">{inner}</ol>'
            case Table(rows):
                body = "".join([self._row(row, "td") for row in rows[1:]])
                return self._apart(
                    f"<table><thead>{self._row(rows[0], 'th')}</thead>{body}</table>"
                )
            case Divider(markdown):
                return self._kept(markdown)

    def _kept(self, markdown: str) -> str:
        return f"<p>{self.verbatim.keep(markdown)}</p>"

    def _apart(self, html: str) -> str:
        return f"<p>{self.verbatim.convert_apart(html)}</p>"

    def _heading(self, heading: Heading) -> str:
        runs = [run._replace(mark="") if run.mark == "strong" else run for run in heading.runs]
        if heading.anchor and (
            self._slugs[heading.anchor] != 1 or heading.anchor != _slug(heading)
        ):
            runs += [Run("text", " "), Run("markdown", anchor_tag(heading.anchor))]
        return f"<h{heading.level}>{line_html(runs, 'heading', self.verbatim)}</h{heading.level}>"

    def _item(self, blocks: list[Block]) -> str:
        """An item that is one line, or one line and a sub-list, keeps its list tight."""
        first, *others = blocks
        is_tight = not others or (
            len(others) == 1 and isinstance(others[0], Items) and others[0].start in (None, 1)
        )
        if isinstance(first, Paragraph) and is_tight:
            return line_html(first.runs, "paragraph", self.verbatim) + self.blocks(others)
        return self._apart(self.blocks(blocks))

    def _row(self, cells: list[list[Block]], tag: str) -> str:
        lines = (line_html(_cell_runs(c), "cell", self.verbatim) if c else "" for c in cells)
        return f"<tr>{''.join([f'<{tag}>{line}</{tag}>' for line in lines])}</tr>"


def _is_numbered(block: Block | None) -> bool:
    return isinstance(block, Items) and block.start is not None


def _cell_runs(blocks: list[Block]) -> list[Run]:
    runs: list[Run] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            runs += [BREAK, *block.runs]
        elif isinstance(block, Formula):
            runs += [BREAK, Run("markdown", f"${block.tex}$")]
        elif isinstance(block, Quote):
            runs += _cell_runs(block.blocks)
        elif isinstance(block, Items):
            for count, item in enumerate(block.items, block.start or 0):
                marker = "- " if block.start is None else f"{count}. "
                runs += [BREAK, Run("text", marker), *_cell_runs(item)[1:]]
    return runs
