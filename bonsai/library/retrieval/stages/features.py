"""What ranking knows of a passage, and what each of those things is worth.

A score is a weighted sum of features, most from 0 to 1. One point more makes a passage about
three times as likely to be the answer. docs/benchmarks.md says how the weights were chosen.
"""

from operator import mul
from typing import NamedTuple


class Features(NamedTuple):
    passage: float
    """Its BM25, as a share of the most that the question could score."""
    section: float
    """The same for the candidates of its section, taken as one text."""
    page: float
    """The same for those of its page."""
    coverage: float
    """The share of the question that the passage or its headings mention."""
    phrases: float
    """The share of the question's neighbouring terms that are neighbours here too."""
    definition: float
    """How nearly its heading and the question say the same thing."""
    entry: float
    """The same, if it is the text straight under that heading."""
    product: float
    """Whether the question names what the site documents."""
    opening: float
    example: float
    """Whether it has code, when the question wants some."""
    noise: float
    """Whether its page is release notes or the like, when the question does not ask for those."""
    history: float
    """The share of it that says what changed when, or 1 for a deprecated symbol, unless asked."""
    stub: float
    """How nearly it is a bare signature or lead-in, or private."""
    generated: float
    """Whether it is from the source's comments, which say less than a manual, for a sentence."""
    internal: float
    """How many signs there are that its symbol is not one that the package offers at its top."""
    in_code: float
    """For a symbol, the share of the question that its signature or examples mention."""
    named: float
    """Whether it starts the entry of a symbol whose own name the question spells out."""
    short: float
    """How far it falls short of a paragraph. A few words match easily, and answer little."""
    aside: float
    """Whether it is from a library's guide for contributors, or the README of its dependency."""


WEIGHTS = Features(
    passage=6.5,
    section=5.6,
    page=5.4,
    coverage=5,
    phrases=1.4,
    definition=0.2,
    entry=0.9,
    product=3.4,
    opening=0.25,
    example=2.5,
    noise=-6,
    history=-2,
    stub=-1,
    generated=-0.5,
    internal=-0.8,
    in_code=2.4,
    named=6,
    short=-1.4,
    aside=-2.5,
)
WEIGHTS_WITH_MEANING = WEIGHTS._replace(
    passage=0, section=4, page=5, coverage=3.5, stub=-0.5, generated=-0.3, short=-3
)
SIMILARITY_WEIGHT = 16.5
"""A ranker's similarity takes the place of the passage's own BM25. Short texts get too much."""


def score(features: Features, similarity: float | None = None) -> float:
    weights = WEIGHTS if similarity is None else WEIGHTS_WITH_MEANING
    by_words: float = sum(map(mul, weights, features))
    return by_words + SIMILARITY_WEIGHT * (similarity or 0)
