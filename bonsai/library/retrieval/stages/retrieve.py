"""Stage one: the passages of each index that share the most with the question."""

from collections.abc import Iterator, Sequence
from functools import partial
from heapq import nlargest
from itertools import product
from typing import NamedTuple

from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.questions.term_weights import suggested, weighted
from bonsai.store.index.shortlist import Corpus, TermGroup, corpus, shortlist

FOR_EACH_TERM, FOR_FEW_TERMS, MOST_PASSAGES = 13, 40, 100
"""How many passages are ranked. The longer a question, the less sure are its words to lead."""
_LEAST_PASSAGES, _NEAR_BEST = 16, 0.8
"""For a few keywords, a passage after this many must meet this share of what the best one does."""
_LEAST_SUGGESTED = 0.06
"""A suggested term with less weight than this helps to rank, but is not searched for."""
_FOR_A_NAME = 6
"""How many passages a name among keywords adds, or a side of a comparison.

Its own entry seldom has the other words.
"""
MOST_INDEXES = 24
"""Of more than this many, those that have the least of the question are not searched."""

Place = tuple[int, int, int]
"""Which of the indexes, the row of an entry in it, and the number of a passage in that."""


class Retrieved(NamedTuple):
    corpus: Corpus
    """The statistics of all the indexes, as if they were one."""
    places: list[Place]
    """The best of all the indexes."""


def retrieve(indexes: Sequence[PassageIndex], question: Question, brief: bool) -> Retrieved:
    """`brief` says that the caller wants the answer, and not all that is relevant."""
    terms = question.all_terms
    parts = [index.read(partial(corpus, terms=terms, where=index.where)) for index in indexes]
    frequency = {term: sum(part.frequency[term] for part in parts) for term in terms}
    whole = Corpus(sum(part.size for part in parts), sum(part.length for part in parts), frequency)
    groups = list(_term_groups(question, whole))
    likeliest = nlargest(
        MOST_INDEXES, range(len(parts)), key=lambda n: _share_held(groups, parts[n])
    )
    enough = max(FOR_EACH_TERM * len(question.terms), FOR_FEW_TERMS)
    limit = min(enough, MOST_PASSAGES) if brief else MOST_PASSAGES
    scores: dict[Place, float] = {}
    for number in likeliest:
        index, known = indexes[number], parts[number]
        search = partial(shortlist, groups=groups, known=known, where=index.where, limit=limit)
        scores |= {(number, row, place): score for score, row, place in index.read(search)}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    least = _NEAR_BEST * max(scores.values(), default=0) * question.is_short
    best[_LEAST_PASSAGES:] = [place for place in best[_LEAST_PASSAGES:] if scores[place] >= least]
    names = [each.term for each in question.terms if each.word.strip("`()?") in question.compared]
    if question.is_few_keywords:
        names += [each.term for each in question.terms if is_identifier(each.word)][:1]
    for term, number in product(dict.fromkeys(names), likeliest):
        index, known = indexes[number], parts[number]
        alone = [TermGroup([term], 1)]
        search = partial(shortlist, groups=alone, known=known, where=index.where, limit=_FOR_A_NAME)
        best += [(number, row, place) for _, row, place in index.read(search)]
    return Retrieved(whole, best)


def _share_held(groups: list[TermGroup], known: Corpus) -> float:
    """How much of the question an index has. A term counts for more the more often it occurs."""
    counts = (sum(map(known.frequency.__getitem__, each.terms)) for each in groups)
    return sum(each.weight * n / (n + 3) for each, n in zip(groups, counts, strict=True))


def _term_groups(question: Question, known: Corpus) -> Iterator[TermGroup]:
    for term, weight in suggested(question, known).items():
        if weight >= _LEAST_SUGGESTED:
            yield TermGroup([term], weight)
    for weights in weighted(question.terms, known):
        term, *synonyms = weights
        yield TermGroup([term], weights[term])
        if synonyms:
            # They are searched for as one, so each counts as often as it occurs.
            total = sum(known.frequency[other] * weights[other] for other in synonyms)
            yield TermGroup(synonyms, total / sum(known.frequency[s] for s in synonyms), term)
