"""From what someone called an entry to the entry: a URL, a key, or a page of a docset."""

from bonsai import urls
from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.secrets import redact
from bonsai.steps import OptionValue, Step
from bonsai.store.entry import Entry


def require_entry(cache: Cache, url_or_key: str, **part: OptionValue) -> Entry:
    """The entry, at any age, for a URL, a key or its start, or a page of a docset.

    `part` is as for `not_cached`.
    """
    name = url_or_key.strip()
    if urls.is_key_start(name):
        found = [*filter(None, map(cache.store.get, cache.store.keys(name)))]
        if len(found) == 1:
            return found[0]
        problem = "Several entries have a key that starts" if found else "No entry has the key"
        raise BonsaiError("CACHE_MISS", f"{problem} {name}.", Step("list", full=True))
    if names_docset_page(name):
        from bonsai.library.docsets.storage import pages

        return pages.entry(cache, name)
    url = urls.normalize(name)
    if entry := cache.store.find(url):
        return entry
    raise not_cached(cache, url, **part)


def find_source(cache: Cache, name: str) -> Entry | None:
    """The cached page that a note names as a source."""
    if not names_docset_page(name):
        return cache.store.find(name)
    try:
        return require_entry(cache, name)
    except BonsaiError:
        return None


def names_docset_page(name: str) -> bool:
    """Whether it is a citation such as `httpx@0.28.1/README.md`, and not a URL or key."""
    if "@" not in name or "://" in name:
        return False
    from bonsai.library.docsets.names import is_citation

    return is_citation(name)


def not_cached(cache: Cache, url: str, **part: OptionValue) -> BonsaiError:
    """`part` has the options with which a fetch prints what the caller was after.

    In read-only mode that has to be the whole next step, since asking again would miss again.
    """
    message = f"{redact(url)} is not in the cache."
    if not cache.store.read_only:
        return BonsaiError("CACHE_MISS", message, Step("fetch", redact(url)))
    message += " Read-only mode cannot cache it, so the next step reads it from the web instead."
    return BonsaiError("CACHE_MISS", message, Step("fetch", redact(url), **part))
