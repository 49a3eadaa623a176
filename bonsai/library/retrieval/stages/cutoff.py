"""Stage four: which of the ranked passages are worth their tokens."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse
from math import exp
from typing import NamedTuple

from bonsai.library.retrieval.confidence.strength import Confidence
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages import asked_for, completing
from bonsai.library.retrieval.stages.dialects import in_one_dialect
from bonsai.library.retrieval.stages.excerpts import Excerpt, hits_of, unique
from bonsai.library.retrieval.stages.ordering import (
    HEADING_TOKENS,
    LONG_ANSWER,
    SHORT_ANSWER,
    by_worth,
    within,
)
from bonsai.library.retrieval.stages.overloads import without_overloads
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.whole_lists import with_whole_list
from bonsai.markdown.units import is_lead_in, is_menu
from bonsai.text.tokens import estimate

GAP, BRIEF_GAP = 7.0, 4.5
"""How far below the best score a passage may be and still be shown, with a budget and without."""
SETTLED_GAP = 3.0
"""The same for other sections, once the best is the entry for the very name that was asked."""
SURE, SURE_BY_WORDS = 0.81, 0.74
"""With no budget, the answer is the short one if that is at least this likely to do.

Words alone leave more doubt, and the usual answer should be short without a ranker too.
"""
_LEAST_CHANCE = 0.00008
"""Of answering, for each token, which the rest of a long answer must have."""
_BEGUN = 0.5
"""How much less likely a passage is to be needed once another of its section is shown."""
_GUESS = 0.3
"""With less coverage than this, the best passage is a guess, and more would be worse ones."""
_SHORT_TEXT = 200
_WHOLE_MANUAL, _MANY_TIMES = 200, 4
"""Such a page has more passages than this, and this many times those of a page that it repeats."""
_OUTLINE_ITEM = r"(?m)^ +[-*] [^\n{:]{1,60}(?<!\.)$"
_SHORTEST_OUTLINE = 5
"""In lines."""


class Kept(NamedTuple):
    parts: list[Excerpt]
    """To be shown, in this order."""
    further: list[Hit]
    """Others that are relevant, but worth no more than a pointer."""

    @property
    def hits(self) -> list[Hit]:
        return hits_of(self.parts)


def cut_off(question: Question, hits: Sequence[Hit], confidence: Confidence, brief: bool) -> Kept:
    """`brief` stops once the question is likely to be answered, though more would fit."""
    relevant = [] if confidence.match == "none" else list(_distinct(_relevant(hits)))
    if not relevant:
        return Kept([], [])
    # A table of contents has many of a question's words, and answers only one that wants a list.
    leading = (
        relevant if question.listed or question.is_name else filterfalse(_is_outline, relevant)
    )
    best = next(iter(leading), relevant[0])
    telling = [best, *(hit for hit in relevant if hit is not best and not _only_announces(hit))]
    ordered = by_worth(telling, "changes" in question.kinds)
    shown = ordered
    product = confidence.product
    if brief and product and product.is_certain and not product.is_in_passing:
        shown = ordered[:1]  # The rest would be more of another product's manual.
    elif brief:
        shown = _likely_enough(ordered)
    if not product or product.is_in_passing:
        shown = _completed(question, shown, hits, brief and confidence.match == "strong")
    if question.is_prompt:
        shown = completing.with_rest_of_prompt(question, shown, hits)
    if question.wants_code:
        example = completing.example(question, shown, hits)
        example = example or completing.example(question, ordered, [])
        shown = unique([example, *shown]) if example else shown
    shown = in_one_dialect(question, without_overloads(question, shown, hits))
    others = {hit.candidate.id: hit for hit in chain((part.hit for part in ordered), relevant)}
    for part in shown:
        others.pop(part.candidate.id, None)
    return Kept(sorted(shown, key=lambda part: _is_flawed(part.hit)), [*others.values()])


def _completed(
    question: Question, shown: list[Excerpt], hits: Sequence[Hit], needs_example: bool
) -> list[Excerpt]:
    """With what the best passage lacks, and with each thing that the question names."""
    options = asked_for.options(question, shown[0].hit, hits)
    if question.is_name:
        shown = completing.with_prose(shown, hits)
    shown = completing.with_synopsis(shown, hits)
    shown = completing.with_own_entry(question, shown, hits)
    shown = completing.with_explanations(question, shown, hits)
    shown = asked_for.with_entries(question, shown, hits)
    shown = asked_for.with_options(question, shown, options)
    shown = asked_for.with_definition(question, shown, hits)
    shown = completing.with_keywords(question, shown, hits)
    shown = with_whole_list(question, shown, hits)
    is_about_options = options and question.names
    if needs_example and not is_about_options:
        shown = completing.with_example(question, shown, hits)
    return shown


def _is_flawed(hit: Hit) -> bool:
    return bool(hit.candidate.entry and hit.candidate.entry.flaw)


def _only_announces(hit: Hit) -> bool:
    """Whether it is just a heading, a line that introduces what follows, or a table of contents."""
    text = hit.candidate.passage.piece.text.strip()
    if hit.features.stub and not hit.features.entry and is_menu(text):
        return True
    is_title = text.startswith("#") or hit.candidate.fields.heading == " see also "
    return _is_outline(hit) or is_lead_in(text) or (is_title and "\n" not in text)


def _is_outline(hit: Hit) -> bool:
    piece = hit.candidate.passage.piece
    lines = piece.text.strip().count("\n") + 1
    if lines < _SHORTEST_OUTLINE or "  - " not in piece.text or piece.has_code:
        return False
    return 2 * len(re.findall(_OUTLINE_ITEM, piece.text)) > lines


def _relevant(hits: Sequence[Hit]) -> Iterator[Hit]:
    # What is known to be wrong must not crowd out current text.
    best = next((hit for hit in hits if not _is_flawed(hit)), hits[0])
    if best.score < hits[0].score - 2 * GAP:
        best = hits[0]
    is_settled = best.features.qualified and best.features.coverage > 0.9
    elsewhere = SETTLED_GAP if is_settled else GAP
    for hit in hits:
        # A note may correct the manual, so the manual's entry does not settle what it says.
        is_note = hit.candidate.address is None
        allowed = GAP if is_note or hit.candidate.section == best.candidate.section else elsewhere
        if hit.score >= best.score - allowed and (hit.features.coverage or hit.similarity):
            yield hit


def _distinct(hits: Iterator[Hit]) -> Iterator[Hit]:
    """Of each text, the best copy that is current. A short one means less without its heading."""
    copies: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        words = hit.candidate.passage.piece.text.strip()
        text = hit.candidate.fields.heading * (len(words) < _SHORT_TEXT), words
        first = copies.setdefault(text, hit)
        if _is_flawed(first) > _is_flawed(hit):
            copies[text] = hit
        elif _is_flawed(first) == _is_flawed(hit) and _is_whole_manual(first, hit):
            copies[text] = hit._replace(score=first.score)
    return iter(copies.values())


def _is_whole_manual(hit: Hit, copy: Hit) -> bool:
    """Whether it is from a page such as `all.html`, which repeats every other page."""
    return hit.candidate.in_page > max(_WHOLE_MANUAL, _MANY_TIMES * copy.candidate.in_page)


def _likely_enough(parts: list[Excerpt]) -> list[Excerpt]:
    """A score is the logarithm of a text's odds of being the answer, less some constant."""
    best = next((part for part in parts if not _is_flawed(part.hit)), parts[0])
    near = [part for part in parts if part.hit.score >= best.hit.score - BRIEF_GAP]
    odds = [exp(part.score - parts[0].score) for part in parts]
    short = within(near, SHORT_ANSWER)
    begun = {part.candidate.section for part in short}
    rest = zip(parts[len(short) :], odds[len(short) :], strict=True)
    missed = sum(each * (_BEGUN if part.candidate.section in begun else 1) for part, each in rest)
    sure = SURE_BY_WORDS if best.hit.similarity is None else SURE
    is_enough = missed <= (1 - sure) * sum(odds) or best.hit.features.coverage < _GUESS
    if is_enough:
        return unique([*short, best])
    least = _LEAST_CHANCE * sum(odds)
    likely = (part for part in near[len(short) :] if _odds_for_a_token(part, parts[0]) >= least)
    further = (part for part in likely if not part.piece.is_cut_code)
    return unique([*within([*short, *further], LONG_ANSWER), best])


def _odds_for_a_token(part: Excerpt, best: Excerpt) -> float:
    return exp(part.score - best.score) / (estimate(part.piece.text) + HEADING_TOKENS)
