"""What a question asks for."""

from itertools import islice
from typing import NamedTuple

from bonsai.library.retrieval.synonyms import synonyms
from bonsai.markdown.terms import analyse, terms

MOST_TERMS = 48
_PART_WEIGHT = 0.4
_GRAMMAR = set(
    terms(
        "a am an and are as at be by can do does for from had has have how i if in into is it its"
        " me my of on or s should so t that the there this to was we were what when where which"
        " who why will with you your"
    ).split()
)


class Want(NamedTuple):
    term: str
    weight: float
    synonyms: list[str]


def wants(question: str) -> list[Want]:
    """Its first terms. Words of grammar count only as code, or when there is nothing else."""
    weights: dict[str, float] = {}
    plain_words = set()
    for chunk in question.split():
        found = analyse(chunk)
        is_word = len(found) == 1 and "`" not in chunk
        is_code = not is_word and "'" not in chunk and "’" not in chunk
        shouted = len(chunk) > 1 and chunk.isupper()
        for term, is_part in found:
            is_grammar = term in _GRAMMAR and (is_part or not (is_code or shouted))
            weight = 0 if is_grammar else _PART_WEIGHT if is_part else 1
            weights[term] = max(weights.get(term, 0), weight)
            if is_word:
                plain_words.add(term)
    kept = {term: weight for term, weight in weights.items() if weight} or dict.fromkeys(weights, 1)
    return [
        Want(term, weight, [s for s in synonyms(term) if s not in kept and term in plain_words])
        for term, weight in islice(kept.items(), MOST_TERMS)
    ]


def all_terms(asked: list[Want]) -> list[str]:
    return list(dict.fromkeys(term for want in asked for term in (want.term, *want.synonyms)))
