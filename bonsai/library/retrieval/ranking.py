"""The order of passages. `rank` is the one seam: every question goes through it."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from bonsai.library.retrieval.question import Want
from bonsai.store.passages import Candidate, Corpus, Fields

K1, B = 1.0, 0.6
HEADING = 3
"""A term in the heading counts as this many in the text."""
CONTEXT = 0.2
SYNONYM = 0.6
NEIGHBOUR = 0.2
PRODUCT = 0.3
DEFINITION = 0.4
OPENING = 0.05
PRIOR = 100
"""Unseen passages that rarity assumes, since in a small cache every word looks common."""
LEAST_COVERAGE = 0.3
LEAST_SHARE = 0.5
"""Of the best score. Anything weaker only fills the budget."""


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    coverage: float
    """The share of the question, by weight, that the passage or its headings mention."""


Ways = list[tuple[str, float]]
"""The terms that can meet one want, between spaces, and the worth of each. Its own is first."""


def rank(asked: Sequence[Want], candidates: Sequence[Candidate], corpus: Corpus) -> list[Hit]:
    """The candidates that match at all, best first."""
    weighed = [_ways(want, corpus) for want in asked]
    average = corpus.length / max(corpus.size, 1)
    matches = {each.id: _match(weighed, each.fields, average) for each in candidates}
    hits = []
    for candidate in candidates:
        score, coverage = matches[candidate.id]
        if score:
            beside = max(matches.get(candidate.id + step, (0, 0))[0] for step in (-1, 1))
            score = (score + NEIGHBOUR * min(beside, score * 2)) * _boost(weighed, candidate)
            hits.append(Hit(candidate, score, coverage))
    return sorted(hits, key=lambda hit: -hit.score)


def relevant(hits: Sequence[Hit]) -> list[Hit]:
    """The hits worth reading: none if even the best miss the point, and no text twice."""
    if all(hit.coverage < LEAST_COVERAGE for hit in hits):
        return []
    distinct: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        if hit.score >= LEAST_SHARE * hits[0].score:
            fields = hit.candidate.fields
            distinct.setdefault((fields.heading, hit.candidate.passage.piece.text.strip()), hit)
    return list(distinct.values())


def _ways(want: Want, corpus: Corpus) -> Ways:
    def rarity(term: str) -> float:
        return log((corpus.size + PRIOR) / (corpus.frequency[term] + 0.5))

    own = rarity(want.term)
    others = [(f" {s} ", SYNONYM * min(own, rarity(s))) for s in want.synonyms]
    return [(f" {want.term} ", want.weight * own), *others]


def _match(weighed: list[Ways], fields: Fields, average: float) -> tuple[float, float]:
    """BM25 over the fields together, and the coverage."""
    heading, context, product, body = fields
    context += product
    everything = heading + context + body
    dilution = 1 - B + B * len(body) / average
    score = covered = 0.0
    for ways in weighed:
        best = worth_met = 0.0
        for term, worth in ways:
            if term in everything:
                around = term in context
                count = body.count(term) / dilution + HEADING * (term in heading) + around
                best = max(best, worth * (count * (K1 + 1) / (count + K1) + CONTEXT * around))
                worth_met = max(worth_met, worth)
        score += best
        covered += worth_met
    return score, covered / _total(weighed) if score else 0


def _boost(weighed: list[Ways], candidate: Candidate) -> float:
    """Favour the product that is named, and the section that is about just what is asked."""
    heading, _, product, _ = candidate.fields
    own = [ways[0] for ways in weighed]
    named = [(term, worth) for term, worth in own if term in heading]
    of_heading = sum(heading.count(term) for term, _ in named) / max(heading.count(" ") - 1, 1)
    of_question = sum(worth for _, worth in named) / _total(weighed)
    return (
        (1 + PRODUCT * any(term in product for term, _ in own))
        * (1 + DEFINITION * of_heading * of_question)
        * (1 + OPENING * candidate.passage.opens)
    )


def _total(weighed: list[Ways]) -> float:
    return sum(ways[0][1] for ways in weighed)
