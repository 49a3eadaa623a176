"""How much of a question each of its terms is. A rare term is more of it than a common one."""

from collections.abc import Sequence
from math import log, sqrt

from bonsai.library.retrieval.questions.question import QueryTerm, Question
from bonsai.store.index.shortlist import Corpus
from bonsai.text.terms import analyse

SYNONYM = 0.85
USUAL_RARITY = 4
PRIOR = 100
"""Unseen passages that rarity assumes, since in a small cache every word looks common."""

Weights = dict[str, float]
"""One query term and then its synonyms, each with the share of the question that it meets."""


def weighted(terms: Sequence[QueryTerm], corpus: Corpus) -> list[Weights]:
    """For each of the terms, its weights. The terms' own add up to 1."""
    worths = [_worth(term, corpus) for term in terms]
    return [
        _with_synonyms(term, worth / sum(worths), corpus)
        for term, worth in zip(terms, worths, strict=True)
    ]


def word_rarities(question: Question, corpus: Corpus) -> tuple[tuple[str, float], ...]:
    """Each word as it was typed, with the rarity of its rarest term, or 0 if none counts."""
    rarities = {each.term: each.weight * _rarity(each.term, corpus) for each in question.terms}
    return tuple(
        (word, max((rarities.get(term, 0.0) for term, _ in analyse(word)), default=0.0))
        for word in question.text.split()
    )


def suggested(question: Question, corpus: Corpus) -> Weights:
    """The glossary's best terms, if some passage has them, weighted by their rarity."""
    return {
        term: weight * _rarity(term, corpus) / USUAL_RARITY
        for term, weight in question.best_suggested.items()
        if corpus.frequency[term]
    }


def _worth(term: QueryTerm, corpus: Corpus) -> float:
    # Pairs of characters that straddle two words, and inflections that the English stemmer does
    # not know, are often in no passage. That says little about whether the answer is.
    by_chance = not (term.term.isascii() or corpus.frequency[term.term])
    # The root, because a question's rarest words are often the asker's own and not the answer's.
    return term.weight * sqrt(_rarity(term.term, corpus)) * (0.25 if by_chance else 1)


def _rarity(term: str, corpus: Corpus) -> float:
    return log((corpus.size + PRIOR) / (corpus.frequency[term] + 0.5))


def _with_synonyms(term: QueryTerm, share: float, corpus: Corpus) -> Weights:
    """A synonym counts for less than the word, and less again if it is more common."""
    own = _rarity(term.term, corpus)
    return {term.term: share} | {
        other: share * SYNONYM * min(_rarity(other, corpus) / own, 1)
        for other in term.synonyms
        if corpus.frequency[other]
    }
