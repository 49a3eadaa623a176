"""What each directive shows. One that is unknown keeps its text, as Sphinx has many extensions."""

import csv
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bonsai.capture.formats import writing
from bonsai.capture.formats.includes import Includes, selected
from bonsai.capture.formats.languages import language_of
from bonsai.capture.formats.limits import ConversionError
from bonsai.capture.formats.line_blocks import dedent, looks_like_code
from bonsai.capture.formats.sphinx import labels
from bonsai.capture.formats.sphinx.entries import Entries
from bonsai.capture.formats.sphinx.roles import References, role

_OPTION = re.compile(r":([\w-]+):(?:\s+|$)(.*)")
_GLOSSARY_ENTRY = re.compile(r"((?:\S.*\n)++)((?:(?: .*)?\n)*+)")
_LISTING_MARKUP = re.compile(
    r"\\(.)|(?<![\w*])(?:\*\*([^\s*][^*\n]{0,200})(?<! )\*\*|\*(\w[\w -]{0,60})(?<! )\*(?!\w)"
    r"|:[\w:]{1,30}:`~?([^`<\n]{1,200}?)(?: <[^`\n]{1,200}>)?`)"
)
_UNSEEN = frozenset(
    [
        *("contents", "cssclass", "default-domain", "default-role", "highlightlang", "index"),
        *("meta", "moduleauthor", "raw", "role", "sectionauthor", "sectnum", "spelling"),
        *("tabularcolumns", "target-notes", "testcleanup", "testsetup", "title"),
    ]
)
_WRAPPERS = frozenset(
    [
        *("compound", "container", "div", "epigraph", "grid", "grid-item", "hlist"),
        *("highlights", "ifconfig", "only", "pull-quote", "rst-class", "tab-set", "tabs"),
    ]
)
_TITLED = frozenset(
    [
        *("card", "centered", "collapse", "dropdown", "grid-item-card", "group-tab", "rubric"),
        *("tab", "tab-item", "table"),
    ]
)
_BOXES = frozenset({"admonition", "sidebar", "topic"})


class Directive(NamedTuple):
    name: str
    arguments: list[str]
    """The rest of the directive's own line, and the lines between it and the options."""
    options: dict[str, str]
    content: str

    @property
    def argument(self) -> str:
        return " ".join(self.arguments)

    @property
    def text(self) -> str:
        """The content of a directive that takes no argument, which may start on its own line."""
        return "\n".join([*self.arguments, "", self.content])


