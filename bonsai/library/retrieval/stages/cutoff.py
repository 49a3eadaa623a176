"""Stage four: which of the ranked passages are worth their tokens."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import chain, filterfalse
from math import exp
from typing import NamedTuple

from bonsai.library.retrieval.confidence.strength import Confidence
from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.stages.ordering import HEADING_TOKENS, by_worth
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import is_lead_in, split_signature
from bonsai.text.terms import is_dotted
from bonsai.text.tokens import estimate

GAP, BRIEF_GAP = 7.0, 4.5
"""How far below the best score a passage may be and still be shown, with a budget and without."""
SETTLED_GAP = 3.0
"""The same for other sections, once the best is the entry for the very name that was asked."""
SHORT_ANSWER, LONG_ANSWER = 450, 1080
"""Tokens. With no budget, the answer is the short one if that is as likely as `SURE` to do."""
SURE = 0.8
_BEGUN = 0.5
"""How much less likely a passage is to be needed once another of its section is shown."""
_GUESS = 0.3
"""With less coverage than this, the best passage is a guess, and more would be worse ones."""
_EXAMPLE_COVERAGE = 0.8
_SHORT_ENTRY = 3
"""In passages."""
_SHORT_TEXT = 200
_PARTS_OF_A_PROMPT = 3


class Kept(NamedTuple):
    hits: list[Hit]
    """To be shown, in this order."""
    further: list[Hit]
    """Others that are relevant, but worth no more than a pointer."""


def cut_off(question: Question, hits: Sequence[Hit], confidence: Confidence, brief: bool) -> Kept:
    """`brief` stops once the question is likely to be answered, though more would fit."""
    relevant = [] if confidence.match == "none" else list(_distinct(_relevant(question, hits)))
    if not relevant:
        return Kept([], [])
    relevant = by_worth(relevant)
    shown = [relevant[0], *filterfalse(_only_announces, relevant[1:])]
    if brief and confidence.product and confidence.product.is_certain:
        shown = relevant[:1]  # The rest would be more of another product's manual.
    elif brief:
        shown = _likely_enough(shown)
    if not confidence.product:
        shown = _with_explanations(question, _with_own_entry(question, shown, hits), hits)
    if brief and confidence.match == "strong":
        shown = _with_example(shown, hits)
    if question.is_prompt:
        shown = _with_other_parts(question, shown, hits)
    if question.wants_code and (example := _example(shown, hits) or _example(relevant, [])):
        shown = _unique([example, *shown])
    kept = {hit.candidate.id for hit in shown}
    further = [hit for hit in relevant if hit.candidate.id not in kept]
    return Kept(sorted(shown, key=_is_flawed), further)


def _is_flawed(hit: Hit) -> bool:
    return bool(hit.candidate.entry and hit.candidate.entry.flaw)


def _only_announces(hit: Hit) -> bool:
    """Whether it is just a heading, or a line that introduces the entries which follow it."""
    text = hit.candidate.passage.piece.text.strip()
    return is_lead_in(text) or (text.startswith("#") and "\n" not in text)


def _relevant(question: Question, hits: Sequence[Hit]) -> Iterator[Hit]:
    # What is known to be wrong must not crowd out current text.
    best = next((hit for hit in hits if not _is_flawed(hit)), hits[0])
    if best.score < hits[0].score - 2 * GAP:
        best = hits[0]
    elsewhere = SETTLED_GAP if _settles(best, question) else GAP
    for hit in hits:
        # A note may correct the manual, so the manual's entry does not settle what it says.
        is_note = hit.candidate.address is None
        allowed = GAP if is_note or hit.candidate.section == best.candidate.section else elsewhere
        if hit.score >= best.score - allowed and (hit.features.coverage or hit.similarity):
            yield hit


def _settles(best: Hit, question: Question) -> bool:
    dotted = (each.term for each in question.terms if is_dotted(each.term))
    heading = best.candidate.fields.heading
    return best.features.coverage > 0.9 and any(f" {term} " in heading for term in dotted)


def _distinct(hits: Iterator[Hit]) -> Iterator[Hit]:
    """Of each text, the best copy that is current. A short one means less without its heading."""
    copies: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        words = hit.candidate.passage.piece.text.strip()
        text = hit.candidate.fields.heading * (len(words) < _SHORT_TEXT), words
        if text not in copies or _is_flawed(copies[text]) > _is_flawed(hit):
            copies[text] = hit
    return iter(copies.values())


def _likely_enough(hits: list[Hit]) -> list[Hit]:
    """A score is the logarithm of a passage's odds of being the answer, less some constant."""
    best = next((hit for hit in hits if not _is_flawed(hit)), hits[0])
    near = [hit for hit in hits if hit.score >= best.score - BRIEF_GAP]
    odds = [exp(hit.score - hits[0].score) for hit in hits]
    short = _within(near, SHORT_ANSWER)
    begun = {hit.candidate.section for hit in short}
    rest = zip(hits[len(short) :], odds[len(short) :], strict=True)
    missed = sum(each * (_BEGUN if hit.candidate.section in begun else 1) for hit, each in rest)
    is_enough = missed <= (1 - SURE) * sum(odds) or best.features.coverage < _GUESS
    return _unique([*(short if is_enough else _within(near, LONG_ANSWER)), best])


