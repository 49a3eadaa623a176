"""Dead ends: URLs that a page moves to, and that hold no page, such as a download or a 204."""

from bonsai.capture.address import parse, shown
from bonsai.capture.browser.proxy import GuardedProxy
from bonsai.capture.browser.settle import SOME_TEXT
from bonsai.capture.browser.traffic import Traffic
from bonsai.capture.content_type import Kind, UnsupportedType, kind_of
from bonsai.capture.errors import SAVE_BY_HAND
from bonsai.capture.http.status import failure
from bonsai.capture.records import Response
from bonsai.errors import FetchError, ask

_MOST = 3
_FORWARDING_NOTE = 150
"""Characters, as in "If the download does not start, follow this link"."""


class DeadEnds:
    """Those that the page at `url` has moved to so far."""

    def __init__(self, url: str) -> None:
        self.urls: list[str] = []
        self._page = url
        self._is_readable = False

    def add(self, url: str, answer: Response | None) -> None:
        if len(self.urls) == _MOST:
            message = f"{shown(self._page)} keeps moving to what is no page, such as {shown(url)}."
            raise FetchError(message, SAVE_BY_HAND)
        self.urls.append(url)
        self._is_readable = bool(answer and _kind(answer))

    def in_place_of(self, size: int) -> str | None:
        """The last one, if a page with this much text is only there to lead to it."""
        least = _FORWARDING_NOTE if self._is_readable else SOME_TEXT
        return self.urls[-1] if self.urls and size < least else None


def leads_to_page(traffic: Traffic, proxy: GuardedProxy) -> bool:
    """Whether the browser will show the top document as HTML, as far as is known.

    Raises if the document failed.
    """
    if document := traffic.document:
        if document.status >= 400:
            raise failure(document)
        if _kind(document) != "html":
            return False
    if traffic.failure:
        url, reason = traffic.failure
        address = parse(url)
        raise proxy.failures.get((address.host, address.port)) or FetchError(
            f"The browser could not load {shown(url)}: {shown(reason)}.",
            ask("Check that the URL opens in a browser, or try again later."),
        )
    return not traffic.was_dropped


def _kind(document: Response) -> Kind | None:
    """None if it has nothing that Bonsai reads."""
    try:
        return None if document.status in (204, 205) else kind_of(document)
    except UnsupportedType:
        return None
