"""A title as one term, by which the start of its page or entry is found."""

import re
from collections.abc import Iterable

from bonsai.markdown.records import Passage
from bonsai.store.index.passage_fields import IndexedPassage
from bonsai.text.terms import terms

MOST_TERMS = 5
"""Nobody types a longer title."""
_SUBJECT = re.compile(
    r"(?:(?:Chapter )?[A-Z\d]{1,2}(?:\.\d+)*\.\s)?([a-z]\S{0,40}(?=\s-\s)|.{0,80}?(?=\s[—–|<]|$))"
)
"""A hyphen ends it only after a command's name, since "Tutorial - Models" is about models."""


def subject(title: str, product: str) -> set[str]:
    """Its terms, less its number, what follows a dash, and the terms in `product`."""
    found = _SUBJECT.match(title)
    return {term for term in terms(found[1] if found else "").split() if f" {term} " not in product}


def title_term(subject: Iterable[str]) -> str:
    return f"__{'_'.join(sorted(subject))}"


def title_terms(indexed: IndexedPassage) -> list[str]:
    """There is one for the first passage of a manual's page, or of an entry such as `open()`.

    A heading that is one word in lower case, such as `for`, names an entry too.
    """
    passage, found = indexed.passage, set()
    if indexed.kind == "manual" and is_top_level_entry(passage):
        found = subject(passage.anchor, "")
    elif indexed.kind == "manual" and passage.opens and re.fullmatch("[a-z]+", passage.heading):
        found = subject(passage.heading, "")
    elif indexed.kind == "manual" and passage.path and not indexed.number:
        found = subject(passage.path[0], indexed.fields.product)
    return [title_term(found)] if 0 < len(found) <= MOST_TERMS else []


def is_top_level_entry(passage: Passage) -> bool:
    """Whether it starts a function that has no owner. A method's anchor would name its class."""
    return passage.opens and passage.heading.removeprefix("class ").startswith(f"{passage.anchor}(")
