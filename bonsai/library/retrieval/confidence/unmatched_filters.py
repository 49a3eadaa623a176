"""What to say when a question's filters leave no page to search."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import partial

from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.store.index import catalog
from bonsai.store.index.entries_table import Filters
from bonsai.store.index.shortlist import has_pages
from bonsai.text.sanitize import one_line

_NEAR, _MOST_COMPARED = 5, 2000


def unmatched(indexes: Sequence[PassageIndex], filters: Filters) -> list[str] | None:
    """None if some page passes. Otherwise, lines that give the nearest values that exist."""
    if any(index.read(partial(has_pages, where=index.where)) for index in indexes):
        return None

    def known(kind: str) -> set[str]:
        read = partial(catalog.known, kind=kind, prefix="", limit=_MOST_COMPARED)
        return {value for index in indexes for value in index.read(read)}

    lines = []
    if filters.topic:
        lines += _near("topics", filters.topic, known("topic"))
    for tag in filters.tags:
        lines += _near("tags", tag, known("tag"))
    if filters.url:
        sites = {site for index in indexes for site, _ in index.read(catalog.sites)}
        lines += _near("URL patterns", filters.url, (f"*{site}*" for site in sites if site))
    return lines


def _near(kind: str, given: str, values: Iterable[str]) -> list[str]:
    by_folded = {value.casefold(): value for value in values}
    nearest = get_close_matches(given.casefold()[:200], by_folded, _NEAR, cutoff=0)
    listed = ", ".join(one_line(by_folded[each])[:80] for each in nearest)
    return [f"Nearest {kind}: {listed}"] if nearest else []
