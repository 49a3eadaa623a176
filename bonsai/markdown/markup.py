"""What costs tokens and says nothing: link targets, images, anchors, comments and padding.

A source listing that a page keeps folded away goes too, and leaves a mark.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bonsai.markdown import anchors
from bonsai.markdown.parser import ParsedText, Span

_BLOCKS = {
    *("Paragraph", "Heading", "BlockQuote", "CodeBlock", "HtmlBlock"),
    *("List", "Table", "FootnoteDefinition"),
}
_BLOCK_ENDS = {"/" + kind for kind in _BLOCKS}
# At the start of a line and without its brackets, such a label would open a block.
_MARKER_LABEL = re.compile(r"\s*(?:#+\s|>|```|~~~|<|(?:[-+*=_#]+|\d+[.)])\s*$)")
_FOLDED_SOURCE = re.compile(r"`{3,}\S* folded-source\r?\n")
_BADGE = (
    r"//(img\.shields\.io|(\w+\.)?badgen\.net|badge\.fury\.io)/(?!badge/)"
    r"|//.*/badge(\.svg|/?\?|/?$)"
)
"""An image that a service draws anew. A shield whose path starts with `/badge/` is fixed text."""
_SPACES = re.compile(r"[ \t]*")
_INDENTED_NEXT = re.compile(r"(?:[ \t]*\r?\n)*+(?: {4}|\t)")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


def apply(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` after the sorted `edits`, so that part of a page reads as in the whole."""
    end = len(text) if end is None else end
    first = bisect_left(edits, (start,))
    if first and edits[first - 1].end > start:
        start = edits[first - 1].end
    pieces: list[str] = []
    for edit in edits[first : bisect_left(edits, (end,))]:
        pieces += text[start : edit.start], edit.replacement
        start = edit.end
    pieces.append(text[start:end])
    return "".join(pieces)


def markup(text: str) -> list[Edit]:
    """The edits that remove it, in order and without overlap. They never alter a code block."""
    return _Finder(ParsedText(text)).find()


