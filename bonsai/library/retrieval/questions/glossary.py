"""The terms that manuals use for what a question says in everyday words.

Each line of the files in the repository's `glossary/` is one concept: its terms, most telling
first, a colon, and some ways to ask for it without knowing them. The concepts that have the most of
a question's words suggest their terms.
"""

import os
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from functools import cache
from heapq import nlargest
from math import exp, log

INDEX = os.path.join(os.path.dirname(__file__), "glossary.index")
"""`make glossary` writes it. Its lines are sorted by their first word, which is either a term,
followed by the numbers of the concepts that have it, or `#` and a number, followed by its terms.
"""
_MOST_CONCEPTS = 12
_RARE, _COMMON = 60, 8600
"""In concepts. A word tells the most if this few have it, and nothing if this many do."""
_SYNONYM = 0.5
"""What a concept gains by having only a synonym, beside having the word itself."""
_EVEN_ODDS, _SHARPNESS = 0.26, 7
"""A concept with this share of the question is as likely as none, and its odds grow this fast."""
_NEXT_TERM = 0.75
"""What a term of a concept counts for, beside the one before it."""


def suggested_terms(
    weights: Mapping[str, float], synonyms: Mapping[str, Sequence[str]], ignored: Container[str]
) -> dict[str, float]:
    """Other terms for those of a question, likeliest first. Their weights add up to less than 1."""
    found: dict[str, float] = {}
    for terms, chance in _concepts(weights, synonyms):
        telling = (term for term in terms if term not in ignored)
        worths = {term: _NEXT_TERM**n for n, term in enumerate(telling) if term not in weights}
        for term, worth in worths.items():
            found[term] = found.get(term, 0) + chance * worth / (1 + sum(worths.values()))
    return {term: found[term] for term in sorted(found, key=found.__getitem__, reverse=True)}


def _concepts(
    weights: Mapping[str, float], synonyms: Mapping[str, Sequence[str]]
) -> list[tuple[list[str], float]]:
    """The terms of the likeliest concepts, each with the chance that it is meant."""
    shared: dict[str, float] = {}
    whole = 0.0
    for term, weight in weights.items():
        own = dict.fromkeys(_row(term))
        others = dict.fromkeys(n for other in synonyms[term] for n in _row(other) if n not in own)
        worth = weight * _rarity(len(own))
        whole += worth
        for numbers, gain in (own, worth), (others, _SYNONYM * min(worth, _rarity(len(others)))):
            for number in numbers:
                shared[number] = shared.get(number, 0) + gain
    best = nlargest(_MOST_CONCEPTS, shared, key=shared.__getitem__)
    odds = {number: exp(_SHARPNESS * (shared[number] / whole - _EVEN_ODDS)) for number in best}
    return [(_row(f"#{number}"), odds[number] / (1 + sum(odds.values()))) for number in best]


def _rarity(concepts: int) -> float:
    return log(_COMMON / max(concepts, _RARE))


def _row(key: str) -> list[str]:
    """The rest of the line that starts with `key`. Bisecting is far quicker than parsing."""
    text, wanted = _index(), f"\n{key} "

    def line_at(position: int) -> str:
        start = text.rfind("\n", 0, position + 1)
        return text[start : start + len(wanted)]

    start = bisect_left(range(len(text) - 1), wanted, key=line_at)
    is_found = text.startswith(wanted, start)
    return text[start + len(wanted) : text.index("\n", start + 1)].split() if is_found else []


@cache
def _index() -> str:
    with open(INDEX, encoding="ascii", newline="") as file:
        return file.read()
