"""The part of a fetch that uses the network. Fetch, refresh and crawl all share it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Self, TypeVar

from bonsai import freshness, urls
from bonsai.capture.records import Page, Validators
from bonsai.config import keys
from bonsai.errors import GONE, BonsaiError, FetchError
from bonsai.library.cache import Cache
from bonsai.library.citation import citation
from bonsai.library.fetching.duplicates import visit_record
from bonsai.library.fetching.redirects import learn_redirects, unite
from bonsai.library.fetching.request import (
    Fetched,
    Request,
    check_replaceable,
    satisfies,
)
from bonsai.library.fetching.save import PageSaver, mark_gone
from bonsai.steps import Step
from bonsai.store.entry import Entry
from bonsai.store.writer import Slot, StaysInProject, editing

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from bonsai.capture.capturer import Capturer

T = TypeVar("T")

THREADS = 8
MANY_PAGES = 16
"""From here on, worker processes save more time than they take to start."""


class Downloader:
    """Shares connections, threads and a browser among the fetches of one command."""

    def __init__(self, cache: Cache, pages: int) -> None:
        self._cache = cache
        self._many = pages >= MANY_PAGES
        self._started = freshness.now()
        self._starting = Lock()
        self._capturer: Capturer | None = None
        self._open = ExitStack()
        self._may_have_replaced = False

    def __enter__(self) -> Self:
        with suppress(OSError):  # A cache that cannot be listed must not stop the download.
            learn_redirects(self._cache)
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if "threads" in vars(self):
            self.threads.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._open.close()
        if self._may_have_replaced and not (failure or self._cache.store.read_only):
            from bonsai.library.notes.recording import record_late_sources

            with suppress(OSError):
                record_late_sources(self._cache)

    @cached_property
    def threads(self) -> "Executor":
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(THREADS)

    @property
    def capturer(self) -> "Capturer":
        with self._starting:
            if self._capturer is None:
                # First, so that the workers start up while this process does its own imports.
                workers = self._workers() if self._many else None
                from bonsai.library.fetching.capture_setup import new_capturer

                self._capturer = self._open.enter_context(new_capturer(self._cache, workers))
            return self._capturer

    def _workers(self) -> "Executor":
        from bonsai.capture.workers import Workers

        workers = self._open.enter_context(Workers(self._cache.config[keys.TIMEOUT]))
        workers.preload("bonsai.capture.convert")
        return workers

    def each(self, work: Callable[[str], T], names: list[str]) -> Iterator[T | BonsaiError]:
        """What `work` gives or raises for each name, in order. It runs on several at once."""

        def attempt(name: str) -> T | BonsaiError:
            self._cache.check_not_cancelled()
            try:
                return work(name)
            except BonsaiError as error:
                self._cache.check_not_cancelled()
                return error

        return self.threads.map(attempt, names) if names[1:] else map(attempt, names)

    def capture(
        self,
        url: str,
        old: Entry | None,
        *,
        conditional: bool = True,
        rendered: bool = False,
        replace_any: bool = False,
        may_follow: Callable[[str], bool] | None = None,
    ) -> Page | None:
        """The page to replace `old`, or None if the server says that `old` is still right.

        Unless `conditional`, the page is asked for as if it were new. Unless `replace_any`,
        an answer that is plainly another page than the cached one is an error.
        """
        known = None
        if old and conditional:
            meta = old.meta
            found_at = meta.final_url or meta.requested_url
            known = Validators(meta.etag, meta.last_modified, meta.source_doc_url, found_at)
            rendered |= old.meta.capture_method == "browser_fallback"
        page = self.capturer.capture(url, known=known, rendered=rendered, may_follow=may_follow)
        if page and (old or replace_any):
            self._may_have_replaced = True
        if page and not replace_any:
            # The answer would replace the entry that was asked about, and any for where it led.
            at_target = self._cache.store.cited_as(urls.normalize(page.url))
            for cached in filter(None, [old, *at_target]):
                # A first fetch has nothing to compare with, and saves 2 ms by not loading this.
                from bonsai.library.fetching.wrong_pages import check_same_page

                check_same_page(cached, page)
        return page

    def fetch(self, requested: str, request: Request) -> Fetched:
        """The server gets `requested` as it is, and the entry is keyed by its normal form."""
        url = urls.normalize(requested)
        try:
            found, page = self._fetch_under_lock(requested, request)
        except FetchError as error:
            cached = self._cached(url)
            # A redirect that is gone says nothing of the page that it led to.
            is_own = cached and url in (cached.meta.normalized_url, cached.meta.url)
            if cached and is_own and error.status in GONE:
                cached = mark_gone(self._cache, cached)
            return _stale(cached, request, error)
        return unite(self._cache, request, found, page) if page else found

    def _cached(self, url: str) -> Entry | None:
        """The URL's own entry, or the fetched one that it led to."""
        entry = self._cache.store.find(url)
        return None if entry and entry.meta.imported and entry.meta.url != url else entry

    def _fetch_under_lock(self, url: str, request: Request) -> tuple[Fetched, Page | None]:
        """What is now stored under `url`, and the page if it was downloaded."""
        store = self._cache.store
        with editing(store, urls.page_key(urls.normalize(url))) as slot:
            # Read again: whoever held the lock may have done the work.
            old = store.get(slot.key)
            try:
                if old and satisfies(old, request, self._started):
                    return PageSaver(self._cache, slot, request, old.storage).hit(old), None
                return self._download(slot, url, old, request)
            except StaysInProject:
                if old is None or old.meta.imported:
                    raise
                # A label holds a secret. The project's text may not go global, but the web's may.
                return self._download(slot, url, old, request._replace(force=True))

    def _download(
        self, slot: Slot, url: str, old: Entry | None, request: Request
    ) -> tuple[Fetched, Page | None]:
        store, force = self._cache.store, request.force
        check_replaceable(self._cache, slot.key, request)
        cached = old or self._cached(urls.normalize(url))
        known = None if force else cached
        saver = PageSaver(self._cache, slot, request, known.storage if known else store.storage)
        was_rendered = bool(known and known.meta.capture_method == "browser_fallback")
        # What a page's scripts draw need not resemble the HTML that was cached.
        replace_any = force or (request.rendered and not was_rendered)
        rendered = request.rendered or was_rendered
        page = self.capture(
            url, known, conditional=bool(old), rendered=rendered, replace_any=replace_any
        )
        latest = store.get(slot.key)
        if latest and latest != old and satisfies(latest, request, self._started):
            # Another process stopped waiting for the lock, and what it wrote is newer.
            return saver._replace(storage=latest.storage).hit(latest), None
        if page:
            return saver.page(url, page, visit_record(page), cached), page
        assert old, "only a conditional request is answered with no page"
        return saver.not_modified(old), None


def _stale(old: Entry | None, request: Request, error: FetchError) -> Fetched:
    """Serve the old copy if it is within its grace, and otherwise fail."""
    if old is None:
        raise error
    state = old.meta.freshness(request.policy)
    if state == "fresh" and not (request.check or request.rendered):
        state = "stale_grace"  # It is gone, or the URL may no longer redirect to it.
    if state == "stale_grace" and not request.force:
        return Fetched(old, "stale", state, problem=error)
    step = Step("show", citation(old.meta.normalized_url, old.key))
    failure = FetchError(f"{error.message} The cached copy is kept.", step, error.status)
    failure.suggestions += error.suggestions
    raise failure from error
