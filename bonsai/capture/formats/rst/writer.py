"""docutils' tree as Markdown."""

import re
from collections.abc import Callable
from typing import Any

from docutils import nodes

from bonsai.capture.formats import writing
from bonsai.capture.formats.limits import MAX_RST_CHARACTERS, ConversionError, check_nesting
from bonsai.capture.formats.rst.definitions import note_definitions
from bonsai.capture.formats.rst.parser import DirectiveNode, parse
from bonsai.capture.formats.sphinx import labels
from bonsai.capture.formats.sphinx.directives import Dialect, Directives
from bonsai.capture.formats.sphinx.entries import label_anchor
from bonsai.capture.formats.sphinx.inline import Inline
from bonsai.capture.html.blocks import section_end

_UNSEEN = (nodes.comment, nodes.substitution_definition, nodes.transition, nodes.label)
# The theme of SQLAlchemy and Alembic hides these, which mark the SQL in a listing.
_THEME_MARKER = re.compile(r"(?m)^( +)\{(?:execsql|opensql|printsql|stop)\}")
# Lines that all start with a word or a role are paragraphs, and need no parser.
_PARAGRAPHS = re.compile(r"(?:(?:[A-Za-z][a-z ]|[A-Z]{2}[A-Z ]|``\w|:\w+:`).*+(?<!::)(?:\n+|$))*+")


def convert(text: str, directives: Directives) -> str:
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    text = _THEME_MARKER.sub(r"\1", text)
    inline = Inline()
    inline.references |= directives.references
    note_definitions(text, inline, directives.includes)
    return writing.joined(_TreeWriter(directives, inline).blocks(text))


