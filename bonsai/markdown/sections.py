"""The sections of a page: its headings, and the API entries that carry an anchor of their own."""

from collections.abc import Iterator
from typing import NamedTuple

from bonsai.markdown import anchors
from bonsai.markdown.parser import Event, ParsedText
from bonsai.markdown.records import split_signature

ENTRY_LEVEL = 7
"""The level of an anchored paragraph or list item: below every heading."""

_ENTRY_LENGTH = 80
_HEADING_LENGTH = 2000
"""Above the longest signatures. A title is repeated in the path of each section under it."""
_CONTAINERS = {"BlockQuote", "Item", "FootnoteDefinition"}
_CONTAINER_ENDS = {"/" + kind for kind in _CONTAINERS}
_BLOCKS = {"Heading", "Paragraph", "CodeBlock", "Table", "List", "Rule", *_CONTAINERS}
_INLINE_ENDS = {"/Heading", "/Paragraph", "HtmlBlock", *_BLOCKS, *_CONTAINER_ENDS}


class Section(NamedTuple):
    level: int
    title: str
    anchor: str
    """Distinct on the page, and the site's own where there is one."""
    aliases: tuple[str, ...]
    """Other names that it answers to. Several sections may share one."""
    path: tuple[str, ...]
    start: int
    body_end: int
    """Where its first subsection starts, or else `end`."""
    end: int
    is_twin: bool = False
    """Whether it is a second signature, which shares its text with the one just above."""


class _Opening(NamedTuple):
    """A heading or entry, before its neighbours are known."""

    level: int
    title: str
    declared: list[str]
    start: int
    limit: int
    """The end of the quote or list item that holds it, or of the page."""
    depth: int
    is_twin: bool


class _EndMark(NamedTuple):
    level: int
    start: int


class _Line(NamedTuple):
    """The inline content of a block."""

    text: str
    declared: list[str]
    closer: Event


def sections(text: str) -> list[Section]:
    """Every section, in page order. One inside a quote or list item ends with it."""
    openings = _limited(_openings(ParsedText(text)))
    ends = [opening.limit for opening in openings]
    paths = []
    enclosing: list[int] = []
    for number, opening in enumerate(openings):
        while enclosing and _closes(opening, openings[enclosing[-1]]):
            closed = enclosing.pop()
            ends[closed] = min(ends[closed], opening.start)
        enclosing.append(number)
        paths.append(tuple(openings[outer].title for outer in enclosing))
    following = [*(opening.start for opening in openings[1:]), len(text)]
    return [
        Section(
            each.level, each.title, *names, path, each.start, min(after, end), end, each.is_twin
        )
        for each, names, path, after, end in zip(
            openings, _names(openings), paths, following, ends, strict=False
        )
    ]


def title(text: str) -> str | None:
    """The first top-level heading, or else the first heading of any level."""
    first = None
    for opening in _openings(ParsedText(text)):
        if isinstance(opening, _EndMark):
            continue
        if opening.title and opening.level == 1:
            return opening.title
        if opening.title and opening.level < ENTRY_LEVEL:
            first = first or opening.title
    return first


def _limited(found: Iterator[_Opening | _EndMark]) -> list[_Opening]:
    """The openings. An end mark limits the sections of its level and deeper."""
    openings: list[_Opening] = []
    unmarked: list[int] = []
    for each in found:
        if isinstance(each, _Opening):
            unmarked.append(len(openings))
            openings.append(each)
            continue
        while unmarked and openings[unmarked[-1]].level >= each.level:
            ended = openings[number := unmarked.pop()]
            openings[number] = ended._replace(limit=min(ended.limit, each.start))
    return openings


def _closes(later: _Opening, earlier: _Opening) -> bool:
    if earlier.limit <= later.start:
        return True
    return earlier.depth == later.depth and earlier.level >= later.level + later.is_twin


