"""Fenced code, and the lines with which each generator includes a file."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bonsai.capture.formats import writing
from bonsai.capture.formats.includes import Includes, line_ranges, region
from bonsai.capture.formats.languages import language_of
from bonsai.capture.formats.line_blocks import dedent, indent_of, indented

_INCLUDES = [
    re.compile(pattern)
    for pattern in (
        r"""-+8<-+ +["'](?P<path>[^"':]+)(?::(?P<part>[^"']*))?["']$""",  # MkDocs snippets
        r"\{!>? *(?P<path>[^\s!]+) *!(?:lines=(?P<part>[\d-]+))?\}$",  # markdown-include
        r"\{\{ *#(?:rustdoc_)?include +(?P<path>[^\s:}]+)(?::(?P<part>[\w:-]*))? *\}\}$",  # mdBook
        r"""\{% *include(?:-markdown|_relative) +["']?(?P<path>[^\s"']+)(?P<part>).*%\}$""",
        r"<!-- *@include: *(?P<path>[^\s#{]+?)(?:[#{](?P<part>[\w,-]*)\}?)? *-->$",  # VitePress
        r"(?P<code><<<) +(?P<path>[^\s#{]+)(?:#(?P<part>[\w-]+))?",  # VitePress
        r"(?P<code>\{\*) +(?P<path>\S+)(?:.*? ln\[(?P<part>[\d:,]+)\])?.*\*\}$",  # FastAPI
    )
]
_LANGUAGE = re.compile(r"[{ .]*([\w+#.-]*)(?![\w=])")
_TITLE = re.compile(
    r"""\b(?:title|filename|file|tab)=(?:"([^"]*)"|'([^']*)'|([^\s{}]+))| \[([^\]\d][^\]]*)\]"""
    r"|^\w+[ :]([\w@./-]+\.\w+)(?!\S)"
)


class Include(NamedTuple):
    path: str
    part: str
    """Line numbers or the name of a region. Empty for the whole file."""
    is_code: bool

    def of(self, text: str) -> str:
        if re.fullmatch(r"[\d:,-]+", self.part):
            is_one_range = re.fullmatch(r"\d*,\d*", self.part) and not self.is_code
            text = line_ranges(
                text, self.part.replace(",", "-") if is_one_range else self.part, "..."
            )
        elif self.part:
            text = region(text, self.part)
        return dedent(text)


def include_in(line: str) -> Include | None:
    bare = line.strip()
    if bare.startswith(("-", "{", "<")) and len(bare) < 500:
        for pattern in _INCLUDES:
            if found := pattern.match(bare):
                return Include(found["path"], found["part"] or "", "code" in pattern.groupindex)
    return None


def included(include: Include, includes: Includes, convert: Callable[[str], str]) -> str:
    """An include outside a fence. `convert` is for Markdown."""
    language = language_of(include.path)
    if include.is_code or language not in ("", "html"):
        return includes.expand(
            include.path, lambda text: writing.fenced(include.of(text), language), include
        )
    return includes.expand(include.path, lambda text: convert(include.of(text)), include)


def listing(info: str, code: list[str], includes: Includes) -> str | None:
    """A fenced block under its file name, with includes put in. None if it needs no change."""
    filled = [_filled(line, includes) for line in code]
    found = _LANGUAGE.match(info)
    language = found[1] if found else ""
    if filled == code and (language == info or not re.search(r"[ {=:]", info)):
        return None
    title = _TITLE.search(info)
    name = writing.bold(writing.literal(title[title.lastindex or 0])) if title else ""
    return writing.joined([name, writing.fenced("\n".join(filled), language)])


def _filled(line: str, includes: Includes) -> str:
    """An include of a file that is not there may be an example of the syntax, so it stays."""
    include = include_in(line)
    found = includes.find(include.path) if include and not include.is_code else None
    return indented(include.of(found[1]), indent_of(line)) if include and found else line
