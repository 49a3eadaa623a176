"""Part of stage four: what must go with the best passage for it to be enough to code from."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain, islice

from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.stages.excerpts import Excerpt, unique, whole
from bonsai.library.retrieval.stages.ordering import LONG_ANSWER, SHORT_ANSWER, within
from bonsai.library.retrieval.stages.overloads import is_long_signature
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.subjects import is_synopsis, refers_to
from bonsai.markdown.records import split_code, split_signature

_EXAMPLE_COVERAGE, _MORE_COVERAGE = 0.8, 0.1
_LEADING = 3
"""Code in one of this many first passages is likely to be on the subject."""
_SHORT_ENTRY = 3
"""In passages."""
_MOST_EXAMPLES = 8
"""So many of the nearest are searched for one that uses the name that was asked."""
_PARTS_OF_A_PROMPT = 3


def with_own_entry(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """After a part of an API entry comes its start, or for a name all of a short entry."""
    best = shown[0].candidate
    heading = best.passage.heading
    is_headed_by_name = question.is_name and not set(question.names).isdisjoint(heading.split())
    if best.kind != "api" and not (is_headed_by_name or split_signature(heading)[1]):
        return shown
    is_whole = question.is_name and best.in_section <= _SHORT_ENTRY
    own = [hit for hit in hits if hit.candidate.section == best.section]
    start = [hit for hit in own if is_whole or hit.candidate.passage.opens]
    if not any(hit.candidate.fields.body.strip() for hit in start):
        # Overloads can fill a passage, and say nothing of what the symbol does.
        explained = (hit for hit in own if hit.candidate.fields.body.strip())
        start += nsmallest(1, explained, key=lambda hit: hit.candidate.number)
    if not question.is_name:
        # A module has no signature, and the start of its text may be about something else.
        has_signature = best.kind != "api" or any(map(_opens_with_code, own))
        start = [hit for hit in start if has_signature and not is_long_signature(hit.candidate)]
    return unique([shown[0], *map(whole, start), *shown])


def _opens_with_code(hit: Hit) -> bool:
    return hit.candidate.passage.opens and hit.candidate.passage.piece.text.lstrip()[:3] == "```"


def with_synopsis(shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """Keywords that start with the name of a command get its grammar, though that is long."""
    best = shown[0]
    if best.hit.features.titled < 1:
        return shown
    own = (hit for hit in hits if hit.candidate.page == best.candidate.page)
    found = (whole(hit) for hit in own if is_synopsis(hit.candidate))
    return unique([best, *islice(found, 1), *shown[1:]])


def with_keywords(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """A name's own entry may say nothing of the keywords beside it, as in `on_commit testing`."""
    if not (question.is_few_keywords and question.names):
        return shown
    least = max(part.hit.features.coverage for part in shown) + _MORE_COVERAGE
    fuller = (hit for hit in hits if hit.features.coverage >= least and not hit.features.noise)
    return unique([*shown, *map(whole, islice(fuller, 1))])


def with_prose(shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """A bare signature is followed by the best passage that has words on the same thing."""
    best = shown[0].hit
    if not best.features.stub:
        return shown
    explaining = (hit for hit in hits if not (hit.features.stub or hit.features.noise))
    found = (whole(hit) for hit in explaining if hit.features.coverage >= best.features.coverage)
    return unique([shown[0], *islice(found, 1), *shown[1:]])


def with_explanations(
    question: Question, shown: list[Excerpt], hits: Sequence[Hit]
) -> list[Excerpt]:
    """A parameter that is asked about may be only in a signature, and explained elsewhere."""
    page = shown[0].candidate.page
    for name in (each.word for each in question.terms if is_identifier(each.word)):
        if name not in split_signature(shown[0].candidate.passage.heading)[1]:
            continue
        if not any(name in part.piece.text for part in shown):
            near = (whole(hit) for hit in hits if hit.candidate.page == page)
            shown = unique(shown + [part for part in near if name in part.piece.text][:1])
    return shown


def with_example(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """A long answer gives up its last passages for one. A short one grows only for its first."""
    found = example(question, shown, hits)
    if found is None or found in shown:
        return shown
    if within(shown, SHORT_ANSWER) != shown:
        return within(unique([shown[0], found, *shown[1:]]), LONG_ANSWER)
    longer = unique([*shown, found])
    return longer if _is_needed(found, shown) or within(longer, SHORT_ANSWER) == longer else shown


def _is_needed(example: Excerpt, shown: list[Excerpt]) -> bool:
    best, other = shown[0].candidate, example.candidate
    with_code = {part.candidate.section for part in shown if part.piece.has_code}
    step = other.number - best.number if other.section == best.section else None
    # Text that follows an example is mostly about it.
    is_beside = step == -1 or (step == 1 and best.section not in with_code)
    return is_beside or refers_to(best, other) or (not with_code and other.page == best.page)


def example(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> Excerpt | None:
    """The passage with code that is nearest to the best one, or failing that on its subject."""
    best = shown[0].hit
    least = _EXAMPLE_COVERAGE * best.features.coverage
    everything = chain(shown, map(whole, hits))
    in_page = [part for part in everything if part.candidate.page == best.candidate.page]
    in_section = sorted(
        (part for part in in_page if part.candidate.section == best.candidate.section),
        key=lambda part: abs(part.candidate.number - best.candidate.number),
    )
    titled = (part for part in in_page if " exampl " in part.candidate.fields.heading)
    others = [hit for hit in hits if hit.features.coverage >= least > 0 and not hit.features.noise]
    referred = sorted(
        (whole(hit) for hit in others if refers_to(best.candidate, hit.candidate)),
        key=lambda part: part.candidate.number,
    )
    nearest_first = chain(in_section, referred, shown[:_LEADING], titled, shown, map(whole, others))
    examples = [*islice(filter(_has_example, nearest_first), _MOST_EXAMPLES)]
    calls = (part for part in examples if _uses(part, question.names))
    return next(chain(calls, examples), None)


def _uses(part: Excerpt, names: list[str]) -> bool:
    """Code that lacks the name may show how things are done without it."""
    return bool(names) and any(map(split_code(part.piece)[1].__contains__, names))


def _has_example(part: Excerpt) -> bool:
    """An entry on an API page opens with a code block too, but that is its signature."""
    if part.candidate.kind == "api" and part.opens_section:
        return part.piece.text.count("```") > 2
    return part.piece.has_code


def with_rest_of_prompt(
    question: Question, shown: list[Excerpt], hits: Sequence[Hit]
) -> list[Excerpt]:
    """After the best, the passages that meet the most of what those before them leave out."""

    def met(hit: Hit) -> set[str]:
        heading, _, _, body, _ = hit.candidate.fields
        return {term for term in left if f" {term} " in heading + body}

    left = {each.term for each in question.terms if each.weight == 1}
    leading = [shown[0].hit]
    for _ in range(_PARTS_OF_A_PROMPT):
        left -= met(leading[-1])
        other = max(hits, key=lambda hit: len(met(hit)))
        if len(met(other)) < 2:
            break
        leading.append(other)
    return unique([*map(whole, leading), *shown])
