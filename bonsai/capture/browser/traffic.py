"""What a tab's network events say of its page."""

from bonsai.capture.browser.devtools import Message
from bonsai.capture.errors import is_temporary
from bonsai.capture.records import Response

_WEB = ("http://", "https://")


class Traffic:
    """Tracks the requests of a tab, and which of them are finished or failed."""

    def __init__(self) -> None:
        self.document: Response | None = None
        """The status and headers of the top document, once they have come."""
        self.failure: tuple[str, str] | None = None
        """The URL of a top document that did not load, and the reason."""
        self.faults: list[Response] = []
        """Answers to the page's own requests in which a server failed, or asked for a pause."""
        self.moved_to: str | None = None
        """The URL that a page last asked to move to, before any redirect."""
        self.was_dropped = False
        """The browser will not show the top document, as with a download or a 204."""
        self._open: dict[str, str] = {}
        """The session of each unfinished request."""
        self._top_request = self._top_url = self._shown_request = ""

    @property
    def is_loading(self) -> bool:
        return bool(self._open)

    def record(self, name: str, event: Message, session: str, in_top_frame: bool) -> None:
        request = event.get("requestId", "")
        match name:
            case "Network.requestWillBeSent":
                url = event["request"]["url"]
                # Any other scheme is meant for an app, and the browser stays on the page.
                if in_top_frame and event.get("type") == "Document" and url.startswith(_WEB):
                    if self._top_request not in ("", request):
                        self.moved_to = url
                    self._top_request, self._top_url = request, url
                    self.document = self.failure = None
                    self.was_dropped = False
                # The end of a worker's own script is not reported if it is shared or stopped.
                if event["loaderId"] or event.get("type") != "Script":
                    self._open[request] = session
            case "Page.frameNavigated" if "parentId" not in event["frame"]:
                self._record_arrival(event["frame"], session)
            case "Network.responseReceived":
                self._record_response(request, event["response"])
            case "Network.loadingFinished":
                self._open.pop(request, None)
            case "Network.loadingFailed":
                self._open.pop(request, None)
                if request == self._top_request:
                    self._record_failure(event["errorText"])
            case "Target.detachedFromTarget":
                ended = event["sessionId"]
                self._open = {each: owner for each, owner in self._open.items() if owner != ended}

    def _record_arrival(self, frame: Message, session: str) -> None:
        # The page that was left made requests until now, and their end is not reported.
        self._open = {each: session for each in self._open if each == self._top_request}
        self.faults.clear()
        if frame["url"].startswith(_WEB):
            self._shown_request = frame["loaderId"]
        elif self._shown_request and "unreachableUrl" not in frame:
            self.failure = (self._top_url, f"its script left it for {frame['url']}")

    def _record_failure(self, reason: str) -> None:
        if "ABORTED" not in reason:
            self.failure = (self._top_url, reason)
        # A script that moves on to another page aborts the loading of its own, which is no fault.
        elif self._shown_request != self._top_request:
            self.was_dropped = True

    def _record_response(self, request: str, response: Message) -> None:
        if response["mimeType"] == "text/event-stream":  # It never finishes.
            self._open.pop(request, None)
        if request == self._top_request:
            headers = {name.lower(): value for name, value in response["headers"].items()}
            self.document = Response(response["url"], response["status"], headers, b"")
        elif is_temporary(response["status"]):
            self.faults.append(Response(response["url"], response["status"], {}, b""))
