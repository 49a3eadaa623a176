"""Checking a quotation against the cached page."""

from typing import NamedTuple

from bonsai.errors import BonsaiError, ask
from bonsai.library.cache import Cache
from bonsai.library.citation import citation
from bonsai.library.find_entry import require_entry
from bonsai.library.flaws import Flaw, flaw_of
from bonsai.library.retrieval.in_page import closest_passage
from bonsai.markdown import quotations
from bonsai.markdown.markup import apply, markup
from bonsai.markdown.passages import owned, passages
from bonsai.markdown.sections import Section, sections
from bonsai.steps import Step
from bonsai.store.entry import Entry
from bonsai.store.source_states import split_anchor

LONGEST_QUOTE = 20_000
_LONGEST_QUESTION = 300
"""Characters of a quotation that a next step repeats as its question."""


class QuoteCheck(NamedTuple):
    entry: Entry
    found: bool
    anchor: str
    """Of the quotation, or else of the closest passage. Empty before the first heading."""
    path: tuple[str, ...]
    closest: str | None = None
    flaw: Flaw | None = None
    """If the entry is known to be wrong, the check fails even where the words are found."""

    @property
    def citation(self) -> str:
        return citation(self.entry.meta.url, self.entry.key, self.anchor)

    @property
    def error(self) -> BonsaiError | None:
        if not self.found:
            step = Step("show", self.citation, outline=not self.anchor)
            return BonsaiError("QUOTE_NOT_FOUND", "The quotation is not in the cached page.", step)
        if self.flaw == "gone":
            message = "The quotation is in the cached copy, but the page is gone from its site."
            return BonsaiError("PAGE_GONE", message, ask("Find a current source for the claim."))
        if self.flaw == "outdated":
            message = "The quotation is in the note, but a source of it has changed or is gone."
            return BonsaiError("NOTES_OUTDATED", message, Step("verify"))
        return None

    @property
    def text(self) -> str:
        place = f"{self.citation} ({self.flaw or self.entry.meta.freshness()})"
        if self.found:
            return f"Found at {place}"
        if self.closest is None:
            return f"Not found, and no passage comes close, in {place}"
        return f"Not found. The closest passage is at {place}\n\n{self.closest}"


def verify_quote(cache: Cache, target: str, quote: str) -> QuoteCheck:
    """Look for `quote` in the whole page, first in the section that `target` names, if any."""
    if not quotations.fold(quote) or len(quote) > LONGEST_QUOTE:
        message = f"The quotation must have from 1 to {LONGEST_QUOTE:,} characters."
        raise BonsaiError("INVALID_FLAG_VALUE", message, ask("Quote a sentence or a paragraph."))
    page, anchor = split_anchor(target)
    entry = require_entry(cache, page, query=quote[:_LONGEST_QUESTION])
    return _check(entry, anchor, quote)._replace(flaw=flaw_of(cache, entry))


def _check(entry: Entry, anchor: str | None, quote: str) -> QuoteCheck:
    text = entry.detailed
    outline, edits = sections(text), markup(text)
    parts = [(owner, apply(text, edits, start, end)) for owner, start, end in owned(text, outline)]
    cited = [part for part in parts if part[0] and anchor in (part[0].anchor, *part[0].aliases)]
    for scope in (cited, parts):
        if (number := quotations.locate(quote, [part for _, part in scope])) is not None:
            return _found(entry, scope[number][0])
    closest = closest_passage(entry, passages(text, outline, edits), quote)
    if closest is None:
        return QuoteCheck(entry, False, "", ())
    return QuoteCheck(entry, False, closest.anchor, closest.path, closest.piece.framed)


def _found(entry: Entry, section: Section | None) -> QuoteCheck:
    return QuoteCheck(
        entry, True, section.anchor if section else "", section.path if section else ()
    )