def split_options(lines: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The `:name: value` lines at the start, and the lines after them."""
    options: dict[str, str] = {}
    name = ""
    for number, line in enumerate(lines):
        if found := _OPTION.match(line):
            name = found[1].lower()
            options[name] = found[2].strip()
        elif name and line.startswith(" ") and line.strip():
            options[name] += f" {line.strip()}"
        else:
            return options, list(lines[number:])
    return options, []


class Dialect(NamedTuple):
    """How to convert what a directive holds: as reStructuredText, or as MyST."""

    blocks: Callable[[str], list[str]]
    inline: Callable[[str], str]


class Directives:
    """The directives of one page, with the state that they share."""

    def __init__(self, includes: Includes, references: References | None = None) -> None:
        self.includes = includes
        self.references = references or {}
        self.entries = Entries()
        self.language = ""
        """The language of listings that name none."""

    def markdown(self, directive: Directive, dialect: Dialect) -> str:
        name = directive.name
        if name in _UNSEEN:
            return ""
        if name == "highlight":
            self.language = directive.argument
            return ""
        if name in ("include", "literalinclude"):
            return self._included(directive, dialect)
        if name == "parsed-literal":
            return self._listing(directive, _without_markup(directive.text), "", dialect)
        if name in labels.LISTINGS or name == "code-tab":
            return self._listing(directive, directive.content, directive.argument, dialect)
        if name == "glossary":
            return self._glossary(directive.content, dialect)
        if name == "toctree":
            return self._toctree(directive)
        if write := _WRITERS.get(name):
            return write(directive, dialect)
        if name.startswith("auto") and directive.arguments:
            lead = writing.api_reference(self.entries.qualified(name, directive.argument))
            return writing.joined([lead, *dialect.blocks(directive.content)])
        if self.entries.describes(name, directive.arguments):
            return self.entries.markdown(
                name, directive.arguments, lambda: dialect.blocks(directive.content)
            )
        return _unknown(directive, dialect)

    def _toctree(self, directive: Directive) -> str:
        if "hidden" in directive.options:
            return ""
        names = filter(None, map(str.strip, directive.text.split("\n")))
        return "\n".join(f"- {role('doc', name, self.references)}" for name in names)

    def _glossary(self, content: str, dialect: Dialect) -> str:
        """Each definition is a section, under all the terms that share it."""
        blocks = []
        for found in _GLOSSARY_ENTRY.finditer(f"{content}\n"):
            terms = [term for term in found[1].splitlines() if not term.startswith(".. ")]
            anchors = [f"term-{'-'.join(term.split())}" for term in terms[:1]]
            title = dialect.inline(", ".join(terms))
            if terms:
                blocks.append(writing.heading(self.entries.level + 1, title, anchors))
                blocks += dialect.blocks(dedent(found[2]))
        return writing.joined(blocks)

    def _listing(self, directive: Directive, code: str, language: str, dialect: Dialect) -> str:
        language = language or labels.LISTINGS.get(directive.name) or self.language
        caption = writing.bold(dialect.inline(directive.options.get("caption", "")))
        return writing.joined([caption, writing.fenced(code, language) if code.strip() else ""])

    def _included(self, directive: Directive, dialect: Dialect) -> str:
        options, path = directive.options, directive.argument
        if path.startswith("<"):  # One of docutils' own lists of characters.
            return ""

        def convert(text: str) -> str:
            text = selected(text, options)
            if directive.name == "include" and not {"code", "literal"} & options.keys():
                return writing.joined(dialect.blocks(text))
            language = options.get("language") or options.get("code") or language_of(path)
            code = dedent(text)
            return self._listing(directive, code, language, dialect)

        return self.includes.expand(path, convert, (directive.name, *options.items()))


def _without_markup(listing: str) -> str:
    """The text that a `parsed-literal` shows."""
    return _LISTING_MARKUP.sub(lambda found: found[found.lastindex or 0], listing).strip("\n")


def _unknown(directive: Directive, dialect: Dialect) -> str:
    if directive.content.startswith(".. include::"):
        return ""  # An extension that collects data from other pages, and does not show them.
    facts = [f"{name}: {value}" for name, value in directive.options.items() if value]
    if directive.content and looks_like_code(directive.content) and not facts:
        lead = writing.bold(writing.literal(directive.argument))
        return writing.joined([lead, writing.fenced(directive.content)])
    details = f"*{writing.literal('; '.join(facts))}*" if facts else ""
    return writing.joined([details, *dialect.blocks(directive.text)])


def _admonition(directive: Directive, dialect: Dialect) -> str:
    if directive.name in _BOXES:
        title = dialect.inline(directive.argument)
        classes = directive.options.get("class", "").split()
        kind = next((each for each in classes if each in labels.ADMONITIONS), "")
        return writing.admonition(kind, title, dialect.blocks(directive.content))
    return writing.admonition(directive.name, "", dialect.blocks(directive.text))


def _version_note(directive: Directive, dialect: Dialect) -> str:
    version, _, text = directive.argument.partition(" ")
    if directive.name == "deprecated-removed":
        removed, _, text = text.partition(" ")
        version += f", removed in version {removed}"
    blocks = dialect.blocks(f"{text.strip()}\n\n{directive.content}")
    return labels.version_note(directive.name, version, blocks)


def _wrapper(directive: Directive, dialect: Dialect) -> str:
    title = dialect.inline(directive.argument) if directive.name in _TITLED else ""
    return writing.joined([writing.bold(title), *dialect.blocks(directive.content)])


def _image(directive: Directive, dialect: Dialect) -> str:
    alt, source = writing.literal(directive.options.get("alt", "")), "".join(directive.arguments)
    image = alt if source.startswith("data:") else f"!{writing.link(alt, source)}"
    return writing.joined([image, *dialect.blocks(directive.content)])


def _math(directive: Directive, dialect: Dialect) -> str:
    return writing.formula(directive.text)


def _autosummary(directive: Directive, dialect: Dialect) -> str:
    return "\n".join(f"- {role('obj', name, {})}" for name in directive.text.split())


def _table(directive: Directive, dialect: Dialect) -> str:
    options = directive.options
    if directive.name == "csv-table":
        rows = _csv_rows(options.get("header", ""), ",")
        rows += _csv_rows(directive.content, options.get("delim", ","))
    else:
        rows = [_bullets(row) for row in _bullets(directive.content)]
    if not options.get("header") and options.get("header-rows", "0") == "0":
        rows.insert(0, [])
    cells = [[dialect.blocks(cell) for cell in row] for row in rows]
    return writing.joined([writing.bold(dialect.inline(directive.argument)), writing.table(cells)])


def _bullets(text: str) -> list[str]:
    items = re.split(r"(?m)^[-*+](?= |$)", text)[1:]
    return [dedent(f" {item}") for item in items]


def _csv_rows(text: str, delimiter: str) -> list[list[str]]:
    mark = {"tab": "\t", "space": " "}.get(delimiter, delimiter[:1] or ",")
    try:
        rows = csv.reader(text.splitlines(keepends=True), delimiter=mark, skipinitialspace=True)
        return [row for row in rows if row]
    except (csv.Error, ValueError) as error:
        raise ConversionError(f"a csv-table does not parse ({error})") from error


_WRITERS: dict[str, Callable[[Directive, Dialect], str]] = {
    **dict.fromkeys(labels.ADMONITIONS | _BOXES, _admonition),
    **dict.fromkeys(labels.VERSION_NOTES, _version_note),
    **dict.fromkeys(_WRAPPERS | _TITLED, _wrapper),
    **dict.fromkeys(("image", "figure"), _image),
    **dict.fromkeys(("list-table", "csv-table"), _table),
    "autosummary": _autosummary,
    "math": _math,
}
