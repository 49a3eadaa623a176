"""What the cache holds for a URL, and what a fetch would do about it."""

from typing import Literal, NamedTuple

from bonsai import urls
from bonsai.errors import BonsaiError
from bonsai.freshness import Freshness, Policy
from bonsai.library.cache import Cache
from bonsai.library.find_entry import names_docset_page, not_cached, require_entry
from bonsai.library.flaws import Flaw, flaw_of
from bonsai.store.entry import Entry

Action = Literal["would_fetch", "would_revalidate", "would_return_cached"]


class Lookup(NamedTuple):
    url: str | None
    """Normalised. A note that was named by its key has none."""
    key: str
    path: str
    """Where the entry is, or would go."""
    entry: Entry | None
    miss: BonsaiError | None = None
    """If there is no entry, the error that says how to get one."""
    confirmed: bool = True
    """False if the URL is a redirect to the entry, and is due to be followed again."""
    flaw: Flaw | None = None

    def plan(self, policy: Policy) -> tuple[Freshness | Literal["none"], Action]:
        if self.entry is None:
            return "none", "would_fetch"
        state = self.entry.meta.freshness(policy)
        meta = self.entry.meta
        served = self.confirmed and (meta.imported or (state == "fresh" and not meta.gone_at))
        return state, "would_return_cached" if served else "would_revalidate"


def look_up(cache: Cache, url_or_key: str) -> Lookup:
    if urls.is_key_start(url_or_key) or names_docset_page(url_or_key):
        named = require_entry(cache, url_or_key)
        return Lookup(
            named.meta.normalized_url, named.key, named.path, named, flaw=flaw_of(cache, named)
        )
    url = urls.normalize(url_or_key)
    if entry := cache.store.find(url):
        confirmed = cache.store.still_leads_to(url, entry)
        return Lookup(
            url, entry.key, entry.path, entry, confirmed=confirmed, flaw=flaw_of(cache, entry)
        )
    key = urls.page_key(url)
    return Lookup(url, key, cache.store.folders[0].path(key), None, not_cached(cache, url))