class _TreeWriter:
    def __init__(self, directives: Directives, inline: Inline) -> None:
        self._directives = directives
        self._entries = directives.entries
        self._inline = inline
        self._dialect = Dialect(self.blocks, inline)
        self._anchors: list[str] = []
        """Labels that wait for the next heading."""
        self._bare_entries: list[str] = []
        """Entries with no text, such as `.. setting:: DEBUG`. A next heading replaces them."""
        self._depth = 0
        self._writers: dict[str, Callable[[Any], str]] = {
            "DirectiveNode": self._directive,
            "block_quote": self._block_quote,
            "bullet_list": self._list,
            "citation": self._footnote,
            "definition_list": self._definitions,
            "doctest_block": lambda node: writing.fenced(node.astext(), "pycon"),
            "enumerated_list": self._list,
            "field_list": self._fields,
            "footnote": self._footnote,
            "line_block": lambda node: "\\\n".join(
                filter(None, map(self._text, node.findall(nodes.line)))
            ),
            "literal_block": self._literal_block,
            "option_list": self._options,
            "section": self._section,
            "system_message": self._unparsed,
            "table": self._table,
            "target": self._target,
        }

    def blocks(self, text: str) -> list[str]:
        text = text.strip("\n")
        if len(text) > MAX_RST_CHARACTERS:
            raise ConversionError(f"it has over {MAX_RST_CHARACTERS:,} characters")
        if _PARAGRAPHS.fullmatch(text):
            return [self._inline(paragraph) for paragraph in text.split("\n\n") if paragraph]
        return self._inside(parse(text))

    def _inside(self, parent: Any, skip: int = 0) -> list[str]:
        self._depth += 1
        check_nesting(self._depth)
        blocks = []
        has_open_entry = False
        for node in parent.children[skip:]:
            if isinstance(node, _UNSEEN):
                continue
            if not isinstance(node, nodes.section | nodes.target) and not _is_bare(node):
                blocks += self._bare_entries
                self._anchors, self._bare_entries = [], []
            if block := self._writers.get(node.tagname, self._text)(node):
                if has_open_entry and not block.startswith("#"):
                    blocks.append(section_end(self._entries.level + 1).markdown)
                has_open_entry = block.startswith("#") and _is_entry(node)
                blocks.append(block)
        self._depth -= 1
        return blocks

    def _text(self, node: Any) -> str:
        return self._inline(node.astext())

    def _literal_block(self, node: Any) -> str:
        code = node.astext()
        return writing.fenced(
            code, "pycon" if code.startswith(">>>") else self._directives.language
        )

    def _section(self, node: Any) -> str:
        title, anchors = self._text(node[0]), self._anchors
        self._anchors, self._bare_entries = [], []
        self._entries.level += 1
        heading = writing.heading(self._entries.level, title, anchors)
        blocks = self._inside(node, skip=1)
        self._entries.level -= 1
        return writing.joined([heading, *blocks])

    def _target(self, node: Any) -> str:
        if "refuri" not in node and "refname" not in node:
            self._anchors += map(nodes.make_id, node["names"] + node["dupnames"])
        return ""

    def _directive(self, node: DirectiveNode) -> str:
        name, arguments, _, content = node.directive
        markdown = self._directives.markdown(node.directive, self._dialect)
        is_bare_entry = markdown.startswith("#") and not content and name != "include"
        if is_bare_entry and self._entries.is_label(name):
            self._anchors.append(label_anchor(name, arguments[0]))
            self._bare_entries.append(markdown)
            return ""
        return markdown

    def _block_quote(self, node: Any) -> str:
        """Authors indent a list or a table for looks, and mean no quotation."""
        blocks = self._inside(node)
        is_prose = all(isinstance(each, nodes.paragraph | nodes.attribution) for each in node)
        return writing.quoted(blocks) if is_prose else writing.joined(blocks)

    def _list(self, node: Any) -> str:
        items = []
        for number, item in enumerate(node.children, node.get("start", 1)):
            marker = f"{number}." if "enumtype" in node else "-"
            items.append(writing.list_item(self._inside(item), marker))
        return "\n".join(items)

    def _definitions(self, node: Any) -> str:
        items = []
        for *terms, body in (item.children for item in node.children):
            term = " : ".join(self._text(each) for each in terms)
            items.append(writing.definition(writing.bold(term), self._inside(body)))
        return "\n".join(items)

    def _fields(self, node: Any) -> str:
        fields = [(field[0].astext(), self._inside(field[1])) for field in node.children]
        return labels.field_list(fields)

    def _options(self, node: Any) -> str:
        return "\n".join(
            writing.definition(writing.code_span(item[0].astext()), self._inside(item[1]))
            for item in node.children
        )

    def _footnote(self, node: Any) -> str:
        name = "".join(node["names"] + node["dupnames"]) or "*"
        return f"[{name}] {writing.joined(self._inside(node))}"

    def _table(self, node: Any) -> str:
        group = node[-1]
        rows = [row for part in group if not isinstance(part, nodes.colspec) for row in part]
        grid: list[list[list[str]]] = [[] for _ in rows]
        spanned: dict[tuple[int, int], list[str]] = {}
        for number, (row, cells) in enumerate(zip(rows, grid, strict=True)):
            entries = row.children[::-1]
            while entries or (number, len(cells)) in spanned:
                if (number, len(cells)) in spanned:
                    cells.append(spanned[number, len(cells)])
                    continue
                entry = entries.pop()
                for blocks in [self._inside(entry)] + [[]] * entry.get("morecols", 0):
                    for below in range(entry.get("morerows", 0)):
                        is_short = sum(map(len, blocks)) < 80
                        spanned[number + below + 1, len(cells)] = blocks if is_short else []
                    cells.append(blocks)
        has_header = any(isinstance(part, nodes.thead) for part in group)
        return writing.table(grid if has_header else [[], *grid])

    def _unparsed(self, node: Any) -> str:
        """docutils drops what it cannot parse, and quotes it in an error. Warnings lose nothing."""
        sources = node.findall(nodes.literal_block) if node["level"] > 2 else ()
        return writing.joined(writing.fenced(source.astext(), "text") for source in sources)


def _is_entry(node: nodes.Node) -> bool:
    """Whether a node that gave a heading is an API entry, whose text ends with its indent."""
    if not isinstance(node, DirectiveNode):
        return False
    return node.directive.name != "include" and bool(node.directive.content)


def _is_bare(node: nodes.Node) -> bool:
    """Whether the node may stand between a label and its heading."""
    if isinstance(node, DirectiveNode):
        return node.directive.name == "index" or not node.directive.content
    return isinstance(node, nodes.system_message)
