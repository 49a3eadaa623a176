"""Part of stage four: what must go with the best passage for it to be enough to code from."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain

from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.stages.ordering import LONG_ANSWER, SHORT_ANSWER, unique, within
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import split_signature

_EXAMPLE_COVERAGE = 0.8
_LEADING = 3
"""Code in one of this many first passages is likely to be on the subject."""
_SHORT_ENTRY = 3
"""In passages."""
_PARTS_OF_A_PROMPT = 3


def with_own_entry(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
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
    return unique([shown[0], *start, *shown])


def with_explanations(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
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


def with_example(shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
    """A long answer gives up its last passages for one. A short one grows only for its first."""
    found = example(shown, hits)
    if found is None or found in shown:
        return shown
    if within(shown, SHORT_ANSWER) != shown:
        return within([shown[0], found, *shown[1:]], LONG_ANSWER)
    longer = [*shown, found]
    has_code = any(hit.candidate.passage.piece.has_code for hit in shown)
    is_needed = not has_code and found.candidate.page == shown[0].candidate.page
    return longer if is_needed or within(longer, SHORT_ANSWER) == longer else shown


def example(shown: list[Hit], hits: Sequence[Hit]) -> Hit | None:
    """The passage with code that is nearest to the best one, or failing that on its subject."""
    best = shown[0]
    least = _EXAMPLE_COVERAGE * best.features.coverage
    in_page = [hit for hit in chain(shown, hits) if hit.candidate.page == best.candidate.page]
    in_section = (hit for hit in in_page if hit.candidate.section == best.candidate.section)
    titled = (hit for hit in in_page if " exampl " in hit.candidate.fields.heading)
    others = (hit for hit in hits if hit.features.coverage >= least > 0 and not hit.features.noise)
    nearest_first = chain(in_section, shown[:_LEADING], titled, shown, others)
    with_code = (hit for hit in nearest_first if hit.candidate.passage.piece.has_code)
    return next((hit for hit in with_code if not _is_only_signature(hit)), None)


def _is_only_signature(hit: Hit) -> bool:
    """An entry on an API page opens with its signature, in a code block."""
    passage = hit.candidate.passage
    return hit.candidate.kind == "api" and passage.opens and passage.piece.text.count("```") <= 2


def with_other_parts(question: Question, shown: list[Hit], hits: Sequence[Hit]) -> list[Hit]:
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
    return unique([*leading, *shown])
