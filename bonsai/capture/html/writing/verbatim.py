"""Carries Markdown past the converter untouched, so that no converter can alter code or escapes."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from bonsai.capture.records import Converter

TOKEN_START = "VBTM"
"""Letters, which pass unchanged even in an address. Text that has them must itself be kept."""

_SEPARATOR = f"{TOKEN_START}END"
_TOKEN = re.compile(rf"{TOKEN_START}(\d+)X")
# A converter needs some fifty times the memory of its input.
_BATCH_SIZE = 200_000
_T = TypeVar("_T")
_LIST_MARKER = re.compile(r"[^>\s]")


def _batches(items: list[_T], size: Callable[[_T], int]) -> Iterator[list[_T]]:
    start = total = 0
    for end, item in enumerate(items, 1):
        total += size(item)
        if total > _BATCH_SIZE or end == len(items):
            yield items[start:end]
            start, total = end, 0


class Verbatim:
    def __init__(self) -> None:
        self._kept: list[str] = []
        self._apart: dict[int, str] = {}

    def keep(self, markdown: str) -> str:
        """A token to stand in the HTML. Several lines need a paragraph to themselves."""
        self._kept.append(markdown)
        return f"{TOKEN_START}{len(self._kept) - 1}X"

    def convert_apart(self, html: str) -> str:
        """A token for a block that converters get right only when it is not inside another."""
        self._apart[len(self._kept)] = html
        return self.keep("")

    def convert(self, blocks: list[str], converter: Converter) -> str:
        """Convert what was set apart, innermost first, and then the page."""
        for batch in _batches(list(self._apart.items()), lambda entry: len(entry[1])):
            converted = converter(f"<p>{_SEPARATOR}</p>".join(html for _, html in batch))
            for (place, _), part in zip(batch, converted.split(_SEPARATOR), strict=False):
                self._kept[place] = self._restored(part)
        parts = (self._restored(converter("".join(batch))) for batch in _batches(blocks, len))
        return "\n\n".join(parts)

    def _restored(self, converted: str) -> str:
        return _TOKEN.sub(self._original, converted.strip())

    def _original(self, token: re.Match[str]) -> str:
        kept = self._kept[int(token[1])]
        if "\n" not in kept:
            return kept
        before = token.string[token.string.rfind("\n", 0, token.start()) + 1 : token.start()]
        if not before:
            return kept
        indent = _LIST_MARKER.sub(" ", before)
        first, *others = kept.split("\n")
        return "\n".join([first, *(indent + line if line else indent.rstrip() for line in others)])
