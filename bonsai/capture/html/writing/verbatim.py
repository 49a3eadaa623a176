"""Carries Markdown past the converter untouched, so that no converter can alter code or escapes."""

import re

TOKEN_START = "VBTM"
"""Letters, which pass unchanged even in an address. Text that has them must itself be kept."""

_TOKEN = re.compile(rf"{TOKEN_START}(\d+)X")
_LIST_MARKER = re.compile(r"[^>\s]")


class Verbatim:
    def __init__(self) -> None:
        self._kept: list[str] = []

    def keep(self, markdown: str) -> str:
        """A token to stand in the HTML. Several lines need a paragraph to themselves."""
        self._kept.append(markdown)
        return f"{TOKEN_START}{len(self._kept) - 1}X"

    def restore(self, converted: str) -> str:
        return _TOKEN.sub(self._original, converted)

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
