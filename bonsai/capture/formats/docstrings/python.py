"""Python docstrings in the Sphinx, Google and NumPy styles, or in Markdown.

A package has tens of thousands, and they mix the styles, so this reads lines and not a grammar.
"""

import re
from collections.abc import Callable
from inspect import cleandoc

from bonsai.capture.formats import writing
from bonsai.capture.formats.limits import ConversionError, check_nesting
from bonsai.capture.formats.line_blocks import (
    FENCE,
    closing_line,
    dedented,
    indented_end,
    line_at,
    looks_like_code,
)
from bonsai.capture.formats.sphinx import labels
from bonsai.capture.formats.sphinx.inline import Inline

_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::(?: +|$)(.*)")
_TARGET = re.compile(r"^ *\.\. _`?([^:`\n]+)`?:\s+(\w+://\S+)", re.MULTILINE)
_CALLOUT = re.compile(r"(?:!!!|\?\?\?\+?) *([\w-]+) *(.*)")
_FIELD = re.compile(r":([^\s:`][^:`]*):(?: +|$)(.*)")
_ITEM = re.compile(r"([-*+]|\d{1,3}[.)]|#\.) +(.*)")
_UNDERLINE = re.compile(r"([-=~^*#])\1{2,}\s*$")
_TABLE = re.compile(r"\+[-=]+\+|=+ +=+|\|.*\|$")
_OPENS_A_BLOCK = re.compile(r">>>|```|~~~\w|\.\. |!!! |[-*+] |1\. |:[^\s:`][^:`]*:(?: |$)")
_GOOGLE_ENTRY = re.compile(r"([*\\\w.`, ]+?) *(?:\((.*?)\))? *:(?: +|$)(.*)")
_NAMING_SECTIONS = (
    "args|arguments|attributes|keyword args|keyword arguments|kwargs|methods|other parameters"
    "|parameters|params|raises|warns"
)
_LISTS_NAMES = re.compile(_NAMING_SECTIONS, re.IGNORECASE)
_LISTS_ENTRIES = re.compile(f"{_NAMING_SECTIONS}|returns|yields|receives|see also", re.IGNORECASE)
_GOOGLE_SECTION = re.compile(
    rf"({_NAMING_SECTIONS}|returns?|yields?|examples?|notes?|warnings?|see also|references"
    r"|todo|usage):\s*$",
    re.IGNORECASE,
)

_Read = tuple[str, int] | None
"""A block's Markdown and the line after it, or None if the lines hold another kind of block."""


def convert(text: str) -> str:
    inline = Inline()
    if ".. _" in text:
        inline.targets = {name.lower(): address for name, address in _TARGET.findall(text)}
    try:
        return writing.joined(_Reader(cleandoc(text).split("\n"), inline, 0).blocks())
    except ConversionError:
        return writing.fenced(text)


