"""Also stage one: the start of each page or entry whose title is the question.

A word such as `VACUUM` is prominent in too many passages for a shortlist to find its own page.
"""

from collections.abc import Sequence
from functools import partial

from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.retrieve import MOST_INDEXES, Place
from bonsai.store.index.shortlist import having_any
from bonsai.store.index.titles import MOST_TERMS, title_term

_MOST_PAGES = 4
"""In each index."""


def titled_pages(indexes: Sequence[PassageIndex], question: Question) -> list[Place]:
    """The first word may be the product's name, which a title leaves out, or a title by itself."""
    own = [each.term for each in question.terms]
    if not 0 < len(own) <= MOST_TERMS or len(indexes) > MOST_INDEXES:
        return []
    titles = [title_term(each) for each in (own, own[1:], own[:1]) if each]
    search = partial(having_any, terms=titles, limit=_MOST_PAGES)
    return [
        (number, row, place)
        for number, index in enumerate(indexes)
        for _, row, place in index.read(partial(search, where=index.where))
    ]
