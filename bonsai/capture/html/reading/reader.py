"""One walk over the tree, which turns any nesting of elements into blocks of styled runs."""

from collections.abc import Callable, Iterable

from bonsai.capture.html.blocks import (
    BREAK,
    Block,
    Code,
    Divider,
    Formula,
    Heading,
    Mark,
    Paragraph,
    Quote,
    Run,
    RunKind,
    anchor_tag,
    is_section_end,
    plain,
    section_end,
)
from bonsai.capture.html.dom import HEADING_TAGS, Node, attribute, holds, text_of
from bonsai.capture.html.limits import CellCount
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.reading import lists, media, tables

_BLOCK_TAGS = frozenset(
    "address article aside body caption center dd details dialog div dt fieldset figcaption figure"  # noqa: SIM905
    " footer form header hgroup legend li main nav p section tbody td th thead tr".split()
)
_MARKS: dict[str, Mark] = {
    **dict.fromkeys(("em", "i", "var", "dfn", "cite"), "em"),
    **dict.fromkeys(("strong", "b"), "strong"),
    **dict.fromkeys(("del", "s", "strike"), "del"),
}
_MARK_RANK = ("", "em", "strong", "del")
_NOT_AN_EXPONENT = Pattern(r"\W*|st|nd|rd|th|TM|\[.*\]")


