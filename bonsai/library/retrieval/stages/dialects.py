"""Part of stage four: an example that is given in two dialects of JavaScript is shown in one.

Manuals put CommonJS after ES modules, or JavaScript after TypeScript, for a switch to choose from.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.excerpts import Excerpt
from bonsai.markdown.records import Piece
from bonsai.text.terms import terms

_EXAMPLE = r"(?m)^```(\w++)(.*+)\n((?:(?!```).*+\n)++)```$\n*+"
_PAIRS = [{"mjs", "cjs"}, {"ts", "js"}, {"tsx", "jsx"}, {"typescript", "javascript"}]
_DIALECTS = {"commonjs", "es", "es6", "esm", "ecmascript"}.union(*_PAIRS)
_ALIKE = 0.6
"""The share of each example's terms that the other must have."""


class _Example(NamedTuple):
    dialect: str
    label: str
    """The rest of its fence's line, such as a file's name, without the extension."""
    terms: set[str]


def in_one_dialect(question: Question, shown: list[Excerpt]) -> list[Excerpt]:
    """Both stay if the question names a dialect, or a term that only the second has."""
    if not _DIALECTS.isdisjoint(re.findall(r"(?<!\.)\b\w+", question.text.lower())):
        return shown
    asked = {each.term for each in question.terms if each.weight == 1}
    seen: dict[object, list[_Example]] = {}
    kept = {}
    for n, part in sorted(enumerate(shown), key=lambda e: (e[1].candidate.number, e[1].start)):
        kept[n] = [*_without_repeats(part, seen.setdefault(part.candidate.section, []), asked)]
    return [part for n in sorted(kept) for part in kept[n]]


def _without_repeats(part: Excerpt, seen: list[_Example], asked: set[str]) -> Iterator[Excerpt]:
    """The stretches between the examples that repeat one in `seen`. The others are added to it."""
    text, opener, closer = part.piece
    start = 0
    has_whole_code = part.piece.has_code and not part.piece.is_cut_code
    for found in re.finditer(_EXAMPLE, text) if has_whole_code else ():
        dialect, label, code = found.groups()
        if dialect not in _DIALECTS:
            continue
        example = _Example(dialect, re.sub(r"\.[cm]?[jt]sx?\b", "", label), {*terms(code).split()})
        above = part.candidate.passage.piece.text[: part.start + found.start()].rstrip()
        has_no_lead_in = not above or above.endswith("```")
        if has_no_lead_in and any(_repeats(example, each, asked) for each in seen):
            if (before := text[start : found.start()]).strip():
                yield part._replace(piece=Piece(before, opener), start=part.start + start)
            start, opener = found.end(), ""
        else:
            seen.append(example)
    if not start:
        yield part
    elif text[start:].strip():
        yield part._replace(piece=Piece(text[start:], "", closer), start=part.start + start)


def _repeats(example: _Example, first: _Example, asked: set[str]) -> bool:
    shared = len(example.terms & first.terms)
    is_alike = shared >= _ALIKE * max(len(example.terms), len(first.terms))
    has_more_asked = not asked.isdisjoint(example.terms - first.terms)
    is_pair = {example.dialect, first.dialect} in _PAIRS and example.label == first.label
    return is_pair and is_alike and not has_more_asked
