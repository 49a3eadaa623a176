"""Extractive shortening of paragraphs. Headings, code, tables, lists and quotes are left alone."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bonsai.markdown.markup import Edit
from bonsai.markdown.parser import Event, ParsedText
from bonsai.markdown.records import CUT
from bonsai.markdown.units import SENTENCE_BREAK

_SENTENCE_BREAK = re.compile(SENTENCE_BREAK)
_ALERTS = r"warn\w*|caution\w*|danger\w*|important|note|notice|attention|security|deprecat\w*"
_ALERT_OPENING = re.compile(rf"\W*(?:{_ALERTS}|警告|注意)", re.I)
_ESSENTIAL = re.compile(
    rf"\b(?:{_ALERTS}|careful\w*|beware|avoid\w*|risk\w*|(?:un)?safe\w*|insecure|(?:un)?trust\w*"
    r"|lose|loses|lost|loss|corrupt\w*|irreversibl\w*|permanent\w*|vulnerab\w*|experimental"
    r"|must|should|requir\w*|only|unless|except|otherwise|however|always|ensure|sure|default\w*"
    r"|no|not|never|none|nothing|nor|neither|cannot|without|unsupported|ignored"
    r"|nicht|kein\w*|nie|achtung|standard\w+|pas|jamais|défaut|nunca|não|defecto|padrão|не|нет"
    r"|умолчанию)\b|n['’]t\b|[:：]$|⚠|[不没无未勿禁]|默认|警告|注意|ない|ません|既定|デフォルト|않|없|기본",
    re.I,
)
_DIRECTIVE = (":::", "///", "!!!")
_WRAPPERS = {"Emphasis", "Strong", "Link", "Image"}
_CONTAINERS = {"BlockQuote", "List", "FootnoteDefinition"}


class _Sentence(NamedTuple):
    start: int
    end: int
    opens_paragraph: bool
    opens_section: bool
    protected: bool


def cuts(text: str, aggressive: bool) -> list[Edit]:
    """Edits that replace each run of dispensable sentences by one mark."""
    runs: list[Edit] = []
    for sentence in _sentences(ParsedText(text)):
        words = text[sentence.start : sentence.end]
        leads = sentence.opens_section if aggressive else sentence.opens_paragraph or "`" in words
        if leads or sentence.protected or _ESSENTIAL.search(words):
            continue
        start = sentence.start
        if runs and not text[runs[-1].end : start].strip():
            start = runs.pop().start
        runs.append(Edit(start, sentence.end, CUT))
    return [run for run in runs if run.end - run.start > len(CUT)]


def _sentences(source: ParsedText) -> Iterator[_Sentence]:
    """The sentences of the top-level paragraphs."""
    events = source.events()
    depth = 0
    opens_section, under_alert, in_directive = True, False, False
    for kind, _, span in events:
        if kind.lstrip("/") in _CONTAINERS:
            depth += 1 if kind in _CONTAINERS else -1
        elif kind == "Heading":
            opens_section = True
            under_alert = bool(_ALERT_OPENING.match(source.text, source.start(span)))
        elif kind == "Paragraph" and not depth:
            start, end = source.start(span), source.end(span)
            paragraph = source.text[start:end].rstrip()
            protected = under_alert or in_directive or _is_special(paragraph)
            in_directive = _still_in_directive(paragraph, in_directive)
            for left, right in pairwise([start, *_breaks(source, events), end]):
                if words := (written := source.text[left:right]).strip():
                    first = left + written.index(words[0])
                    yield _Sentence(
                        first, first + len(words), left == start, opens_section, protected
                    )
                    opens_section = False


def _is_special(paragraph: str) -> bool:
    """Whether it is an alert, a formula or a site generator's directive."""
    return bool(_ALERT_OPENING.match(paragraph)) or any(
        mark in paragraph for mark in ("$$", *_DIRECTIVE)
    )


def _still_in_directive(paragraph: str, inside: bool) -> bool:
    for line in paragraph.splitlines():
        if line.startswith((":::", "///")):
            inside = bool(line.strip(":/ "))
    return inside


def _breaks(source: ParsedText, events: Iterator[Event]) -> Iterator[int]:
    """Where a paragraph's sentences end: never inside code or emphasis."""
    depth = 0
    for kind, _, span in events:
        if kind == "/Paragraph":
            return
        if kind.lstrip("/") in _WRAPPERS:
            depth += 1 if kind in _WRAPPERS else -1
        elif kind == "Text" and not depth:
            for found in _SENTENCE_BREAK.finditer(
                source.text, source.start(span), source.end(span)
            ):
                yield found.end()
