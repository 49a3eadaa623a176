"""Adding credentials to the requests of a rendered page: the user's, and that of our own proxy."""

from selenium.webdriver.common.devtools.latest import fetch

from bonsai.capture.address import parse
from bonsai.capture.browser.devtools import Command, Message
from bonsai.capture.browser.proxy import USER
from bonsai.capture.deadline import Deadline
from bonsai.capture.http.client import HttpClient


class Authenticator:
    """Says how each request goes on. The browser pauses them all, and each hop of a redirect.

    The user's credential goes with a visit to its host, and with what that page then asks of any
    host that has one. Another site's script or form could otherwise read or act with it.
    """

    def __init__(self, client: HttpClient, proxy_password: str, deadline: Deadline) -> None:
        self._client = client
        self._proxy_password = proxy_password
        self._deadline = deadline
        self._hosts = client.settings.credentials.keys()
        self._challenged: set[str] = set()

    def continue_request(
        self, event: Message, in_top_frame: bool, page: str | None
    ) -> Command[None]:
        """`page` is the URL of the top document, once that has begun to arrive."""
        request, request_id = event["request"], fetch.RequestId(event["requestId"])
        if event["resourceType"] == "Document":
            is_allowed = request["method"] == "GET"
        else:
            is_allowed = _authority(page or "") in self._hosts
        if not (in_top_frame and is_allowed and _authority(request["url"]) in self._hosts):
            return fetch.continue_request(request_id)
        added = self._client.credential_for(parse(request["url"]), self._deadline)
        replaced = {name.lower() for name in added}
        kept = [each for each in request["headers"].items() if each[0].lower() not in replaced]
        headers = [fetch.HeaderEntry(*each) for each in (*kept, *added.items())]
        return fetch.continue_request(request_id, headers=headers)

    def answer_challenge(self, event: Message) -> Command[None]:
        """Give our proxy its password. A second challenge comes from further on, and gets none."""
        request_id = fetch.RequestId(event["requestId"])
        answer = fetch.AuthChallengeResponse("CancelAuth")
        if event["authChallenge"].get("source") == "Proxy" and request_id not in self._challenged:
            self._challenged.add(request_id)
            answer = fetch.AuthChallengeResponse("ProvideCredentials", USER, self._proxy_password)
        return fetch.continue_with_auth(request_id, answer)


def _authority(url: str) -> str | None:
    """The host and port of a URL.

    The browser reports each URL in its normal form.
    """
    return url.split("/")[2] if url.startswith(("http://", "https://")) else None
