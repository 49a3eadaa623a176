"""The API page of a source file, with a section for each symbol."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from bonsai.capture.formats.docstrings import Style, convert_docstring
from bonsai.capture.formats.writing import code_span, fenced
from bonsai.library.docsets.ecosystem import Symbol
from bonsai.library.docsets.symbols.table import split_name
from bonsai.markdown.anchors import Distinct
from bonsai.text.sanitize import clean, one_line

Offsets = tuple[int, int, int, int]
"""The start and end in the page of a symbol's signatures, and those of its documentation."""
NO_TEXT: Offsets = (0, 0, 0, 0)

_STYLES: dict[str, Style] = {style: style for style in get_args(Style)}
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n)+")
_MAX_DEPTH = 12
_LONG_DOCUMENTATION = 3000
"""In characters."""
_CODE_OR_TITLE = (
    r"(?m)^(`{3,}+).*+(?:\n(?!\1$).*+)*+(?:\n\1)?"
    r"|(?<=\n\n)\*\*(?!(?i:examples?|notes?|see also|usage|warning)\*)"
    r"(?P<title>[^*\n]{1,120}+)(?<![.:!])\*\*(?=\n\n)"
)
"""A code block is matched only to be passed over. "Example" belongs to the title above it."""


class PageWriter:
    def __init__(self, path: str, owners: Mapping[str, Symbol]) -> None:
        """`owners` are the docset's symbols by name, apart from its modules."""
        self._owners = owners
        self._anchors = Distinct()
        self._parts = [f"# {code_span(one_line(path))}\n"]
        self._size = len(self._parts[0])

    @property
    def markdown(self) -> str:
        """Empty if no symbol had any text."""
        return "".join(self._parts) if len(self._parts) > 1 else ""

    def write(self, symbols: Sequence[Symbol]) -> Iterator[tuple[Symbol, str, Offsets]]:
        """Yields each symbol with its anchor and offsets."""
        listed: dict[str | None, list[Symbol]] = {}
        others = []
        for symbol in symbols:
            if self._is_only_listed(symbol):
                listed.setdefault(symbol.parent, []).append(symbol)
            else:
                others.append(symbol)
        for symbol in others:
            members = listed.pop(symbol.name, [])
            if not (symbol.signatures or symbol.documentation or members):
                yield symbol, "", NO_TEXT
                continue
            anchor = self._anchors.claim(self._anchor(symbol))
            self._add(f"\n## {code_span(one_line(symbol.name))} {{#{anchor}}}\n")
            (signatures,) = self._add_code([symbol]) if symbol.signatures else [(0, 0)]
            start = end = signatures[1]
            if documentation := _documentation(symbol):
                start = self._add(f"\n{documentation}\n") + 1
                end = start + len(documentation)
            for member, span in zip(members, self._add_code(members), strict=True):
                yield member, anchor, (*span, span[1], span[1])
            yield symbol, anchor, (*signatures, start, end)

    def _add(self, text: str) -> int:
        """Returns where it starts."""
        self._parts.append(text)
        self._size += len(text)
        return self._size - len(text)

    def _add_code(self, symbols: Sequence[Symbol]) -> list[tuple[int, int]]:
        """One code block, in which a blank line parts the signatures of one symbol."""
        if not symbols:
            return []
        texts = [
            "\n\n".join(_BLANK_LINES.sub("\n", clean(each)).strip() for each in symbol.signatures)
            for symbol in symbols
        ]
        block = fenced("\n".join(texts), symbols[0].language)
        start, spans = self._add(f"\n{block}\n") + block.index("\n") + 2, []
        for text in texts:
            spans.append((start, start + len(text)))
            start += len(text) + 1
        return spans

    def _is_only_listed(self, symbol: Symbol) -> bool:
        """An undocumented attribute or override is too slight for a section of its own."""
        owner = self._owners.get(symbol.parent or "")
        if symbol.documentation or not symbol.signatures or not owner:
            return False
        if owner.kind != "class" or owner.path != symbol.path:
            return False
        suffix, bases = symbol.name[len(owner.name) :], owner.bases
        for _ in range(_MAX_DEPTH if symbol.kind in ("method", "property") else 0):
            if any(base + suffix in self._owners for base in bases):
                return True
            known = filter(None, map(self._owners.get, bases))
            if not (bases := tuple({base for each in known for base in each.bases})):
                break
        return symbol.kind == "attribute"

    def _anchor(self, symbol: Symbol) -> str:
        """The name within its module, such as `Client.get`."""
        depth, owner = 1, self._owners.get(symbol.parent or "")
        while owner and depth < _MAX_DEPTH:
            depth, owner = depth + 1, self._owners.get(owner.parent or "")
        return re.sub(r"[^\w.$-]+", "-", ".".join(split_name(symbol.name)[-depth:])) or "symbol"


def _documentation(symbol: Symbol) -> str:
    if not symbol.documentation:
        return ""
    style = _STYLES.get(symbol.documentation_format, "markdown")
    text = clean(convert_docstring(symbol.documentation, style)).strip("\n")
    is_manual = symbol.kind == "module" and len(text) > _LONG_DOCUMENTATION
    return _with_subsections(text) if is_manual else text


def _with_subsections(text: str) -> str:
    """Some libraries keep a whole manual in a module's docstring, whose titles are only bold."""
    return re.sub(_CODE_OR_TITLE, lambda m: f"### {m['title']}" if m["title"] else m[0], text)
