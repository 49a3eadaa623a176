"""Files that a page includes, and the parts of them that it asks for."""

import ast
import posixpath
import re
import warnings
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import PurePosixPath

from bonsai.capture.decoding import decode, is_binary
from bonsai.capture.formats import limits
from bonsai.capture.formats.writing import code_span
from bonsai.text.sanitize import clean

ReadInclude = Callable[[str], bytes | None]
"""Gives the bytes at a path that is relative to the docset, or None if they may not be read."""

_RANGE = re.compile(r"(\d{0,9})([-:]?)(\d{0,9})")
_DRAFT_INCLUDES, _DRAFT_BYTES = 20, 20_000
"""How much a draft includes before it starts to leave out repeats."""


class Includes:
    """What one page includes, within the limits.

    Files that include one another can multiply, and converting them until a limit is reached takes
    seconds. A draft converts each part only once, and for a repeat just follows the includes in it.
    So it asks for the same files and meets the same limits, but quickly.
    """

    def __init__(
        self, path: str = "", read: ReadInclude | None = None, *, draft: bool = False
    ) -> None:
        self._read = read
        self._draft = draft
        self._open = [path]
        self._count = self._size = 0
        self._texts: dict[str, str | None] = {}
        self._inside: dict[Hashable, list[Callable[[], str]]] = {}
        """For each part that was converted, the calls to `expand` that it made."""
        self._calls: list[Callable[[], str]] = []
        """Those of the part that is being converted."""
        self.has_gaps = False
        """Whether a repeat was left out, so that the page must be converted again."""

    def expand(self, reference: str, convert: Callable[[str], str], how: Hashable = None) -> str:
        """What `convert` makes of the file, or a line that says which file is left out.

        `how` tells apart the ways in which one file is included, such as by different lines.
        """
        self._calls.append(partial(self.expand, reference, convert, how))
        found = self.find(reference)
        if found is None:
            if self._read:
                self._spend(0)
            return f"*Not included: {code_span(reference)}*"
        path, text = found
        outer, self._calls = self._calls, []
        self._open.append(path)
        try:
            if (path, how) in self._inside and self._skips_repeats:
                self.has_gaps = True
                for call in self._inside[path, how]:
                    call()
                return ""
            markdown = convert(text)
            self._inside[path, how] = self._calls
            return markdown
        finally:
            self._open.pop()
            self._calls = outer

    @property
    def _skips_repeats(self) -> bool:
        return self._draft and (self._count > _DRAFT_INCLUDES or self._size > _DRAFT_BYTES)

    def find(self, reference: str) -> tuple[str, str] | None:
        """The path and text. A generator's base folder is unknown, so each one above is tried."""
        if not self._read or len(self._open) > limits.MAX_INCLUDE_DEPTH or "://" in reference:
            return None
        relative = re.sub(r"^(?:@site/|@/|/+)", "", reference.replace("\\", "/"))
        folders = list(PurePosixPath(self._open[-1]).parents)
        for folder in folders if relative == reference else reversed(folders):
            path = posixpath.normpath(f"{folder}/{relative}")
            if path not in self._open and (data := self._read(path)) is not None:
                self._spend(len(data))
                if path not in self._texts:
                    decoded = decode(data)
                    self._texts[path] = None if is_binary(decoded) else clean(decoded)
                return None if (text := self._texts[path]) is None else (path, text)
        return None

    def _spend(self, size: int) -> None:
        self._count += 1
        self._size += size
        if self._count > limits.MAX_INCLUDES or self._size > limits.MAX_INCLUDED_BYTES:
            raise limits.ConversionError(
                f"it includes more than {limits.MAX_INCLUDES:,} files "
                f"or {limits.MAX_INCLUDED_BYTES >> 20} MiB"
            )


def selected(text: str, options: Mapping[str, str]) -> str:
    """The part of a file that the options of Sphinx's `include` and `literalinclude` name."""
    lines = text.split("\n")
    if name := options.get("pyobject"):
        lines = _python_object(text, name) or lines
    lines = lines[_number(options.get("start-line")) : _number(options.get("end-line"))]
    for option, skipped in (("start-after", 1), ("start-at", 0)):
        if (at := _line_with(lines, options.get(option))) is not None:
            lines = lines[at + skipped :]
    for option, kept in (("end-before", 0), ("end-at", 1)):
        if (at := _line_with(lines, options.get(option))) is not None:
            lines = lines[: at + kept]
    text = "\n".join(lines)
    return line_ranges(text, options["lines"]) if options.get("lines") else text


def line_ranges(text: str, ranges: str, gap: str | None = None) -> str:
    """The lines that `1,4-6` or `4:` names, counted from one. `gap` stands between the ranges."""
    lines = text.split("\n")
    kept: list[str] = []
    done = 0
    for part in ranges.split(","):
        if found := _RANGE.fullmatch(part.strip()):
            start = max(int(found[1] or 1) - 1, done)
            done = max(int(found[3] or len(lines)) if found[2] else int(found[1] or 0), done)
            kept += [gap, *lines[start:done]] if kept and gap else lines[start:done]
    return "\n".join(kept)


def region(text: str, name: str) -> str:
    """The lines between the markers that MkDocs, mdBook or VitePress put around a named part."""
    word = re.escape(name)
    start = re.compile(rf"\[start:{word}\]|(?:ANCHOR:|#region) *{word}(?![\w-])")
    end = re.compile(rf"\[end:{word}\]|(?:ANCHOR_END:|#endregion) *{word}(?![\w-])")
    if not (opening := start.search(text)):
        return text
    rest = text[opening.end() :].partition("\n")[2]
    closing = end.search(rest)
    return rest[: closing.start()].rpartition("\n")[0] if closing else rest


def _number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else None


def _line_with(lines: list[str], marker: str | None) -> int | None:
    marker = (marker or "").strip("\"'")
    return next((n for n, line in enumerate(lines) if marker in line), None) if marker else None


def _python_object(source: str, name: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    for part in name.split("."):
        kinds = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        node = next((n for n in body if isinstance(n, kinds) and n.name == part), None)
        if node is None:
            return []
        body = node.body
        start, end = min(each.lineno for each in [node, *node.decorator_list]), node.end_lineno
    return source.split("\n")[start - 1 : end]
