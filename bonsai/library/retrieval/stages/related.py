"""The end of stage three: what the best passages say about the others."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf, log

from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.nearby import (
    around,
    entries_named,
    following,
    of_section,
    page_start,
    surrounding,
    synopsis,
    with_words,
)
from bonsai.library.retrieval.stages.ranking import Hit, best_first
from bonsai.library.retrieval.stages.subjects import named_entry, names_page, refers_to
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.markdown.records import split_signature
from bonsai.markdown.units import ends_in_colon

_BESIDE_THE_BEST, _FOR_EACH_STEP = 2, 0.5
"""How far below the best passage another of its section may score."""
_LONG_SECTION, _IN_A_LONG_SECTION = 6, 1
"""Past this many passages a section is often a list of unrelated things, so they count less."""
_IN_RESERVE = 20
"""So far below the best, a passage is shown only if it completes the answer."""
_NEEDED = 1
"""How far below the best passage its page's synopsis, or a side of a comparison, may score."""
_MOST_SIDES = 4
_OF_A_COMMAND = 40
"""How many passages of a command's page are read for the options that a question names."""
_OWN_ENTRY = 0.6
"""With more of the feature `entry` than this, a passage starts the entry for what was asked."""
_MOST_READ, _NAMED_GAIN = 5, 0.8
"""How many of the best passages are read for names, and what an entry gains by being named."""
_REFERRED_COVERAGE = 0.5
"""How much of the question a section must have to gain from being referred to."""
_NAME_IN_CODE = r"`(?:[\w$]*+\.)*+([A-Za-z_]\w{3,}+)[`(]"


def with_references(hits: list[Hit]) -> list[Hit]:
    """A passage that is near the answer often names the entry that has it."""
    naming: dict[str, set[object]] = {}
    for hit in hits[:_MOST_READ]:
        for name in re.findall(_NAME_IN_CODE, hit.candidate.passage.piece.text):
            naming.setdefault(name, set()).add(hit.candidate.section)

    def raised(hit: Hit) -> Hit:
        name = own_name(hit.candidate)
        is_named = name in naming and naming[name] != {hit.candidate.section}
        return hit._replace(score=hit.score + _NAMED_GAIN) if is_named else hit

    return best_first([*map(raised, hits)]) if naming else hits


def with_referred(question: Question, hits: list[Hit]) -> list[Hit]:
    """An entry of a few lines may only say where the details are. Then those are likely too."""
    best = hits[0]
    passage = best.candidate.passage
    is_brief = best.candidate.in_section == 1 and not passage.piece.has_code
    if not (is_brief and passage.references and " " in question.text):
        return hits
    covering = (hit for hit in hits[1:] if hit.features.coverage >= _REFERRED_COVERAGE)
    first = next((hit for hit in covering if refers_to(best.candidate, hit.candidate)), None)
    return _with_section_raised(hits, first, best.score - _NEEDED) if first else hits


def with_call(question: Question, hits: list[Hit]) -> list[Hit]:
    """In `iterator chunk_size`, the plain word is a name too, if its entry takes that parameter."""
    if not (question.is_few_keywords and question.names):
        return hits
    words = set(question.text.split()).difference(question.names)

    def is_call(hit: Hit) -> bool:
        if hit.features.noise or own_name(hit.candidate) not in words:
            return False
        parameters = split_signature(hit.candidate.passage.heading)[1]
        return set(re.findall(r"\w+", parameters)).issuperset(question.names)

    first = next(filter(is_call, hits), hits[0])
    return hits if first is hits[0] else _with_section_raised(hits, first, hits[0].score + _NEEDED)


def _with_section_raised(hits: list[Hit], first: Hit, score: float) -> list[Hit]:
    """`first` gets at least this score, and the rest of its section gains as much as it does."""
    gain = max(score - first.score, 0)

    def raised(hit: Hit) -> Hit:
        is_own = hit.candidate.section == first.candidate.section
        return hit._replace(score=hit.score + gain) if is_own else hit

    return best_first([*map(raised, hits)])


def with_context(question: Question, hits: list[Hit], indexes: Sequence[PassageIndex]) -> list[Hit]:
    """What stands beside the best passage is likely too, though it may share no word."""
    best = hits[0]
    found = {hit.candidate.id: hit for hit in hits}
    for each, loss in _context(question, hits, indexes):
        hit = found.get(each.id) or best._replace(candidate=each, score=-inf, block_similarities=())
        found[each.id] = hit._replace(score=max(hit.score, best.score - loss))
    if question.listed:
        # These are read only for their lists, and must not pass for relevant.
        unranked = Hit(best.candidate, -inf, best.features._replace(coverage=0), ())
        for one in {hit.candidate.section: hit.candidate for hit in hits[:_MOST_READ]}.values():
            for each in surrounding(indexes, one):
                found.setdefault(each.id, unranked._replace(candidate=each))
    return best_first([*found.values()])


def _context(
    question: Question, hits: list[Hit], indexes: Sequence[PassageIndex]
) -> Iterator[tuple[Candidate, float]]:
    """Each such passage, and how far below the best it may score."""
    best = hits[0].candidate
    ranked = [hit.candidate for hit in hits if hit.candidate.section == best.section]
    loss = _BESIDE_THE_BEST + _IN_A_LONG_SECTION * log(max(best.in_section / _LONG_SECTION, 1))
    for each in (*ranked, *around(indexes, best, {each.number for each in ranked})):
        yield each, loss + _FOR_EACH_STEP * abs(each.number - best.number)
    has_table = any("\n| " in each.passage.piece.text for each in ranked)
    if question.names or best.kind == "api" or has_table:
        yield from ((each, _IN_RESERVE) for each in of_section(indexes, best))
    is_own_entry = question.is_name and hits[0].features.entry > _OWN_ENTRY
    if (is_own_entry or ends_in_colon(best.passage.piece.text)) and best.kind != "api":
        for each in following(indexes, best):
            yield each, _FOR_EACH_STEP * (each.number - best.number)
    if question.is_name and (owner := named_entry(question, hits)):
        under = with_words(indexes, owner, own_name(owner))
        yield from ((each, _IN_RESERVE) for each in under if each.is_member_of(owner))
    # Things that are compared are mostly documented side by side.
    sides = (hit.candidate for hit in hits if own_name(hit.candidate) in question.compared)
    for side in islice(sides, 1) if question.compared else ():
        for name in question.compared[:_MOST_SIDES]:
            yield from ((each, _NEEDED) for each in entries_named(indexes, side, name)[:1])
    # A question that is the very title of a page asks what the start of that page says.
    for hit in islice((hit for hit in hits[:_MOST_READ] if hit.features.titled > 1), 1):
        for each in page_start(indexes, hit.candidate):
            yield each, _FOR_EACH_STEP * each.number
    if names_page(question, best) and (grammar := synopsis(indexes, best)):
        yield grammar[0], _NEEDED
        for each in page_start(indexes, best, _OF_A_COMMAND) if question.is_short else ():
            yield each, _IN_RESERVE
