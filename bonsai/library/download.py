"""The part of a fetch that uses the network and writes. Fetch, refresh and crawl all share it."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Self

from bonsai import freshness, urls
from bonsai.capture.records import Page, Validators
from bonsai.errors import BonsaiError, FetchError, run
from bonsai.library import compose
from bonsai.library.cache import Cache
from bonsai.library.fetch import Fetched, Request, will_do
from bonsai.markdown import changes
from bonsai.secrets import redact
from bonsai.store.entry import Entry, Storage
from bonsai.store.writer import Slot, StaysInProject, editing

if TYPE_CHECKING:
    from bonsai.capture.capturer import Capturer

THREADS = 8


class Downloader:
    """Shares connections and a browser among the fetches of one command."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._started = freshness.now()
        self._starting = Lock()
        self._capturer: Capturer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._capturer:
            self._capturer.close()

    @property
    def capturer(self) -> "Capturer":
        with self._starting:
            if self._capturer is None:
                from bonsai.library.capturing import new_capturer

                self._capturer = new_capturer(self._cache)
            return self._capturer

    def each(
        self, normalized: Sequence[str], request: Request
    ) -> Iterator[tuple[str, Fetched | BonsaiError]]:
        """Each URL with its outcome, in order."""

        def attempt(url: str) -> tuple[str, Fetched | BonsaiError]:
            try:
                return url, self.fetch(url, request)
            except BonsaiError as error:
                return url, error

        if len(normalized) == 1:
            yield attempt(normalized[0])
            return
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(THREADS)
        try:
            yield from pool.map(attempt, normalized)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def fetch(self, url: str, request: Request) -> Fetched:
        store = self._cache.store
        with editing(store, urls.page_key(url)) as slot:
            # Read again: whoever held the lock may have done the work.
            old = store.get(slot.key)
            try:
                return self._update(slot, url, old, request)
            except StaysInProject:
                if old is None or old.meta.imported:
                    raise
                # A label holds a secret. The project's text may not go global, but the web's may.
                return self._download(slot, url, old, request._replace(force=True))

    def _update(self, slot: Slot, url: str, old: Entry | None, request: Request) -> Fetched:
        if old and will_do(old, request, self._started):
            return self._relabel(slot, old, request)
        return self._download(slot, url, old, request)

    def _download(self, slot: Slot, url: str, old: Entry | None, request: Request) -> Fetched:
        known, rendered = None, request.rendered
        if old and not request.force:
            rendered |= old.meta.capture_method == "browser_fallback"
            known = Validators(old.meta.etag, old.meta.last_modified, old.meta.source_doc_url)
        try:
            page = self.capturer.capture(url, known=None if rendered else known, rendered=rendered)
        except FetchError as error:
            return _stale(old, request, error)
        return self.keep(slot, url, page, old, request)

    def _relabel(self, slot: Slot, old: Entry, request: Request) -> Fetched:
        found = Fetched(old, "hit", old.meta.freshness(request.policy))
        meta = request.labels.applied_to(old.meta)
        if meta == old.meta:
            return found
        return self._save(slot, found._replace(entry=old._replace(meta=meta)), old.storage)

    def keep(
        self, slot: Slot, url: str, page: Page | None, old: Entry | None, request: Request
    ) -> Fetched:
        """Store what a capture gave: a page, or None for "not modified"."""
        storage = old.storage if old and not request.force else self._cache.store.storage
        if page is None:
            assert old, "only a conditional request is answered with no page"
            now = freshness.to_stamp(freshness.now())
            entry = old._replace(
                meta=request.labels.applied_to(old.meta)._replace(validated_at=now)
            )
        else:
            entry = compose.compose(self._cache, compose.from_page(url, page), request.labels, old)
        if old is None:
            return self._save(slot, Fetched(entry, "miss", "none", page=page), storage)
        found = Fetched(
            entry,
            "refreshed" if page else "revalidated",
            old.meta.freshness(request.policy),
            _changed_sections(old.detailed, entry.detailed),
            page=page,
        )
        return self._save(slot, found, storage)

    def _save(self, slot: Slot, found: Fetched, storage: Storage) -> Fetched:
        store = self._cache.store
        try:
            saved = slot.save(found.entry, storage)
        except OSError as error:
            path = store.root(storage).path(slot.key)
            store.warn(f"Not cached: could not write {error.filename or path} ({error.strerror}).")
            entry = found.entry._replace(path=path, storage=storage)
            return found._replace(entry=entry, stored=False)
        return found._replace(
            entry=saved.entry, redirected=saved.redirected, stored=not store.read_only
        )


def _changed_sections(before: str, after: str) -> tuple[str, ...]:
    if before == after:
        return ()
    # "" is the top of the page. It also stands for a change that no one section holds.
    return tuple(changes.changed(changes.fingerprints(before), changes.fingerprints(after)) or [""])


def _stale(old: Entry | None, request: Request, error: FetchError) -> Fetched:
    """Serve the old copy if it is within its grace, and otherwise fail."""
    if old is None:
        raise error
    state = old.meta.freshness(request.policy)
    if state == "stale_grace" and not request.force:
        return Fetched(old, "stale", state, problem=error)
    step = run("show", redact(old.meta.normalized_url or old.key))
    failure = FetchError(f"{error.message} The cached copy is kept.", step, error.status)
    failure.suggestions += error.suggestions
    raise failure from error
