"""One pass over a page's lines, which rewrites what CommonMark would not understand."""

import re
from collections.abc import Callable

from bonsai.capture.formats import writing
from bonsai.capture.formats.limits import check_nesting
from bonsai.capture.formats.line_blocks import (
    FENCE,
    closing_line,
    dedented,
    indent_of,
    indented_end,
    line_at,
)
from bonsai.capture.formats.markdown import containers, frontmatter, jsx, listings, myst, spans
from bonsai.capture.formats.markdown.output import Output
from bonsai.capture.formats.sphinx.directives import Dialect, Directives
from bonsai.capture.html.blocks import anchor_tag
from bonsai.markdown import anchors

_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}[.)]) +")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_ALERT = re.compile(r"> ?\[!(\w+)\][+-]? *(.*)")
_LABEL = re.compile(r"\(([\w .:/-]+)\)=")
_ANCHOR = re.compile(r"<a (?:id|name)=[^<>]+>(?:</a>)?")
_UNFINISHED_ROLE = re.compile(r"\{[a-z:]+\}`[^`]*$")
_AUTODOC = re.compile(r"::: +(\w+(?:[.:]\w+)+)")
_LOOKAHEAD = 400
"""The most lines that one tag or comment may take."""
_LONGEST_LINE = 5000
"""A longer line is read as text with tags in it, and not tag by tag."""


def convert(text: str, directives: Directives, is_mdx: bool = False, depth: int = 0) -> str:
    """`text` has no frontmatter."""
    check_nesting(depth)
    components = frozenset(jsx.CLOSED.findall(text)) if is_mdx or jsx.is_used_in(text) else None
    return _Rewriter(text.split("\n"), directives, components, depth).markdown()


