"""The terms that manuals use for what a question says in everyday words.

Each line of the files in `concepts/` is one concept: its terms, most telling first, a colon, and
some ways to ask for it without knowing them. The concepts that have the most of a question's words
suggest their terms.
"""

import os
import re
from collections.abc import Container, Mapping
from functools import cache, lru_cache
from math import exp, log

from bonsai.text.terms import stem

FOLDER = os.path.join(os.path.dirname(__file__), "concepts")
_MOST_CONCEPTS, _MOST_TERMS = 8, 8
_RARE, _COMMON = 24, 3500
"""In lines. A word tells the most if it is on this few, and nothing if on this many."""
_EVEN_ODDS, _SHARPNESS = 0.5, 8
"""A concept with this share of the question is as likely as none, and its odds grow this fast."""
_NEXT_TERM = 0.7
"""What a term of a concept counts for, beside the one before it."""
_LEAST_WEIGHT = 0.01


def suggested_terms(weights: Mapping[str, float], ignored: Container[str]) -> dict[str, float]:
    """For a question's terms and their weights, some other terms. Theirs add up to less than 1."""
    found: dict[str, float] = {}
    for terms, chance in _concepts(weights):
        telling = (term for term in terms if term not in ignored)
        worths = {term: _NEXT_TERM**n for n, term in enumerate(telling) if term not in weights}
        for term, worth in worths.items():
            found[term] = found.get(term, 0) + chance * worth / (1 + sum(worths.values()))
    likeliest = sorted(found, key=found.__getitem__, reverse=True)[:_MOST_TERMS]
    return {term: found[term] for term in likeliest if found[term] >= _LEAST_WEIGHT}


def _concepts(weights: Mapping[str, float]) -> list[tuple[list[str], float]]:
    """The terms of the likeliest concepts, each with the chance that it is meant."""
    shared: dict[int, float] = {}
    whole = 0.0
    for term, weight in weights.items():
        lines = _lines_with(term)
        worth = weight * log(_COMMON / max(len(lines), _RARE))
        whole += worth
        for start in lines:
            shared[start] = shared.get(start, 0) + worth
    best = sorted(shared, key=shared.__getitem__, reverse=True)[:_MOST_CONCEPTS]
    odds = [exp(_SHARPNESS * (shared[start] / whole - _EVEN_ODDS)) for start in best]
    text = _text()
    return [
        ([*map(stem, text[start : text.index(":", start)].split())], each / (1 + sum(odds)))
        for start, each in zip(best, odds, strict=True)
    ]


@lru_cache(maxsize=1024)
def _lines_with(term: str) -> list[int]:
    """Where each starts. One search of the text is far quicker than stemming all of its words."""
    text = _text()
    letters = term.removesuffix("e") if len(term) > 3 else term  # `piping` has the stem `pipe`.
    starts = (
        text.rfind("\n", 0, word.start()) + 1
        for word in re.finditer(re.escape(letters) + "[a-z0-9]*", text)
        if text[word.start() - 1] in " \n" and stem(word[0]) == term
    )
    return [start for start in dict.fromkeys(starts) if text[start] != "#"]


@cache
def _text() -> str:
    texts = []
    for name in sorted(os.listdir(FOLDER)):
        with open(os.path.join(FOLDER, name), encoding="utf-8", newline="") as file:
            texts.append(file.read())
    return "".join(texts)
