"""The one CommonMark parser, and the bridge from its byte offsets to positions in a `str`."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from pyromark import Markdown, Options, events_with_range

from bonsai.text.sanitize import clean

Span = Mapping[str, Any]
"""`start` and `end`, in UTF-8 bytes."""
Event = tuple[str, Any, Span]
"""A kind, what the parser says of it, and where it is. Kinds that close start with a slash."""

_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES
_PARSER = Markdown(options=_OPTIONS)
_STRIKETHROUGH_PARSER = Markdown(options=_OPTIONS | Options.ENABLE_STRIKETHROUGH)
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE = 128


class ParsedText:
    """A Markdown text, ready to be walked."""

    def __init__(self, text: str, *, strikethrough: bool = False) -> None:
        self.text = text
        self._parser = _STRIKETHROUGH_PARSER if strikethrough else _PARSER
        # A lone surrogate becomes one "?", so positions hold.
        self._bytes = text.encode(errors="replace")
        self._checkpoints: list[int] = []
        if len(self._bytes) != len(text):
            starts = range(0, len(self._bytes), _STRIDE)
            self._checkpoints = [0, *accumulate(self._count(at, at + _STRIDE) for at in starts)]

    def events(self) -> Iterator[Event]:
        """Walk the text. A leading metadata block is one `Frontmatter` event."""
        markdown = self._bytes.decode()
        if size := _frontmatter_size(markdown):
            yield "Frontmatter", None, {"start": 0, "end": size}
            markdown = "\n" * size + self._bytes[size:].decode()
        # The parser decodes entities, and `&#27;` must not come out as a terminal escape.
        has_entities = re.search(r"&#?\w+;", markdown)
        event: Any
        for event, span in self._parser.events_with_range(markdown, merge_text=True):
            if type(event) is str:
                yield event, None, span
                continue
            kind, detail = event.popitem()
            if kind == "Start":
                kind, detail = (detail, None) if type(detail) is str else detail.popitem()
                if has_entities and detail and kind in ("Link", "Image"):
                    detail["dest_url"] = clean(detail["dest_url"])
                yield kind, detail, span
            elif kind == "End":
                yield "/" + (detail if type(detail) is str else detail.popitem()[0]), None, span
            else:
                yield kind, clean(detail) if has_entities and kind == "Text" else detail, span

    def start(self, span: Span) -> int:
        return self._position(span["start"])

    def end(self, span: Span) -> int:
        return self._position(span["end"])

    def line_start(self, span: Span) -> int:
        """The start of the span's first line, before any indent or container's marker."""
        return self.text.rfind("\n", 0, self.start(span)) + 1

    def _position(self, offset: int) -> int:
        if not self._checkpoints:
            return offset
        stride, rest = divmod(offset, _STRIDE)
        before = self._checkpoints[stride]
        is_ascii = not rest or self._checkpoints[stride + 1] - before == _STRIDE
        return before + (rest if is_ascii else self._count(offset - rest, offset))

    def _count(self, start: int, end: int) -> int:
        return len(self._bytes[start:end].translate(None, _CONTINUATION_BYTES))


def _frontmatter_size(markdown: str) -> int:
    # Left on, this option would also swallow whatever lies between two rules further down.
    if not markdown.startswith("---"):
        return 0
    event: Any
    event, span = next(
        events_with_range(markdown, options=Options.ENABLE_YAML_STYLE_METADATA_BLOCKS)
    )
    return span["end"] if event == {"Start": {"MetadataBlock": "YamlStyle"}} else 0