class _Rewriter:
    def __init__(
        self,
        lines: list[str],
        directives: Directives,
        components: frozenset[str] | None,
        depth: int,
    ) -> None:
        self._lines = lines
        self._directives = directives
        self._components = components
        self._depth = depth
        self._output = Output()
        self._margins = [0]
        """Where the text starts in each list item that is open."""
        self._labels: list[str] = []
        self._partials: dict[str, str] = {}
        """The file behind each component that is another page."""

    def markdown(self) -> str:
        # Each rule gives the next line to read, or None if the line is not its kind.
        rules: list[Callable[[int, str], int | None]] = [self._fence, self._container]
        rules += [self._include, self._heading, self._alert]
        if self._components is not None:
            rules += [self._component, self._script]
        rules.append(self._text)
        at = 0
        while at < len(self._lines):
            line = self._lines[at]
            bare = line.strip()
            if not bare or self._is_indented_code(line):
                self._output.line(line)
                at += 1
                continue
            results = (rule(at, bare) for rule in rules)
            at = next(each for each in results if each is not None)
        return self._output.text()

    def _is_indented_code(self, line: str) -> bool:
        indent = indent_of(line.expandtabs(4))
        while self._margins[-1] > indent:
            self._margins.pop()
        if indent >= self._margins[-1] + 4 and self._components is None:
            return not FENCE.match(line) or self._output.is_after_blank()
        if item := _ITEM.match(line):
            self._margins.append(item.end())
        return False

    def _nested(self, text: str) -> str:
        is_mdx = self._components is not None
        return convert(text, self._directives, is_mdx, self._depth + 1).strip("\n")

    def _page(self, text: str) -> str:
        return self._nested(frontmatter.split(text)[1])

    def _inline(self, text: str) -> str:
        return spans.rewrite(text, self._components, self._directives.references)

    def _block(self, at: int, markdown: str) -> None:
        self._output.block(markdown, indent_of(self._lines[at]))

    def _text(self, at: int, bare: str) -> int:
        line = self._lines[at]
        item = _ITEM.match(line)
        if item and (fence := FENCE.match(line, item.end())):
            end = closing_line(self._lines, at, fence[2], item.end()) + 1
            self._output.verbatim(self._lines[at:end])
            return end
        if _UNFINISHED_ROLE.search(line) and "`" in line_at(self._lines, at + 1):
            at += 1
            line += f" {self._lines[at].strip()}"
        closing = jsx.CLOSED.search(line) if line.endswith(">") and self._components else None
        self._output.line(self._inline(line))
        if closing and f"<{closing[1]}" not in line:
            self._output.close(closing[1])
        return at + 1

    def _fence(self, at: int, bare: str) -> int | None:
        if not (fence := FENCE.match(bare) or myst.COLON_FENCE.match(bare)):
            return None
        end = closing_line(self._lines, at, fence[2])
        margin, info = indent_of(self._lines[at]), fence[3].strip()
        code = [line[min(margin, indent_of(line)) :] for line in self._lines[at + 1 : end]]
        if myst.is_directive(info):
            dialect = Dialect(lambda text: [self._page(text.strip("\n"))], self._inline)
            self._block(at, myst.directive(info, code, self._directives, dialect))
        elif info == "mdx-code-block":
            self._block(at, self._nested("\n".join(code)))
        elif listing := listings.listing(info, code, self._directives.includes):
            self._block(at, listing)
        else:
            self._output.verbatim(self._lines[at : end + 1])
        return end + 1

    def _container(self, at: int, bare: str) -> int | None:
        if bare[0] not in "!?=:/{":
            return None
        margin = indent_of(self._lines[at])
        if container := containers.indented_container(bare):
            end = indented_end(self._lines, at + 1, margin)
            body = self._nested("\n".join(dedented(self._lines[at + 1 : end])))
            self._block(at, container.around(body))
            return end
        if found := _AUTODOC.fullmatch(bare):
            self._block(at, writing.api_reference(found[1]))
            return indented_end(self._lines, at + 1, margin)
        if container := containers.opened_by(bare):
            self._output.open(container._replace(title=self._inline(container.title)), margin)
            return at + 1
        closer = containers.closer_in(bare)
        return at + 1 if closer and self._output.close(closer) else None

    def _include(self, at: int, bare: str) -> int | None:
        if not (include := listings.include_in(bare)):
            return None
        self._block(at, listings.included(include, self._directives.includes, self._page))
        return at + 1

    def _heading(self, at: int, bare: str) -> int | None:
        if label := _LABEL.fullmatch(bare):
            following = next(filter(None, self._lines[at + 1 : at + 4]), "")
            if _HEADING.match(following) or _LABEL.match(following):
                self._labels.append(label[1])
            else:
                self._block(at, anchor_tag(label[1]))
            return at + 1
        if not (found := _HEADING.match(bare)):
            return None
        level, text = len(found[1]), found[2]
        self._directives.entries.level = level
        if attribute := anchors.in_attribute(text):
            text = text[: attribute.start()].rstrip()
            self._labels.insert(0, attribute[1] or attribute[2])
        has_anchor_below = self._is_anchor_of_heading(at + 1)
        if has_anchor_below:
            self._labels.insert(0, anchors.in_tag(self._lines[at + 1].strip()) or "")
        if not self._labels:
            return None
        margin = " " * indent_of(self._lines[at])
        self._output.line(margin + writing.heading(level, self._inline(text), self._labels))
        self._labels = []
        return at + 1 + has_anchor_below

    def _is_anchor_of_heading(self, at: int) -> bool:
        """Whether the line right under a heading is only an anchor, and no heading follows it."""
        line, following = line_at(self._lines, at), line_at(self._lines, at + 1)
        return bool(_ANCHOR.fullmatch(line.strip())) and not _HEADING.match(following)

    def _alert(self, at: int, bare: str) -> int | None:
        if not (found := _ALERT.match(bare)):
            return None
        margin = " " * indent_of(self._lines[at])
        self._output.line(margin + writing.admonition(found[1], self._inline(found[2]), []))
        if line_at(self._lines, at + 1).strip("> "):
            self._output.line(f"{margin}>")
        return at + 1

    def _ahead(self, at: int) -> str:
        return "\n".join(self._lines[at : at + _LOOKAHEAD]).lstrip()

    def _resume(self, at: int, source: str, end: int) -> int:
        """Go on after `source[:end]`, where `source` starts on line `at`."""
        margin = " " * indent_of(self._lines[at])
        last = at + source.count("\n", 0, end)
        rest = source[end:].partition("\n")[0].strip()
        if rest:
            self._lines[last] = margin + rest
        return last if rest else last + 1

    def _component(self, at: int, bare: str) -> int | None:
        if len(bare) > _LONGEST_LINE or not re.match(rf"</?(?:{jsx.NAME}|>)", bare):
            return None
        source = bare if jsx.tag_at(bare, 0) else self._ahead(at)
        tag = jsx.tag_at(source, 0)
        if not tag or not (tag.is_empty or not tag.name or tag.name in (self._components or ())):
            return None
        if tag.is_closing:
            self._output.close(tag.name)
        elif tag.name in self._partials:
            self._block(at, self._directives.includes.expand(self._partials[tag.name], self._page))
        else:
            container = jsx.container_of(tag)
            starts_a_sentence = source is bare and bare[tag.end :].strip()[:1] not in ("", "<")
            if starts_a_sentence and not container.kind and not container.title:
                return None
            self._output.open(container, indent_of(self._lines[at]))
            if tag.is_empty:
                self._output.close(tag.name)
        return self._resume(at, source, tag.end)

    def _script(self, at: int, bare: str) -> int | None:
        """Skip a comment, an import or an export."""
        if bare.startswith("{/*") and len(bare) <= _LONGEST_LINE:
            source = self._ahead(at)
            end = source.find("*/}")
            return None if end < 0 else self._resume(at, source, end + 3)
        if not jsx.STATEMENT.match(self._lines[at]):
            return None
        end = jsx.statement_end(self._lines, at)
        self._partials.update(jsx.IMPORTED_PAGE.findall("\n".join(self._lines[at:end])))
        return end
