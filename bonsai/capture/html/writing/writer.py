"""Writes a page's blocks."""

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
from bonsai.capture.html.writing.converter import ConverterSyntax
from bonsai.capture.html.writing.inline import write_line
from bonsai.capture.html.writing.syntax import MarkdownSyntax
from bonsai.capture.records import Converter
from bonsai.markdown import anchors
from bonsai.markdown.fences import backticks

# Without something between them, two numbered lists read as one and are renumbered.
_LIST_END = Divider("<!-- -->")


def write(blocks: list[Block], converter: Converter | None) -> str:
    syntax = ConverterSyntax(converter) if converter else MarkdownSyntax()
    return syntax.page(_Writer(blocks, syntax).each(blocks))


def _slug(heading: Heading) -> str:
    return anchors.slug(plain(heading.runs))


class _Writer:
    def __init__(self, page: list[Block], syntax: MarkdownSyntax) -> None:
        self._syntax = syntax
        self._slugs = {id(b): _slug(b) for b in flattened(page) if isinstance(b, Heading)}
        self._slug_counts = Counter(self._slugs.values())

    def each(self, blocks: list[Block]) -> list[str]:
        parts = []
        for before, block in zip([None, *blocks], blocks, strict=False):
            if _is_numbered(before) and _is_numbered(block):
                parts.append(self._block(_LIST_END))
            parts.append(self._block(block))
        return parts

    def _block(self, block: Block) -> str:
        syntax = self._syntax
        match block:
            case Paragraph(runs):
                return syntax.paragraph(write_line(runs, "paragraph", syntax))
            case Heading():
                return self._heading(block)
            case Code(text, info):
                fence = backticks(text, 3)
                return self._literal(f"{fence}{info}\n{text}\n{fence}")
            case Formula(tex):
                return self._literal(f"$${' '.join(tex.split())}$$")
            case Quote(blocks):
                return syntax.quote(self.each(blocks))
            case Items(items, start):
                is_tight = all(map(_is_tight, items))
                return syntax.items([self._item(i, is_tight) for i in items], start, is_tight)
            case Table(rows):
                header, *body = map(self._row, rows)
                return syntax.table(header, body)
            case Divider(markdown):
                return self._literal(markdown)

    def _literal(self, markdown: str) -> str:
        return self._syntax.paragraph(self._syntax.literal(markdown))

    def _heading(self, heading: Heading) -> str:
        runs = [run._replace(mark="") if run.mark == "strong" else run for run in heading.runs]
        slug = self._slugs[id(heading)]
        is_derived = heading.anchor == slug and self._slug_counts[slug] <= 1
        if heading.anchor and (heading.labels or not is_derived):
            tags = "".join(map(anchor_tag, (heading.anchor, *heading.labels)))
            runs += [Run("text", " "), Run("markdown", tags)]
        return self._syntax.heading(heading.level, write_line(runs, "heading", self._syntax))

    def _item(self, blocks: list[Block], is_tight: bool) -> str:
        first, *others = blocks
        if is_tight and isinstance(first, Paragraph):
            line = write_line(first.runs, "paragraph", self._syntax)
            return self._syntax.tight_item(line, self.each(others))
        return self._syntax.loose_item(self.each(blocks))

    def _row(self, cells: list[list[Block]]) -> list[str]:
        return [write_line(_cell_runs(c), "cell", self._syntax) if c else "" for c in cells]


def _is_tight(item: list[Block]) -> bool:
    """An item that is one line, or one line and a sub-list, needs no blank lines around it."""
    if not isinstance(item[0], Paragraph) or len(item) > 2:
        return False
    return len(item) == 1 or (isinstance(item[1], Items) and item[1].start in (None, 1))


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