class _Reader:
    def __init__(self, lines: list[str], inline: Inline, depth: int) -> None:
        self._lines = lines
        self._inline = inline
        self._depth = depth

    def blocks(self) -> list[str]:
        check_nesting(self._depth)
        readers: list[Callable[[int], _Read]] = [
            *(self._indented, self._verbatim, self._directive, self._callout),
            *(self._fields, self._list, self._underlined, self._google_section),
        ]
        blocks, at = [], 0
        while at < len(self._lines):
            if not self._lines[at].strip():
                at += 1
                continue
            block, at = next(filter(None, (read(at) for read in readers)), None) or self._text(at)
            blocks.append(block)
        return [block for block in blocks if block]

    def _inside(self, lines: list[str]) -> list[str]:
        return _Reader(lines, self._inline, self._depth + 1).blocks()

    def _below(self, at: int) -> tuple[list[str], int]:
        """The lines that are indented under line `at`, and where they end."""
        end = indented_end(self._lines, at + 1)
        return dedented(self._lines[at + 1 : end]), end

    def _hanging(self, first: str, at: int) -> tuple[list[str], int]:
        """The blocks of a text that starts on line `at` and goes on indented."""
        below, end = self._below(at)
        if first.endswith("::") and below and not self._lines[at + 1].strip():
            below = [f"  {line}" for line in below]
        gap = [""] if below and not self._lines[at + 1].strip() else []
        return self._inside([first, *gap, *below]), end

    def _run_end(self, at: int) -> int:
        lines = self._lines
        return next((n for n in range(at, len(lines)) if not lines[n].strip()), len(lines))

    def _indented(self, at: int) -> _Read:
        if not self._lines[at][0].isspace():
            return None
        lines, end = self._below(at - 1)
        return self._code_or_text(lines), end

    def _code_or_text(self, lines: list[str]) -> str:
        if lines and looks_like_code(lines[0]):
            return writing.fenced("\n".join(lines))
        return writing.joined(self._inside(lines))

    def _verbatim(self, at: int) -> _Read:
        line = self._lines[at]
        if fence := FENCE.match(line):
            end = closing_line(self._lines, at, fence[2])
            language = fence[3].strip("{. ")
            return writing.fenced("\n".join(self._lines[at + 1 : end]), language), end + 1
        if not line.startswith(">>>") and not _TABLE.match(line):
            return None
        end = self._run_end(at)
        text = "\n".join(self._lines[at:end])
        if line.startswith("|"):
            return text, end
        return writing.fenced(text, "pycon" if line.startswith(">") else "text"), end

    def _directive(self, at: int) -> _Read:
        line = self._lines[at]
        if not line.startswith(".. "):
            return None
        below, end = self._below(at)
        if not (found := _DIRECTIVE.match(line)):
            is_footnote = line.startswith(".. [")
            return self._inline(" ".join([line[3:], *below])) if is_footnote else "", end
        name, argument = found[1].lower(), found[2]
        if name in labels.LISTINGS or name == "math":
            while below and _FIELD.match(below[0]) and self._lines[at + 1].strip():
                del below[0]
            if name == "math":
                return writing.formula(" ".join([argument, *below])), end
            return writing.fenced("\n".join(dedented(below)), argument), end
        if name in labels.VERSION_NOTES:
            version, _, text = argument.partition(" ")
            return labels.version_note(name, version, self._hanging(text.strip(), at)[0]), end
        if name in labels.ADMONITIONS:
            return writing.admonition(name, "", self._hanging(argument, at)[0]), end
        if name in ("admonition", "topic", "rubric"):
            return writing.admonition("", self._inline(argument), self._inside(below)), end
        return writing.joined(self._inside(below)), end

    def _callout(self, at: int) -> _Read:
        if not (found := _CALLOUT.match(self._lines[at])):
            return None
        below, end = self._below(at)
        return writing.admonition(found[1], found[2].strip('" '), self._inside(below)), end

    def _repeated(
        self, pattern: re.Pattern[str], at: int
    ) -> tuple[list[tuple[str, list[str]]], int]:
        """The marker and the blocks of each item or field in a row."""
        entries = []
        while at < len(self._lines):
            if found := pattern.match(self._lines[at]):
                text = [found[2]]
                while self._continues(at + 1):
                    at += 1
                    text.append(self._lines[at])
                blocks, at = self._hanging(" ".join(text), at)
                entries.append((found[1], blocks))
            elif self._lines[at].strip():
                break
            else:
                at += 1
        return entries, at

    def _continues(self, at: int) -> bool:
        """Whether an item's text wraps onto this line with no indent, as Markdown allows."""
        line = line_at(self._lines, at)
        starts_a_block = (
            _OPENS_A_BLOCK.match(line) or _ITEM.match(line) or _GOOGLE_SECTION.match(line)
        )
        return bool(line[:1].strip()) and not starts_a_block and not self._is_underlined(at)

    def _fields(self, at: int) -> _Read:
        fields, end = self._repeated(_FIELD, at)
        return (labels.field_list(fields), end) if fields else None

    def _list(self, at: int) -> _Read:
        items, end = self._repeated(_ITEM, at)
        markers = {"*": "-", "+": "-", "#.": "1."}
        lines = [writing.list_item(blocks, markers.get(mark, mark)) for mark, blocks in items]
        return ("\n".join(lines), end) if items else None

    def _is_underlined(self, at: int) -> bool:
        return bool(_UNDERLINE.match(line_at(self._lines, at + 1)))

    def _underlined(self, at: int) -> _Read:
        title = self._lines[at].strip()
        if _UNDERLINE.match(title):
            return "", at + 1
        if re.match("#{1,6} ", title):
            return writing.bold(self._inline(title.lstrip("#"))), at + 1
        if not self._is_underlined(at):
            return None
        items, at = [], at + 2
        while _LISTS_ENTRIES.fullmatch(title) and at < len(self._lines):
            line = self._lines[at]
            if not line.strip():
                at += 1
                continue
            if self._is_underlined(at) or line[0] == " " or _OPENS_A_BLOCK.match(line):
                break
            name, _, declared = (part.strip() for part in line.partition(" :"))
            if title.lower() == "see also":
                blocks, at = self._hanging(declared, at)
                items.append(writing.definition(self._name(name, ""), blocks))
            else:
                below, at = self._below(at)
                items.append(writing.definition(self._name(name, declared), self._inside(below)))
        return writing.joined([writing.bold(self._inline(title)), "\n".join(items)]), at

    def _name(self, name: str, declared: str) -> str:
        is_plain = "`" not in name and not name.endswith(".")
        term = writing.code_span(name.replace("\\", "")) if is_plain else self._inline(name)
        return f"{term} ({self._inline(declared)})" if declared else term

    def _google_section(self, at: int) -> _Read:
        if not (found := _GOOGLE_SECTION.match(self._lines[at])):
            return None
        below, end = self._below(at)
        title = found[1]
        if title.lower().startswith(("note", "warning")) and below:
            return writing.admonition(title, "", self._inside(below)), end
        if not _LISTS_NAMES.fullmatch(title):
            return writing.joined([writing.bold(title), self._code_or_text(below)]), end
        entries = _Reader(below, self._inline, self._depth + 1)._google_entries()
        return writing.joined([writing.bold(title), entries]), end

    def _google_entries(self) -> str:
        items, at = [], 0
        while at < len(self._lines):
            line = self._lines[at].removeprefix("- ")
            found = _GOOGLE_ENTRY.match(line) if len(line) < 500 else None
            blocks, at = self._hanging(found[3] if found else line, at)
            if found:
                items.append(writing.definition(self._name(found[1], found[2] or ""), blocks))
            elif blocks:
                items.append(writing.list_item(blocks))
        return "\n".join(items)

    def _text(self, at: int) -> tuple[str, int]:
        lines, end = self._lines, at + 1
        while end < len(lines) and lines[end].strip() and not lines[end - 1].endswith("::"):
            following = lines[end].lstrip()
            is_indented_code = lines[end][0] == " " and lines[end - 1].endswith(":")
            if is_indented_code or _OPENS_A_BLOCK.match(following) or self._is_underlined(end):
                break
            if _GOOGLE_SECTION.match(lines[end]):
                break
            end += 1
        text = " ".join(lines[at:end]).rstrip()
        if not text.endswith("::"):
            return self._inline(text), end
        code, end = self._below(end - 1)
        lead = self._inline(text[:-2] if text[-3:-2] in ("", " ") else text[:-1])
        return writing.joined([lead, writing.fenced("\n".join(code)) if code else ""]), end
