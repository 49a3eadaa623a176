"""Whether a question names a product that its answer is not about."""

from collections.abc import Sequence
from typing import NamedTuple

from bonsai.library.docsets import names
from bonsai.library.retrieval.questions.product_names import (
    ALSO_WORDS,
    ECOSYSTEM_OF,
    LANGUAGES,
    as_name,
)
from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.questions.synonyms import synonyms
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.store.index.shortlist import Corpus
from bonsai.text.terms import analyse

_LONGEST_KEYWORDS = 7
_BEFORE_A_NAME = ("in", "with", "using")


class Product(NamedTuple):
    name: str
    terms: tuple[str, ...]
    """Those of its name and of its other names, between spaces."""
    is_certain: bool
    """If not, the word only looks like a name, and may be a typing error."""
    is_in_passing: bool = False
    """Whether the best passage is about another product that the question names."""

    @property
    def ecosystem(self) -> str:
        """Where its package is published, if that is known."""
        return ECOSYSTEM_OF.get(self.name, "")


def named_products(
    question: Question, candidates: Sequence[Candidate], corpus: Corpus
) -> list[Product]:
    """Those that are well known, those that are cached, and unknown words in a name's place."""
    chunks = question.text.split()
    cached = "".join({candidate.fields.product for candidate in candidates})
    is_keywords = len(chunks) <= _LONGEST_KEYWORDS and not question.text.endswith("?")
    light = {each.term for each in question.terms if each.weight < 1}
    found = {}
    for place, chunk in enumerate(chunks):
        name = as_name(chunk)
        term = _term(name)
        if term not in corpus.frequency:
            continue
        leads = place == 0 and is_keywords and len(chunks) > 1
        is_capital = place > 0 and chunk[0].isupper() and chunks[place - 1][-1] not in ".?!:"
        ends = place == len(chunks) - 1 and chunks[place - 1] in _BEFORE_A_NAME
        in_place = leads or is_capital or ends
        if name in ECOSYSTEM_OF or f" {term} " in cached:
            is_certain = name not in ALSO_WORDS
            if not (is_certain or in_place):
                continue
        elif in_place and not (corpus.frequency[term] or term in light) and _could_be_a_name(name):
            is_certain = False
        else:
            continue
        others = names.of_product(name)
        found[name] = Product(name, tuple(f" {_term(other)} " for other in others), is_certain)
    return list(found.values())


def unmet(
    products: Sequence[Product], shown: Sequence[Candidate], has_library: bool
) -> Product | None:
    """The first product that the best passage is not about.

    One manual may explain how to use another product, so if it is about one of those named, a
    mention of each other in any of the passages is enough. So it is for a programming language.
    """
    subjects = "".join("".join(each.fields[:3]) for each in shown[:1])
    mentions = "".join("".join(each.fields) for each in shown)
    has_subject = has_library or any(
        term in subjects for product in products for term in product.terms
    )
    in_docset = any(each.page[0] for each in shown)
    for product in products:
        is_language = product.name in LANGUAGES
        if is_language and (has_subject or in_docset):
            continue
        enough = mentions if has_subject or not product.is_certain else subjects
        if not any(term in enough for term in product.terms):
            return product._replace(is_in_passing=has_subject)
    return None


def _could_be_a_name(word: str) -> bool:
    return len(word) > 2 and word.isascii() and not (is_identifier(word) or synonyms(_term(word)))


def _term(name: str) -> str:
    return next((term for term, _ in analyse(name)), "")
