"""What an answer says of itself when it is not a strong one, and the step that would help."""

from collections.abc import Sequence
from typing import NamedTuple

from bonsai.config.plugins import ECOSYSTEMS
from bonsai.errors import Next, ask
from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import Scope
from bonsai.library.retrieval.confidence.other_products import Product
from bonsai.library.retrieval.confidence.strength import Confidence
from bonsai.steps import Step
from bonsai.store.index.shortlist import Corpus

_NO_PAGE = "No cached page passes the filters."
_GUESS = "Ask again with a guess at the identifier, or in the documentation's words."
_REWORD = "Ask again with the product's name and a guess at the identifier."


class Remarks(NamedTuple):
    lines: list[str]
    """To go above the answer, most important first."""
    step: Next | None = None
    nothing: str = "Nothing relevant is cached."
    """To stand in place of passages, if there are none."""


def remarks(
    cache: Cache,
    confidence: Confidence,
    corpus: Corpus,
    scope: Scope,
    near_filters: list[str] | None,
) -> Remarks:
    """`near_filters` is None unless the filters left no page."""
    if near_filters is not None:
        return Remarks(near_filters, ask("Change or drop the filters."), _NO_PAGE)
    if scope.named and scope.remarks and not corpus.size:
        return Remarks(scope.remarks)  # They say why the library has no pages.
    if confidence.match == "strong":
        return Remarks([*scope.remarks, *not_mentioned(confidence.absent)])
    reword = _GUESS if scope.named else _REWORD
    step = _adding(cache, confidence.product) if confidence.product else ask(reword)
    return Remarks(
        [*_doubts(confidence, step), *scope.remarks, *filter(None, [scope.unbuilt])], step
    )


def _adding(cache: Cache, product: Product) -> Next:
    word = cache.word_storing
    if product.ecosystem in cache.plugins.group(ECOSYSTEMS):
        adding = word(Step("add", f"{product.ecosystem}:{product.name}"))
        return ask(adding) if cache.store.read_only else Next("agent", adding)
    adding = word(Step("add", "DOCS_URL", lib=product.name))
    if product.is_certain:
        return ask(f"Add its documentation: {adding}")
    return ask(f"If {product.name} is a library, add its documentation: {adding}")


def _doubts(confidence: Confidence, step: Next) -> list[str]:
    match, absent, product = confidence
    advice = [f"Next: {step.do}" if step.who == "agent" else step.do]
    others = [word for word in absent if not (product and word.lower() == product.name)]
    if match == "none":
        return [*not_mentioned(absent), *advice]
    if product and product.is_certain:
        return [f"Weak match: this is not about {product.name}.", *advice, *not_mentioned(others)]
    return ["Weak match.", *not_mentioned(absent), *advice]


def not_mentioned(words: Sequence[str]) -> list[str]:
    """A passage about the rest of the question is easily taken for an answer to all of it."""
    return [f"Not mentioned: {', '.join(words)}"] if words else []
