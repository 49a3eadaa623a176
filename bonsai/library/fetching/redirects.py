"""Keeping one entry for a page that several URLs lead to.

A page is first stored under the URL that was requested. Once a second URL reaches it, it moves to
its own URL, and the others are remembered as redirects. So two copies never come to disagree.
"""

from contextlib import suppress

from bonsai import freshness, urls
from bonsai.capture.records import Page
from bonsai.library.cache import Cache
from bonsai.library.fetching.duplicates import visit_record
from bonsai.library.fetching.request import Fetched, Request, satisfies
from bonsai.library.fetching.save import PageSaver
from bonsai.library.listing import browse
from bonsai.store import visits
from bonsai.store.entry import Entry
from bonsai.store.index.entries_table import Filters
from bonsai.store.visits import VisitRecord
from bonsai.store.writer import editing


def learn_redirects(cache: Cache) -> None:
    """Note where the entries that came with a clone or a pull were redirected to."""
    store = cache.store
    if store.storage != "project" or store.read_only:
        return

    def is_known(url: str) -> bool:
        return visits.alias(store.folders[0], urls.page_key(url)) is not None

    for row in browse(cache, Filters(), None).entries:
        redirected = row.root == store.folders[0].name and urls.page_key(row.url or "") != row.key
        if row.url and redirected and not is_known(row.url):
            with suppress(OSError), editing(store, row.key) as slot:
                if entry := store.get(row.key):
                    slot.note_redirect(store.folder(entry.storage), entry)


def unite(cache: Cache, request: Request, saved: Fetched, page: Page) -> Fetched:
    """Merge the entry just saved for `page` with any other that is cited under the same URL."""
    store, url = cache.store, urls.normalize(page.url)
    if saved.entry.key == urls.page_key(url) and not any(store.led_to(saved.entry.key)):
        return saved  # No other URL has led here, which is the usual case.
    copies = [entry for entry in store.cited_as(url) if entry.key != saved.entry.key]
    if not copies or not saved.stored or saved.entry.meta.imported:
        return saved
    copies.append(saved.entry)
    key, record = urls.page_key(url), visit_record(page)
    found = (
        saved if saved.entry.key == key else _save_at_own_url(cache, request, copies, page, record)
    )
    if found is None or not found.stored:
        return saved
    for copy in copies:
        if copy.key != key:
            # Only the URL that was just requested is known to lead here still.
            checked = freshness.now() if copy is saved.entry else 0
            requested = copy.meta.requested_url
            redirect = record._replace(checked=checked, stands_in=True, requested=requested)
            with suppress(OSError), editing(store, copy.key) as slot:
                slot.merge_into(found.entry, redirect)
    return saved._replace(entry=found.entry)


def _save_at_own_url(
    cache: Cache, request: Request, copies: list[Entry], page: Page, record: VisitRecord
) -> Fetched | None:
    """None if that place is taken, by imported text or by a page that the URL once led to."""
    storage = max(copy.storage for copy in copies)  # The project's, if it has a copy.
    topic = next(filter(None, (copy.meta.topic for copy in copies)), None)
    request = request._replace(labels=request.labels._replace(topic=request.labels.topic or topic))
    with editing(cache.store, urls.page_key(record.url)) as slot:
        old = cache.store.get(slot.key)
        if old and (old.meta.imported or old.meta.final_url):
            return None
        if old is None and cache.store.damaged_import(slot.key):
            return None
        saver = PageSaver(cache, slot, request, storage)
        if old and old.detailed == copies[-1].detailed and satisfies(old, request):
            return saver.hit(old)
        return saver.page(urls.as_typed(page.url), page, record, old or copies[0])