class BlockReader:
    def __init__(self, links: LinkResolver) -> None:
        self._links = links
        self._cells = CellCount()
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._mark: Mark = ""
        self._href = ""

    def read(self, nodes: Iterable[Node]) -> list[Block]:
        """The blocks that these nodes make, apart from whatever is being read around them."""
        outer = self._blocks, self._runs
        self._blocks, self._runs = [], []
        self._visit(nodes)
        self._end_paragraph()
        blocks = self._blocks
        if blocks and isinstance(blocks[-1], Divider):
            blocks.pop()
        self._blocks, self._runs = outer
        return blocks

    def inside(self, node: Node) -> list[Block]:
        return self.read(node.iter(include_text=True))

    def _visit(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content or ""
                if self._runs or text.strip():
                    self._runs.append(Run("text", text, self._mark, self._href))
            elif handler := _HANDLERS.get(tag):
                handler(self, node)
            elif tag == "span":
                self._visit(node.iter(include_text=True))
            elif tag in _BLOCK_TAGS:
                self._end_paragraph()
                self._children(node)
                self._end_paragraph()
            else:
                self._children(node)

    def _children(self, node: Node) -> None:
        self._visit(node.iter(include_text=True))

    def _say(self, kind: RunKind, text: str) -> None:
        self._runs.append(Run(kind, text, self._mark, self._href))

    def _add(self, *blocks: Block) -> None:
        self._end_paragraph()
        ends_section = blocks and (isinstance(blocks[0], Heading) or is_section_end(blocks[0]))
        if ends_section and self._blocks and is_section_end(self._blocks[-1]):
            self._blocks.pop()
        self._blocks += blocks

    def _end_paragraph(self) -> None:
        if self._runs:
            if self._runs[0].text.strip() or any(r.text.strip() or r.source for r in self._runs):
                self._blocks.append(Paragraph(self._runs))
            self._runs = []

    def _marked(self, node: Node, mark: Mark | None = None) -> None:
        outer = self._mark
        mark = mark or _MARKS[node.tag or ""]
        self._mark = max(outer, mark, key=_MARK_RANK.index) if outer else mark
        self._children(node)
        self._mark = outer

    def _summary(self, node: Node) -> None:
        self._end_paragraph()
        if holds(node, "h1,h2,h3,h4,h5,h6,p,div"):
            self._children(node)
        else:
            self._marked(node, "strong")
        self._end_paragraph()

    def _link(self, node: Node) -> None:
        outer = self._href
        self._href = self._target(node) or outer
        self._children(node)
        self._href = outer

    def _target(self, link: Node) -> str:
        reference = attribute(link, "href")
        return self._links.absolute(reference) if reference not in ("", "#") else ""

    def _code_span(self, node: Node) -> None:
        first = node.first_child
        if first is not None and first.is_text_node and first.next is None:
            self._say("code", first.text_content or "")
        elif node.tag == "code" and not holds(node, ":not(span,code)") and node.text().strip():
            self._say("code", node.text())
        elif node.tag == "kbd" and holds(node, "kbd>kbd"):
            self._children(node)
        elif set(map(type, blocks := self.inside(node))) - {Paragraph}:
            self._add(*blocks)
        else:
            runs = one_line(blocks)
            if node.text()[:1].isspace():
                self._say("text", " ")
            if len({run.mark == "del" for run in runs}) > 1:
                self._runs += [run._replace(kind="code") for run in runs if run.kind != "image"]
                return
            text = "".join(run.text for run in runs if run.kind != "image")
            mark = "del" if runs and runs[0].mark == "del" else self._mark
            # A span cannot hold links, and cut into pieces it could not be copied or searched.
            targets = {run.href for run in runs if run.href}
            is_link = len(targets) == 1 and (runs[0].href or runs[-1].href)
            self._runs.append(Run("code", text, mark, targets.pop() if is_link else ""))

    def _break(self, _: Node) -> None:
        last = next((run for run in reversed(self._runs) if run is BREAK or run.text.strip()), None)
        if last is BREAK:
            self._end_paragraph()
        else:
            self._runs.append(BREAK)

    def _heading(self, node: Node) -> None:
        blocks = self.inside(node)
        runs = one_line(blocks)
        level = lists.number(node, "level", 0)
        level = level if 0 < level <= 6 else int((node.tag or "")[1])
        if plain(runs):
            labels = tuple(attribute(node, "x-labels").split())
            self._add(Heading(level, runs, attribute(node, "id"), labels))
        elif alt := " ".join(run.text for run in runs).strip():
            self._add(Heading(level, [Run("text", alt)], attribute(node, "id")))
        self._add(*(block for block in blocks if not isinstance(block, Paragraph)))

    def _listing(self, node: Node) -> None:
        if (text := node.text()).strip():
            self._add(Code(text, attribute(node, "language")))

    def _list(self, node: Node) -> None:
        self._add(*lists.read_list(node, self.read))

    def _definitions(self, node: Node) -> None:
        self._add(*lists.read_definitions(node, self.read))

    def _table(self, node: Node) -> None:
        self._add(*tables.read_table(node, self.read, self._cells))

    def _line(self, node: Node) -> None:
        """Parts that a browser sets side by side."""
        self._runs += one_line(self.inside(node))

    def _entry_end(self, node: Node) -> None:
        ends = []
        for block in reversed(self._blocks):
            if is_section_end(block):
                ends.append(block)
            elif isinstance(block, Heading) and block.anchor == attribute(node, "of"):
                if section_end(block.level) not in ends:
                    self._add(section_end(block.level))
                return

    def _frame(self, node: Node) -> None:
        self._end_paragraph()
        self._media(node)
        self._end_paragraph()

    def _rule(self, _: Node) -> None:
        self._end_paragraph()
        # At the start of a list item, it would join the bullet in one longer rule.
        if self._blocks and not isinstance(self._blocks[-1], Divider):
            self._add(Divider("---"))

    def _quote(self, node: Node) -> None:
        blocks = self.inside(node)
        # Old pages use a quotation to indent code or a table.
        if any(isinstance(block, Paragraph) for block in blocks):
            self._add(Quote(blocks))
        else:
            self._add(*blocks)

    def _formula(self, node: Node) -> None:
        if "display" in node.attrs:
            self._add(Formula(node.text().strip()))
        else:
            self._say("markdown", f"${text_of(node)}$")

    def _superscript(self, node: Node) -> None:
        text = text_of(node)
        if _NOT_AN_EXPONENT.fullmatch(text):
            self._children(node)
        elif holds(node, "a[href]"):
            self._between(" ", node, "")
        elif _is_enclosed(text) or (text.lstrip("-−+").isalnum() and not _runs_into_digit(node)):
            self._between("^", node, "")
        else:
            self._between("^(", node, ")")

    def _subscript(self, node: Node) -> None:
        if text := text_of(node):
            is_bare = text.isalnum() and not _runs_into_digit(node)
            self._between(*(("_", node, "") if is_bare else ("_(", node, ")")))

    def _between(self, before: str, node: Node, after: str) -> None:
        self._say("text", before)
        self._children(node)
        self._say("text", after)

    def _media(self, node: Node) -> None:
        if run := media.read(node, self._links):
            self._runs.append(run._replace(mark=self._mark, href=run.href or self._href))


def _is_enclosed(text: str) -> bool:
    return text.startswith("(") and text.find(")") == len(text) - 1


def _runs_into_digit(node: Node) -> bool:
    after = node.next
    return after is not None and after.is_text_node and after.text()[:1].isdigit()


def one_line(blocks: list[Block]) -> list[Run]:
    runs: list[Run] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            runs += [BREAK, *block.runs]
    return [Run("text", " ") if run is BREAK else run for run in runs[1:]]


_HANDLERS: dict[str, Callable[[BlockReader, Node], None]] = {
    **dict.fromkeys(_MARKS, BlockReader._marked),
    **dict.fromkeys(HEADING_TAGS, BlockReader._heading),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), BlockReader._code_span),
    **dict.fromkeys(media.TAGS, BlockReader._media),
    **dict.fromkeys(("ul", "ol", "menu", "dir"), BlockReader._list),
    "dl": BlockReader._definitions,
    "table": BlockReader._table,
    "a": BlockReader._link,
    "blockquote": BlockReader._quote,
    "br": BlockReader._break,
    "pre": BlockReader._listing,
    "sub": BlockReader._subscript,
    "summary": BlockReader._summary,
    "sup": BlockReader._superscript,
    "frame": BlockReader._frame,
    "hr": BlockReader._rule,
    "q": lambda reader, node: reader._between("“", node, "”"),
    "rt": lambda reader, node: reader._between("(", node, ")"),
    "x-end": BlockReader._entry_end,
    "x-line": BlockReader._line,
    "x-tex": BlockReader._formula,
    "x-anchor": lambda reader, node: reader._say("markdown", anchor_tag(attribute(node, "id"))),
}
