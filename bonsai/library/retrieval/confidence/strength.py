"""How sure it is that the best passages answer the question."""

from collections.abc import Sequence
from math import exp, inf, log
from typing import NamedTuple

from bonsai.library.reading.selection import MatchStrength
from bonsai.library.retrieval.confidence.other_products import Product, named_products, unmet
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.questions.term_weights import PRIOR, weighted
from bonsai.library.retrieval.stages.features import WEIGHTS
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.store.index.shortlist import Corpus
from bonsai.text.terms import terms

LEAST_COVERAGE, STRONG_COVERAGE = 0.38, 0.62
"""The share of the question that one passage must mention, when there are only words to go by."""
LEAST_SIMILARITY, STRONG_SIMILARITY = 0.3, 0.42
STANDS_OUT, STANDS_OUT_BY_WORDS = 10.4, 3.7
"""How far the best score must be above one that a passage gets by chance."""
STANDS_FAR_OUT = 19.5
"""The same for a task whose best passage says it in other words, as a short docstring does."""
_FOR_RIVALS, _FOR_PASSAGES, _FOR_TERMS = 2, 1.4, 5
"""Chance scores rise with the logarithm of the rivals and passages, and fall with the terms'."""
_LARGE_CORPUS = 30_000
"""In passages. A larger one is mostly other products, which do not compete."""
_JUDGED = 5
"""How many of the best passages count."""
_USUAL_TERMS = 6
"""No one passage mentions all of a question with more terms than this."""


class Confidence(NamedTuple):
    match: MatchStrength
    absent: list[str]
    """The words of the question that no passage in scope has, nor any synonym of them."""
    product: Product | None = None
    """What the question names, and the best passages are not about."""


def judge(
    question: Question,
    hits: Sequence[Hit],
    corpus: Corpus,
    *,
    chosen: bool = False,
    has_library: bool = False,
) -> Confidence:
    """`chosen` says that the caller chose the page, and so expects the answer to be on it.

    `has_library` says that only a library that the question or `--lib` named was searched.
    """
    absent = {
        term.word: weights[term.term]
        for term, weights in zip(question.terms, weighted(question.terms, corpus), strict=True)
        if not any(map(corpus.frequency.get, weights))
    }
    telling = (each.word for each in question.terms if each.word and each.weight == 1)
    words = [] if question.is_prompt else [word for word in telling if word in absent]
    match = _strength(question, hits, corpus, sum(absent.values()), chosen or has_library)
    if match == "strong" and question.is_vague:
        match = "weak"
    if not chosen and match != "none" and not (question.is_name or _has_name(question, hits[0])):
        lead = _lead(question, hits, corpus, has_library)
        stands_out = lead >= _least_lead(question, hits[0], match)
        match = "strong" if stands_out and not _is_unexplained(hits[0]) else "weak"
    if match == "none" and hits and _has_member(question, hits[0]):
        match = "weak"
    if chosen:
        return Confidence(match, words)
    candidates = [hit.candidate for hit in hits]
    named = named_products(question, candidates, corpus)
    if has_library:
        # An unknown word is then only a word, and a product that the library knows is its subject.
        named = [each for each in named if each.is_certain and _is_unheard_of(each, corpus)]
    product = unmet(named, candidates[:3], has_library)
    # A passage that says just what was asked is an answer, whichever manual it is in.
    if product is None or (match == "strong" and _is_exact(question, hits[0])):
        return Confidence(match, words)
    # Of a library that was asked for, a question may name another product in passing.
    is_elsewhere = product.is_certain and _is_unheard_of(product, corpus) and not has_library
    is_hopeless = match == "none" or (match == "weak" and is_elsewhere)
    return Confidence("none" if is_hopeless else "weak", words, product)


def _is_unheard_of(product: Product, corpus: Corpus) -> bool:
    return not any(corpus.frequency.get(term.strip()) for term in product.terms)


def _has_name(question: Question, hit: Hit) -> bool:
    """No passage has an identifier by chance."""
    is_named = hit.features.named or (question.compared and hit.features.coverage > 0.9)
    return bool(hit.features.qualified or (is_named and question.is_short))


def _has_member(question: Question, hit: Hit) -> bool:
    """`conn.setNoDelay` starts with the asker's own variable, which no manual can have.

    A member of one word, as in `df.merge`, is in many manuals by chance.
    """
    text = "".join(hit.candidate.fields)
    compounds = (found for name in question.names if len(found := terms(name).split()) > 2)
    return question.is_short and any(f" {whole} " in text for whole, *_ in compounds)


def _least_lead(question: Question, best: Hit, match: MatchStrength) -> float:
    if match == "strong":
        return STANDS_OUT_BY_WORDS if best.similarity is None else STANDS_OUT
    return STANDS_FAR_OUT if best.similarity and question.is_task else inf


def _lead(question: Question, hits: Sequence[Hit], corpus: Corpus, has_library: bool) -> float:
    """How far the best score is above one that a passage gets by chance.

    Among many passages some have a few words by chance, and then many are about as good.
    """
    best = hits[0]
    rivals = (hit for hit in hits if hit.candidate.section != best.candidate.section)
    by_chance = (
        _FOR_RIVALS * log(1 + sum(exp(hit.score - best.score) for hit in rivals))
        + _FOR_PASSAGES * log(min(corpus.size, _LARGE_CORPUS) + PRIOR)
        - _FOR_TERMS * log(len(question.terms))
    )
    # Choosing a library says as much as naming its product in the question.
    return best.score + WEIGHTS.product * has_library - by_chance


def _is_unexplained(hit: Hit) -> bool:
    """A bare signature is an answer only if its name means what was asked."""
    return hit.features.stub > 0.8 and (hit.similarity or 0) < STRONG_SIMILARITY


def _is_exact(question: Question, hit: Hit) -> bool:
    text = "".join(hit.candidate.fields[:4])
    has_every_term = all(f" {each.term} " in text for each in question.terms)
    return has_every_term and (hit.features.phrases > 0.5 or (hit.similarity or 0) > 0.6)


def _covered(hit: Hit) -> float:
    """The share of the question that it mentions, in the asker's words or in the glossary's."""
    return min(hit.features.coverage + hit.features.suggested + hit.features.suggested_heading, 1)


def _strength(
    question: Question, hits: Sequence[Hit], corpus: Corpus, absent: float, chosen: bool
) -> MatchStrength:
    if not hits:
        return "none"
    # In a little text, most words are absent by chance, so less is asked of a match.
    demand = (corpus.size + 250) / (corpus.size + 500)
    demand *= min(_USUAL_TERMS / len(question.terms), 1) ** 0.5
    least = (LEAST_COVERAGE + absent / 3) * demand * (0.5 if chosen else 1)
    has_words = any(_covered(hit) >= least for hit in hits)
    coverage = max(map(_covered, hits[:_JUDGED]))
    is_covered = coverage >= STRONG_COVERAGE * demand**0.5 + absent / 3
    if hits[0].similarity is None:
        return "strong" if is_covered else "weak" if has_words else "none"
    similarity = max(hit.similarity or 0 for hit in hits[:_JUDGED])
    # The more of the question a passage mentions, the less near in meaning it need be.
    if similarity + (coverage - 0.7) / 3 >= STRONG_SIMILARITY:
        return "strong"
    is_near = similarity >= LEAST_SIMILARITY - 0.08 * chosen
    return "weak" if is_near or is_covered else "none"
