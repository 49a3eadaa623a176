"""Load a page in the browser, wait for its content, and hand back its HTML."""

import threading
import time
from contextlib import closing
from typing import NamedTuple

from bonsai import debug
from bonsai.capture.address import parse, shown
from bonsai.capture.browser.chromium import Chromium
from bonsai.capture.browser.dead_ends import DeadEnds, leads_to_page
from bonsai.capture.browser.devtools import Lost, Pipe, Refused
from bonsai.capture.browser.locate import locate
from bonsai.capture.browser.proxy import GuardedProxy
from bonsai.capture.browser.settle import Settling
from bonsai.capture.browser.tab import Tab
from bonsai.capture.browser.traffic import Traffic
from bonsai.capture.deadline import Deadline
from bonsai.capture.errors import TRY_LATER, http_error, too_large
from bonsai.capture.http.client import HttpClient
from bonsai.capture.records import Response
from bonsai.errors import FetchError

_TABS = 3
_POLL = 0.1
_SHARE_FOR_WAITING = 0.85
"""Of the time left. The rest is for reading and converting what there is by then."""
_LOADS_PER_PAGE = 5
"""Scripts and data may come to this many times the limit on the page itself."""
_AN_APOLOGY = 300
"""Characters."""


class Rendering(NamedTuple):
    response: Response
    notes: tuple[str, ...]
    has_loaded: bool
    """The page shows text, and no sign that it is waiting for more."""
    size: int
    """The characters of its text."""


class Renderer:
    """Thread-safe. One browser, started on first use, serves every page."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._tabs = threading.Semaphore(_TABS)
        self._starting = threading.Semaphore()
        self._lock = threading.Lock()
        self._chromium: Chromium | None = None
        self._pipe: Pipe | None = None

    def close(self) -> None:
        with self._lock:
            if self._chromium:
                self._chromium.close()
            self._chromium = self._pipe = None

    def render(self, url: str, client: HttpClient, deadline: Deadline) -> Rendering | str:
        """The page or, if `url` only leads to a file that needs no browser, that file's URL."""
        address = parse(url)
        client.guard.check(address.host, address.port, deadline)
        most_loaded = self._max_bytes * _LOADS_PER_PAGE
        with deadline.turn(self._tabs):
            pipe = self._started(deadline)
            try:
                with GuardedProxy(client.guard, deadline, most_loaded) as proxy:
                    rendering = self._load(url, pipe, proxy, client, deadline)
            except (Refused, Lost) as error:
                deadline.remaining()
                message = f"The browser failed on {shown(url)}: {shown(str(error))}."
                raise FetchError(message, TRY_LATER) from error
        client.contacted.update(proxy.contacted)
        if isinstance(rendering, str):
            return rendering
        return rendering._replace(response=client.credentials.masked(rendering.response))

    def _started(self, deadline: Deadline) -> Pipe:
        with deadline.turn(self._starting):
            if not (self._pipe and self._pipe.is_open):
                self.close()
                with self._lock:
                    deadline.remaining()  # No browser may start once the capturer has closed.
                    self._chromium = chromium = Chromium(locate())
                self._pipe = chromium.connect(deadline)
            return self._pipe

    def _load(
        self, url: str, pipe: Pipe, proxy: GuardedProxy, client: HttpClient, deadline: Deadline
    ) -> Rendering | str:
        """A page that moves to a dead end is loaded again, and kept from going there."""
        address = parse(url)
        dead_ends = DeadEnds(url)
        while True:
            with closing(Tab(pipe, proxy, client, deadline)) as tab:
                debug.log("browser", f"rendering {url}")
                tab.open(address.url + address.route, dead_ends.urls)
                if rendering := self._read(tab, proxy, deadline):
                    return dead_ends.in_place_of(rendering.size) or rendering
            if not tab.traffic.moved_to:
                return url
            dead_ends.add(tab.traffic.moved_to, tab.traffic.document)

    def _read(self, tab: Tab, proxy: GuardedProxy, deadline: Deadline) -> Rendering | None:
        """None if the tab comes to something other than a page."""
        settling = Settling(time.monotonic() + deadline.remaining() * _SHARE_FOR_WAITING)
        traffic = tab.traffic
        while True:
            tab.listen(min(_POLL, deadline.remaining()))
            proxy.check_size()
            if not leads_to_page(traffic, proxy):
                return None
            state = traffic.document and tab.run("progress")
            if not state:
                continue
            busy = state["busy"] or traffic.is_loading
            if not settling.is_done(time.monotonic(), state["size"], busy, state["placeholder"]):
                continue
            _check_not_starved(state["size"], traffic, proxy)
            page = tab.run("snapshot", self._max_bytes + 1)
            # The page may have moved on while it was read.
            if page and leads_to_page(traffic, proxy) and traffic.document:
                response = self._response(page["url"], page["html"])
                has_loaded = state["size"] > 0 and not state["placeholder"]
                return Rendering(response, _notes(traffic, proxy), has_loaded, state["size"])

    def _response(self, url: str, html: str) -> Response:
        body = html.encode(errors="replace")
        if len(body) > self._max_bytes:
            raise too_large(self._max_bytes)
        address = parse(url)
        headers = {"content-type": "text/html; charset=utf-8", "content-length": str(len(body))}
        return Response(address.url + address.route, 200, headers, body)


def _check_not_starved(size: int, traffic: Traffic, proxy: GuardedProxy) -> None:
    """Raise if the page is nearly empty because a request for its data failed.

    An app that did not get its data shows nothing, or a line of apology.
    """
    if proxy.refusal and not size:
        raise proxy.refusal
    if size < _AN_APOLOGY and (fault := _own_fault(traffic)):
        raise http_error(fault.url, fault.status)


def _own_fault(traffic: Traffic) -> Response | None:
    """Other sites' faults are mostly those of analytics and advertisements."""
    site = traffic.document and f"{parse(traffic.document.url).origin}/"
    return next((fault for fault in traffic.faults if site and fault.url.startswith(site)), None)


def _notes(traffic: Traffic, proxy: GuardedProxy) -> tuple[str, ...]:
    notes = []
    if proxy.refusal:
        notes.append("the page was refused access to a private address, and may be incomplete")
    if fault := _own_fault(traffic):
        notes.append(f"a request of the page failed with {fault.status}, so it may be incomplete")
    if traffic.is_loading:
        notes.append("the page was still loading when it was read, and may be incomplete")
    return tuple(notes)