class _Finder:
    def __init__(self, source: ParsedText) -> None:
        self._source = source
        self._text = source.text
        self._edits: list[Edit] = []
        self._block: list[Edit] = []
        self._kept_until = 0
        self._links: list[tuple[Any, Span | None]] = []
        self._previous: Span = {}
        self._open_anchor: Span | None = None

    def find(self) -> list[Edit]:
        handlers: dict[str, Callable[[Any, Span], None]] = {
            "Link": self._open_link,
            "Image": self._open_link,
            "/Link": self._close_link,
            "/Image": self._close_image,
            "InlineHtml": self._inline_html,
            "HtmlBlock": self._html_block,
            "CodeBlock": self._folded_source,
            "/Heading": self._heading_attribute,
            "TableCell": self._cell_padding,
            "/TableHead": self._delimiter_row,
        }
        depth = 0
        for kind, detail, span in self._source.events():
            if kind in handlers:
                handlers[kind](detail, span)
            if kind in _BLOCKS:
                depth += 1
            elif kind in _BLOCK_ENDS:
                depth -= 1
            if not depth:
                self._close_block(span)
            self._previous = span
        if self._kept_until < len(self._text):
            self._edits.append(Edit(self._kept_until, len(self._text)))
        return self._edits

    def _close_block(self, span: Span) -> None:
        """Keep a top-level block unless nothing is left of it, and tighten the gap before it."""
        start = max(self._source.line_start(span), self._kept_until)
        end = start + len(self._text[start : self._source.end(span)].rstrip("\r\n"))
        edits = _joined(self._text, self._block, end) if self._block else []
        self._block = []
        if edits and not apply(self._text, edits, start, end).strip():
            return
        gap = self._text[self._kept_until : start]
        wanted = "\n" * min(gap.count("\n"), 2) if self._kept_until else ""
        if gap != wanted:
            self._edits.append(Edit(self._kept_until, start, wanted))
        self._edits += edits
        self._kept_until = end

    def _open_link(self, link: Any, span: Span) -> None:
        self._links.append((link, span))

    def _extent(self, link: Any, span: Span) -> tuple[int, int]:
        """The range of a link in the text.

        The parser leaves the closing `[]` of `[label][]` out of the span.
        """
        end = self._source.end(span)
        is_cut = link["link_type"] == "Collapsed" and self._text.startswith("[]", end)
        return self._source.start(span), end + 2 * is_cut

    def _label_end(self, opened: Span | None, start: int) -> int:
        """Where the label of the link that is closing ends. `start` is where it starts."""
        after = start if self._previous is opened else self._source.end(self._previous)
        return self._text.find("]", after)

    def _close_link(self, _: None, span: Span) -> None:
        link, opened = self._links.pop()
        if link["link_type"] in ("Autolink", "Email"):
            return
        start, end = self._extent(link, span)
        label_end = self._label_end(opened, start)
        label = self._text[start + 1 : label_end]
        if anchors.is_permalink(label, link["dest_url"]):
            self._drop_inline(start, end)
        elif _MARKER_LABEL.match(label) and self._may_open_block(start):
            self._block.append(Edit(label_end + 1, end))
        else:
            self._block += Edit(start, start + 1), Edit(label_end, end)

    def _may_open_block(self, start: int) -> bool:
        line = self._text[max(start - 40, 0) : start].rpartition("\n")[2]
        return not line.strip(" \t>-+*.)0123456789")

    def _close_image(self, _: None, span: Span) -> None:
        """An image leaves its description, which may be a cell's only content.

        A linked badge leaves nothing: "Build status" is no use without the status.
        """
        image, opened = self._links.pop()
        start, end = self._extent(image, span)
        label_end = self._label_end(opened, start)
        in_row = self._text.startswith("|", self._source.line_start(span))
        is_badge = self._links and not in_row and re.search(_BADGE, image["dest_url"][:300])
        if self._text[start + 2 : label_end].strip() and not is_badge:
            self._block += Edit(start, start + 2, "[image: "), Edit(label_end + 1, end)
        else:
            self._drop_inline(start, end)

    def _inline_html(self, html: str, span: Span) -> None:
        if html.startswith("<!--"):
            self._drop_inline(self._source.start(span), self._source.end(span))
        elif anchors.in_tag(html):
            self._open_anchor = span
        elif self._previous is self._open_anchor and html.lower() in ("</a>", "</span>"):
            self._drop_inline(self._source.start(self._previous), self._source.end(span))

    def _html_block(self, _: None, span: Span) -> None:
        start, end = self._source.start(span), self._source.end(span)
        html = self._text[start:end].rstrip()
        is_comment = html.lstrip().startswith("<!--") and html.find("-->") == len(html) - 3
        # A comment may be all that keeps indented code out of the list above it.
        if is_comment and not _INDENTED_NEXT.match(self._text, end):
            self._block.append(Edit(start, start + len(html)))

    def _folded_source(self, _: Any, span: Span) -> None:
        """A listing that the page shows only on request repeats the library's own source."""
        start, end = self._source.start(span), self._source.end(span)
        if _FOLDED_SOURCE.match(self._text, start):
            end = start + len(self._text[start:end].rstrip("\r\n"))
            self._block.append(Edit(start, end, "[… source listing: see `--format detailed`]"))

    def _heading_attribute(self, _: None, span: Span) -> None:
        start, end = self._source.start(span), self._source.end(self._previous)
        if attribute := anchors.in_attribute(self._text[start:end]):
            self._drop_inline(start + attribute.start(), end)

    def _cell_padding(self, _: None, span: Span) -> None:
        start, end = self._source.start(span), self._source.end(span)
        cell = self._text[start:end]
        if cell.startswith("  "):
            self._block.append(Edit(start + 1, end - len(cell.lstrip(" "))))
        if cell.endswith("  ") and (content := cell.rstrip(" ")):
            self._block.append(Edit(start + len(content) + 1, end))

    def _delimiter_row(self, _: None, span: Span) -> None:
        start = self._source.end(span)
        end = self._text.find("\n", start)
        row = self._text[start : end if end > 0 else None]
        for padding in re.finditer(r"(?<=---)-+|(?<=[-:|] ) +", row):
            self._block.append(Edit(start + padding.start(), start + padding.end()))

    def _drop_inline(self, start: int, end: int) -> None:
        """Remove a span, with the spaces that would be left doubled or hanging."""
        spaces = _SPACES.match(self._text, end)
        after = spaces.end() if spaces else end
        if self._text[start - 1 : start] in ("", " ", "\n"):
            end = after
        if self._text[end : end + 1] in ("", "\r", "\n") and self._text[start - 1 : start] == " ":
            start -= 1
        self._block.append(Edit(start, end))


def _joined(text: str, edits: list[Edit], limit: int) -> list[Edit]:
    """Sort a block's edits, and join those that touch."""
    joined: list[Edit] = []
    for start, end, replacement in sorted(edits):
        if joined and start <= joined[-1].end:
            last = joined.pop()
            start, end = last.start, max(end, last.end)
            replacement = last.replacement + replacement
        joined.append(Edit(start, min(end, limit), replacement))
    # Two code spans must not run together into one.
    return [
        edit._replace(replacement=edit.replacement or " ")
        if text[edit.start - 1 : edit.start] == "`" == text[edit.end : edit.end + 1]
        else edit
        for edit in joined
    ]
