"""What ranking knows of a passage, and what each of those things is worth.

A score is a weighted sum of features, most from 0 to 1. One point more makes a passage about
three times as likely to be the answer. docs/benchmarks.md says how the weights were chosen.
"""

from operator import mul
from typing import NamedTuple

from bonsai.library.retrieval.meaning.rankers import Similarity


class Features(NamedTuple):
    passage: float
    """Its BM25, as a share of the most that the question could score."""
    section: float
    """The same for the candidates of its section, taken as one text."""
    page: float
    """The same for those of its page."""
    coverage: float
    """The share of the question that the passage or its headings mention."""
    missing: float
    """The square of the rest. Lacking a word or two matters little, and lacking most, much."""
    together: float
    """The most of the question that one of its sentences and its headings mention."""
    suggested: float
    """How much it mentions of the terms that the glossary suggests for the question."""
    suggested_heading: float
    """How much of them its heading does."""
    phrases: float
    """The share of the question's neighbouring terms that are neighbours here too."""
    verbatim: float
    """Whether it quotes the error message that the question is."""
    entry: float
    """How nearly its heading and the question say the same thing, if it is straight under that."""
    titled: float
    """The same for the title of its page, as `docker node ls` names the page "node ls".

    It is 1 if keywords start with the title as code or in capitals, and more if they are just that.
    """
    addressed: float
    """Whether the question is its heading and words from those above, as "with template tag" is."""
    product: float
    """Whether the question names what the site documents."""
    opening: float
    example: float
    """Whether it has code, when the question wants some."""
    length: float
    """The logarithm of its length. A longer passage answers more questions."""
    short: float
    """How far its prose falls short of a paragraph. A few words match easily, and answer little."""
    stub: float
    """How nearly it is a bare signature or lead-in, or private."""
    noise: float
    """Whether its page is release notes or the like, when the question does not ask for those."""
    history: float
    """The share of it that says what changed when, or 1 for a deprecated symbol, unless asked."""
    migration: float
    """Whether it is from a guide to upgrading, unless the question asks what changed."""
    aside: float
    """Whether it is for contributors, a dependency's README, or back matter such as "History"."""
    internal: float
    """How many signs there are that its symbol is not one that the package offers at its top."""
    documented: float
    """For a symbol, the logarithm of its entry's size. What is used most is explained most."""
    long_name: float
    """For a symbol, the logarithm of its name's terms. A long name is one for a special case."""
    in_code: float
    """For a symbol, the share of the question that its signature or examples mention."""
    named: float
    """Whether it starts the entry of a symbol whose own name the question spells out."""
    qualified: float
    """Whether it is anywhere in the entry for a name such as `fs.rm` that the question has."""
    defined: float
    """Whether such a name starts one of its items, table rows or signature lines."""


WEIGHTS = Features(
    passage=7.4,
    section=5.3,
    page=3.6,
    coverage=0.35,
    missing=-3.4,
    together=3.1,
    suggested=40,
    suggested_heading=42,
    phrases=0.7,
    verbatim=7,
    entry=1,
    titled=3,
    addressed=3,
    product=4.4,
    opening=0.45,
    example=2.5,
    length=0.25,
    short=-1.3,
    stub=-1.6,
    noise=-6.5,
    history=-2,
    migration=-3.5,
    aside=-4,
    internal=-1,
    documented=0.5,
    long_name=-0.45,
    in_code=1.3,
    named=6,
    qualified=2.5,
    defined=0.6,
)
WEIGHTS_WITH_MEANING = WEIGHTS._replace(
    passage=1,
    section=3.5,
    page=3.3,
    coverage=4.8,
    missing=1.7,
    together=2.1,
    suggested=33,
    suggested_heading=38,
    entry=0.3,
    titled=2.5,
    opening=0.7,
    length=0.45,
    short=-1.8,
    in_code=0.8,
    named=3,
    defined=0,
)
"""A ranker's similarity mostly takes the place of the passage's own BM25. It is too high for short
texts, so length counts for more.
"""
EACH_WORD_WEIGHT, IMPLIED_WEIGHT, BEST_BLOCK_WEIGHT, BEST_OF_PAGE_WEIGHT = 13, 15.5, 2, 3


def score(features: Features, weights: Features = WEIGHTS) -> float:
    found: float = sum(map(mul, weights, features))
    return found


def score_with_meaning(
    features: Features, similarity: Similarity, implied: float, best_of_page: float
) -> float:
    """`implied` is how near the passage is to the words of the question that it lacks.

    `best_of_page` is the highest similarity on its page.
    """
    return (
        score(features, WEIGHTS_WITH_MEANING)
        + EACH_WORD_WEIGHT * sum(similarity.words) / len(similarity.words)
        + IMPLIED_WEIGHT * implied
        + BEST_BLOCK_WEIGHT * max(similarity.blocks, default=similarity.passage)
        + BEST_OF_PAGE_WEIGHT * best_of_page
    )