def _names(openings: list[_Opening]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each opening's anchor and aliases. The site's anchors are claimed before any of ours."""
    distinct = anchors.Distinct()
    own = [distinct.claim(each.declared[0]) if each.declared else "" for each in openings]
    for opening, declared in zip(openings, own, strict=True):
        slug = anchors.slug(opening.title)
        anchor = declared or distinct.claim(slug or "section")
        others = dict.fromkeys([*opening.declared, slug, anchors.legacy_slug(opening.title)])
        yield anchor, tuple(name for name in others if name and name != anchor)


def _openings(source: ParsedText) -> Iterator[_Opening | _EndMark]:
    events = source.events()
    limits = [len(source.text)]
    waiting: list[str] = []  # Anchors that stood alone, and so name the next block.
    at_block_start = False
    bare_level = 0  # Of the last heading, while nothing stands under it.
    above = ""
    replay: Event | None = None
    while event := replay or next(events, None):
        replay = None
        kind, detail, span = event
        if kind == "Heading" or (at_block_start and _opens_entry(event, waiting)):
            line = _read_line(source, event, events)
            level = int(detail["level"][1]) if kind == "Heading" else ENTRY_LEVEL
            waiting = [*line.declared, *waiting]
            if line.text or kind == "Heading":
                name = _shorten(line.text, _HEADING_LENGTH if kind == "Heading" else _ENTRY_LENGTH)
                is_twin = level == bare_level and _are_twins(above, name)
                start = source.line_start(span)
                yield _Opening(level, name, waiting, start, limits[-1], len(limits), is_twin)
                waiting, above = [], name
            replay = line.closer
        elif kind in _CONTAINERS:
            limits.append(source.end(span))
        elif kind in _CONTAINER_ENDS:
            limits.pop()
        elif kind == "Html" and (declared := anchors.in_tag(detail.strip())):
            waiting.append(declared)
        elif kind == "Html" and (ended := anchors.in_end_mark(detail.strip())):
            # The text after a signature with none of its own is what explains it.
            if ended != bare_level:
                yield _EndMark(ended, source.line_start(span))
        elif kind in ("CodeBlock", "Table"):
            waiting = []
        if kind in _BLOCKS:
            bare_level = level if kind == "Heading" else 0
        at_block_start = kind in ("Paragraph", "Item")


def _are_twins(first: str, second: str) -> bool:
    """Whether they are signatures of a function and its asynchronous form: `get` and `aget`."""
    name, parameters = split_signature(first)
    owner, dot, last = name.rpartition(".")
    return bool(parameters) and second.removeprefix("async ").startswith(f"{owner}{dot}a{last}(")


def _opens_entry(event: Event, waiting: list[str]) -> bool:
    kind, detail, _ = event
    if kind == "InlineHtml" and anchors.in_tag(detail):
        return True
    return bool(waiting) and kind not in _INLINE_ENDS


def _read_line(source: ParsedText, first: Event, events: Iterator[Event]) -> _Line:
    """Consume inline events up to the end of their block."""
    words: list[str] = []
    declared: list[str] = []
    link = (0, "")
    last = first[2]
    event = next(events) if first[0] == "Heading" else first
    while event[0] not in _INLINE_ENDS:
        kind, detail, last = event
        if kind in ("Text", "Code"):
            words.append(detail)
        elif kind.endswith("Break"):
            words.append(" ")
        elif kind == "InlineHtml" and (name := anchors.in_tag(detail)):
            declared.append(name)
        elif kind == "Link":
            link = (len(words), detail["dest_url"])
        elif kind == "/Link" and anchors.is_permalink("".join(words[link[0] :]), link[1]):
            del words[link[0] :]
            declared.append(link[1].partition("#")[2])
        event = next(events)
    text = "".join(words)
    if first[0] == "Heading" and text.endswith("}"):
        written = source.text[source.start(first[2]) : source.end(last)]
        if attribute := anchors.in_attribute(written):
            text = text.rpartition("{")[0]
            declared.insert(0, attribute[1] or attribute[2])
    return _Line(" ".join(text.split()), list(filter(None, declared)), event)


def _shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0] + "…"
