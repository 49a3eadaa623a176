"""Part of stage four: a question that asks for all the values of something gets their whole list.

Ranking cannot tell one row of such a list from another, so it would show a few by chance.
"""

import re
from collections.abc import Iterator, Sequence
from math import inf
from operator import attrgetter

from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt, unique, whole
from bonsai.library.retrieval.stages.features import WEIGHTS
from bonsai.library.retrieval.stages.ordering import within
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.units import SENTENCE_BREAK, ends_in_colon
from bonsai.text.terms import terms

_ROW = r"^(?:\| (?!---)|[-*+] +(?:\*\*|(?:An? |The )?`))"
"""A table's row, or a list's item that starts with a name, in code or in bold."""
_ROW_NAME = r"(?m)^[-*+| ]++`([\w-]++)"
_FEWEST_ROWS = 3
_LONGEST_LIST = 1100
"""In tokens. A longer one is shown from its start."""
_LONGEST_LEAD_IN = 200
_FOR_EACH_STEP, _GAP = 0.3, 4
"""What a list loses for each passage between it and a hit, and how far below the best it may be."""
_BY_ITS_HEADING = 4
"""What a list gains if its heading says the same as the question."""
_MOST_HITS = 20
_WHOLE_QUESTION = 0.9


def with_whole_list(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    best = shown[0].hit
    found: list[Hit] = []
    if question.listed:
        called = [each for each in _lists(hits) if _is_asked_for(each, question)]
        first = max(called, key=lambda each: _score(each, hits), default=[])
        # The list is often in a chapter that lacks the qualified name of its function.
        least = best.score - _GAP - WEIGHTS.qualified * best.features.qualified
        if first and _score(first, hits) >= least:
            # A section may divide its list into several.
            section = first[0].candidate.section
            found = [hit for each in called if each[0].candidate.section == section for hit in each]
    if not found and _headings_say_it_all(best):
        own = [hit for hit in hits if hit.candidate.section == best.candidate.section]
        found = [hit for each in _lists(own) if "\n| " in _text(each) for hit in each]
    return unique([shown[0], *within([*map(whole, found)], _LONGEST_LIST), *shown[1:]])


def _headings_say_it_all(hit: Hit) -> bool:
    """Then no row of a table under them is better than another."""
    in_headings = all(heading or context for _, _, heading, context in hit.mentions)
    return in_headings and hit.features.coverage > _WHOLE_QUESTION


def _lists(hits: Sequence[Hit]) -> Iterator[list[Hit]]:
    """The passages of each list or table, from the sentence that introduces it."""
    runs: list[list[Hit]] = []
    for hit in sorted(hits, key=attrgetter("candidate.id")):
        if not (runs and _goes_on(runs[-1][-1].candidate, hit.candidate)):
            runs.append([])
        runs[-1].append(hit)
    for run in runs:
        if len(re.findall(_ROW, _text(run), re.M)) >= _FEWEST_ROWS and not run[0].features.noise:
            yield run


def _goes_on(before: Candidate, one: Candidate) -> bool:
    """Whether a passage starts with more of a list. An item may be a section of its own."""
    if (before.page, before.number + 1) != (one.page, one.number):
        return False
    text = one.passage.piece.text
    if text[:1] != " " and not re.match(_ROW, text):
        return False
    above = before.passage.piece.text
    is_open = ends_in_colon(above) or re.search(_ROW, above, re.M)
    return before.section == one.section or (text[0] != "|" and bool(is_open))


def _text(run: list[Hit]) -> str:
    return "".join(hit.candidate.passage.piece.text for hit in run)


def _is_asked_for(run: list[Hit], question: Question) -> bool:
    """Whether its heading, its header or the sentence before it has the question's word for it.

    A question that names one of the rows is about that row alone, unless the heading names it too.
    """
    text = _text(run)
    before, row = re.split(f"(?m)(?={_ROW})", text, maxsplit=1)
    header = row.partition("\n")[0] if row[0] == "|" else ""
    titles = f"{run[0].candidate.fields.heading}{terms(header)} "
    lead_in = re.split(SENTENCE_BREAK, before.rstrip(". \n")[-_LONGEST_LEAD_IN:])[-1]
    named = set(re.findall(_ROW_NAME, text)).intersection(question.text.split())
    if any(f"{terms(name)} " not in titles for name in named):
        return False
    return f"{terms(question.listed)} " in titles or question.listed in lead_in.lower()


def _score(run: list[Hit], hits: Sequence[Hit]) -> float:
    """That of the best passage in it or near it, and more if its heading is like the question."""
    first, last = run[0].candidate, run[-1].candidate
    near = (
        hit.score - _FOR_EACH_STEP * max(first.number - one.number, one.number - last.number, 0)
        for hit in hits[:_MOST_HITS]
        if _is_beside(one := hit.candidate, first)
    )
    return max(near, default=-inf) + _BY_ITS_HEADING * run[0].features.entry


def _is_beside(one: Candidate, other: Candidate) -> bool:
    """Whether they are of one section, or one's section holds the other's."""
    shorter, longer = sorted([one.passage.path, other.passage.path], key=len)
    return one.page == other.page and shorter in (longer, longer[:-1])