def _within(hits: list[Hit], tokens: int) -> list[Hit]:
    """The first hits, as many as take about this many tokens, and at least one."""
    sections = set()
    for count, hit in enumerate(hits):
        tokens -= estimate(hit.candidate.passage.piece.text)
        tokens -= HEADING_TOKENS * (hit.candidate.section not in sections)
        sections.add(hit.candidate.section)
        if tokens < 0:
            return hits[: max(count, 1)]
    return hits


def _with_own_entry(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
    """After a part of an API entry comes its start, or for a name all of a short entry."""
    best = shown[0].candidate
    if best.kind != "api" and not any(split_signature(t)[1] for t in best.passage.path[-1:]):
        return shown
    is_whole = question.is_name and best.in_section <= _SHORT_ENTRY
    own = [hit for hit in hits if hit.candidate.section == best.section]
    start = [hit for hit in own if is_whole or hit.candidate.passage.opens]
    if not best.fields.body.strip():
        # Overloads can fill a passage, and say nothing of what the symbol does.
        explained = (hit for hit in own if hit.candidate.fields.body.strip())
        start += nsmallest(1, explained, key=lambda hit: hit.candidate.number)
    return _unique([shown[0], *start, *shown])


def _with_explanations(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
    """A parameter that is asked about may be only in a signature, and explained elsewhere."""
    page = shown[0].candidate.page
    for name in (each.word for each in question.terms if is_identifier(each.word)):
        titles = shown[0].candidate.passage.path[-1:]
        if not any(name in split_signature(title)[1] for title in titles):
            continue
        if not any(name in hit.candidate.passage.piece.text for hit in shown):
            near = (hit for hit in hits if hit.candidate.page == page)
            shown = shown + [hit for hit in near if name in hit.candidate.passage.piece.text][:1]
    return shown


def _unique(hits: list[Hit]) -> list[Hit]:
    return list({hit.candidate.id: hit for hit in hits}.values())


def _with_example(shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
    """A short answer gets one if there is room. A long one gives up its last passages for it."""
    example = _example(shown, hits)
    if example is None or example in shown:
        return shown
    if _within(shown, SHORT_ANSWER) != shown:
        return _within([shown[0], example, *shown[1:]], LONG_ANSWER)
    longer = [*shown, example]
    return longer if _within(longer, SHORT_ANSWER) == longer else shown


def _example(shown: list[Hit], hits: Sequence[Hit]) -> Hit | None:
    """The best passage with code among those shown, in the best section, or on the subject."""
    least = _EXAMPLE_COVERAGE * shown[0].features.coverage
    own = (hit for hit in hits if hit.candidate.section == shown[0].candidate.section)
    others = (hit for hit in hits if hit.features.coverage >= least > 0 and not hit.features.noise)
    with_code = (hit for hit in chain(shown, own, others) if hit.candidate.passage.piece.has_code)
    return next((hit for hit in with_code if not _is_only_signature(hit)), None)


def _is_only_signature(hit: Hit) -> bool:
    """An entry on an API page opens with its signature, in a code block."""
    passage = hit.candidate.passage
    return hit.candidate.kind == "api" and passage.opens and passage.piece.text.count("```") <= 2


def _with_other_parts(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
    """After the best, the passages that meet the most of what those before them leave out."""

    def met(hit: Hit) -> set[str]:
        heading, _, _, body, _ = hit.candidate.fields
        return {term for term in left if f" {term} " in heading + body}

    left = {each.term for each in question.terms if each.weight == 1}
    leading = shown[:1]
    for _ in range(_PARTS_OF_A_PROMPT):
        left -= met(leading[-1])
        other = max(hits, key=lambda hit: len(met(hit)))
        if len(met(other)) < 2:
            break
        leading.append(other)
    return _unique([*leading, *shown])
