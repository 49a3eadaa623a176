"""The way in to capture: a URL goes in, and a clean page or a `FetchError` comes out."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Self

from bonsai.capture.address import Address, parse, shown
from bonsai.capture.alternates import Guesses
from bonsai.capture.convert import cleaned, convert, is_heavy
from bonsai.capture.deadline import Deadline, Interruption
from bonsai.capture.guard import Guard
from bonsai.capture.html import Extraction
from bonsai.capture.http.client import HttpClient, HttpRequest
from bonsai.capture.records import Page, Response, Settings, SiteCapture, Validators
from bonsai.capture.sources import Job
from bonsai.errors import BonsaiError, FetchError, ask

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from bonsai.capture.browser.renderer import Renderer, Rendering

PUBLIC_RATE = 10
"""Requests a second that a crawl sends to a public host."""


class Capturer:
    """One for a command or a batch. Thread-safe; `close` also interrupts captures under way.

    `site_for(host)` gives a plugin's capture for that host, which is tried first. `executor`
    runs the conversions of ordinary pages, and may be a process pool.
    """

    def __init__(
        self,
        settings: Settings,
        site_for: Callable[[str], SiteCapture | None] = lambda host: None,
        executor: "Executor | None" = None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        self._settings = settings
        self._site_for = site_for
        self._executor = executor
        self._guard = Guard(settings.allow_hosts)
        self._client = HttpClient(self._guard, settings)
        self._guesses = Guesses()
        # Threads share one interpreter, so more at once would only run down each other's time.
        self._conversions = threading.Semaphore(2)
        self._interruption = Interruption(cancelled)
        self._lock = threading.Lock()
        self._renderer: Renderer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._interruption.close()
        with self._lock:
            if self._renderer:
                self._renderer.close()
        self._client.close()

    def pace(self, rate: float | None = None) -> None:
        """Send each host at most `rate` requests a second. By default only public ones wait."""

        def interval(address: Address) -> float:
            if rate is None and self._guard.allows(address.host, address.port):
                return 0
            return 1 / (rate or PUBLIC_RATE)

        self._client.interval = interval

    def capture(
        self,
        url: str,
        *,
        known: Validators | None = None,
        rendered: bool = False,
        may_follow: Callable[[str], bool] | None = None,
    ) -> Page | None:
        """The page at `url`, or None if it has not changed since `known`.

        `may_follow` is asked about each other URL that the page leads to. A redirect that it
        turns down raises `Declined`; offered Markdown that it turns down is left unread.
        """
        deadline, client = self._deadline(), self._client.for_one_page()
        page = self._from_plugin(url, client, deadline)
        if page is None:
            render = partial(self._render, client)
            job = Job(client, self._convert, render, self._guesses, deadline, may_follow)
            page = job.rendered(url) if rendered else job.fetched(url, known or Validators())
        is_public = bool(client.contacted) and all(map(self._guard.found_public, client.contacted))
        return page and page._replace(authenticated=client.authenticated, public_host=is_public)

    def get(self, url: str, may_follow: Callable[[str], bool] | None = None) -> Response:
        """A guarded GET under the same limits. Any status is returned."""
        return self._client.get(HttpRequest(url, may_follow=may_follow), self._deadline())

    def _deadline(self) -> Deadline:
        return Deadline(self._settings.timeout, self._interruption)

    def _from_plugin(self, url: str, client: HttpClient, deadline: Deadline) -> Page | None:
        site = self._site_for(parse(url).host)
        if site is None:
            return None

        def capture() -> Page | None:
            page = site(url, lambda url: client.get(HttpRequest(url), deadline))
            if page is not None and not page.markdown.strip():
                raise ValueError("it returned an empty page")
            return page and cleaned(page)

        try:
            return deadline.run(capture)
        except BonsaiError:
            raise
        except (Exception, SystemExit) as error:
            name = f"{site.__module__}.{getattr(site, '__qualname__', type(site).__name__)}"
            raise FetchError(
                f"The site plugin {name} failed on {shown(url)}: {shown(repr(error))}.",
                ask("Report this to the plugin's author, or uninstall the plugin."),
            ) from error

    def _convert(self, response: Response, deadline: Deadline) -> Extraction:
        work = partial(convert, response, self._settings.converter)
        try:
            if is_heavy(response):
                with deadline.turn(self._conversions), self._worker(deadline) as worker:
                    return deadline.run_on(worker, work)
            if self._executor:
                return deadline.run_on(self._executor, work)
            with deadline.turn(self._conversions):
                return deadline.run(work)
        except BonsaiError:
            raise
        except Exception as error:  # One odd page must not end a batch.
            message = f"Could not convert {shown(response.url)}: {shown(repr(error))}."
            raise FetchError(message, ask("Report this, with the URL, as a fault.")) from error

    def _worker(self, deadline: Deadline) -> "Executor":
        """A process for one page, which ends with it. A thread could only be abandoned."""
        from bonsai.capture.workers import MEMORY, Workers

        scale = max(self._settings.max_bytes / Settings().max_bytes, 1)
        return Workers(deadline.remaining() + 1, int(MEMORY * scale))

    def _render(self, client: HttpClient, url: str, deadline: Deadline) -> "Rendering | str":
        from bonsai.capture.browser.renderer import Renderer

        with self._lock:
            deadline.remaining()  # No browser may start after `close`.
            self._renderer = self._renderer or Renderer(self._settings.max_bytes)
        return self._renderer.render(url, client, deadline)
