"""The order of passages. `rank` is the one seam: every question goes through it.

A score is a weighted sum of signs, each from 0 to 1. One point more makes a passage about three
times as likely to be the answer.
"""

from collections.abc import Sequence
from math import log
from operator import mul
from typing import NamedTuple

from bonsai.library.retrieval.question import Want
from bonsai.markdown.terms import STOP
from bonsai.store.passages import Candidate, Corpus, Fields

K1, B = 1.0, 0.6
HEADING = 3
"""In BM25, a term in the heading counts as this many in the text."""
SYNONYM = 0.75
PRIOR = 100
"""Unseen passages that rarity assumes, since in a small cache every word looks common."""


class Signs(NamedTuple):
    bm25: float
    """As a share of the best candidate's."""
    neighbour: float
    """The same, for the better of the passages before and after it."""
    coverage: float
    """The share of the question, by rarity, that the passage or its headings mention."""
    sentence: float
    """The share that its heading and its best sentence mention."""
    context: float
    """The share that the page's title and address and the headings above mention."""
    definition: float
    """How nearly its heading and the question say the same thing."""
    product: float
    """Whether the question names what the site documents."""
    opening: float


WEIGHTS = Signs(
    bm25=5, neighbour=1, coverage=5, sentence=2, context=2.5, definition=3, product=2.5, opening=0.5
)


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    signs: Signs


Ways = list[tuple[str, float]]
"""The terms that can meet one want, between spaces, and the worth of each. Its own is first."""


def rank(asked: Sequence[Want], candidates: Sequence[Candidate], corpus: Corpus) -> list[Hit]:
    """The candidates that match at all, best first."""
    question = [_ways(want, share, corpus) for want, share in shares(asked, corpus)]
    average = max(corpus.length, 1) / max(corpus.size, 1)
    met = {each.id: _met(question, "".join(each.fields)) for each in candidates}
    bm25 = {each.id: _bm25(met[each.id], each.fields, average) for each in candidates}
    best = max(bm25.values(), default=0)
    own = [ways[0] for ways in question]
    hits = []
    for each in candidates:
        if not (present := met[each.id]):
            continue
        heading, context, product, body = each.fields
        signs = Signs(
            bm25=bm25[each.id] / best,
            neighbour=max(bm25.get(each.id - 1, 0), bm25.get(each.id + 1, 0)) / best,
            coverage=sum(ways[0][1] for ways in present),
            sentence=max(_share(present, heading + sentence) for sentence in body.split(STOP)),
            context=_share(present, context),
            definition=_definition(own, heading),
            product=any(term in product for term, _ in own),
            opening=each.passage.opens,
        )
        hits.append(Hit(each, sum(map(mul, WEIGHTS, signs)), signs))
    return sorted(hits, key=lambda hit: -hit.score)


def shares(asked: Sequence[Want], corpus: Corpus) -> list[tuple[Want, float]]:
    """How much of the question each want is."""
    worths = [_worth(want, corpus) for want in asked]
    return [(want, worth / sum(worths)) for want, worth in zip(asked, worths, strict=True)]


def _worth(want: Want, corpus: Corpus) -> float:
    # Pairs of characters that straddle two words, and inflections that the English stemmer does
    # not know, are often in no passage. That says little about whether the answer is.
    by_chance = not (want.term.isascii() or corpus.frequency[want.term])
    return want.weight * _rarity(want.term, corpus) * (0.25 if by_chance else 1)


def _rarity(term: str, corpus: Corpus) -> float:
    return log((corpus.size + PRIOR) / (corpus.frequency[term] + 0.5))


def _ways(want: Want, share: float, corpus: Corpus) -> Ways:
    """A synonym counts for less than the word, and less again if it is more common."""
    own = _rarity(want.term, corpus)
    others = [
        (f" {other} ", share * SYNONYM * min(_rarity(other, corpus) / own, 1))
        for other in want.synonyms
    ]
    return [(f" {want.term} ", share), *sorted(others, key=lambda way: -way[1])]


def _met(question: list[Ways], text: str) -> list[Ways]:
    """The question, cut down to the terms that `text` has."""
    return [found for ways in question if (found := [way for way in ways if way[0] in text])]


def _share(question: list[Ways], text: str) -> float:
    share = 0.0
    for ways in question:
        for term, worth in ways:
            if term in text:
                share += worth
                break
    return share


def _bm25(question: list[Ways], fields: Fields, average: float) -> float:
    heading, context, product, body = fields
    dilution = 1 - B + B * len(body) / average

    def saturated(term: str) -> float:
        around = term in context or term in product
        count = body.count(term) / dilution + HEADING * (term in heading) + around
        return count / (count + K1)

    return sum(max(worth * saturated(term) for term, worth in ways) for ways in question)


def _definition(own: Ways, heading: str) -> float:
    named = [(term, worth) for term, worth in own if term in heading]
    of_question = sum(worth for _, worth in named)
    if any("_" in term for term, _ in named):
        return of_question  # A heading that names a flag or a qualified name is its entry.
    size = max(heading.count(" ") - 1, 1)
    return of_question * sum(heading.count(term) for term, _ in named) / size
