"""Failures that more than one way of capturing can meet."""

from http import HTTPStatus

from bonsai.capture.address import parse, shown
from bonsai.config.auth import may_get_credentials
from bonsai.errors import FetchError, Next, ask

CHECK_URL = ask("Check the URL: the page may have moved or been removed.")
TRY_LATER = ask("Try again later.")
SAVE_BY_HAND = ask("Open the page yourself, and store its text with `bonsai import`.")


class Declined(FetchError):
    """The caller's `may_follow` turned down `url`, which was not requested."""

    def __init__(self, url: str) -> None:
        super().__init__(
            f"The page leads to {shown(url)}, which is not to be followed.",
            ask("Fetch that URL by itself if it is wanted."),
        )
        self.url = url


class Challenged(FetchError):
    """The site answered with a test that only a person's browser is meant to pass."""

    def __init__(self, url: str, status: int | None = None) -> None:
        message = f"{shown(url)} answered with a bot challenge, not the page."
        super().__init__(message, SAVE_BY_HAND, status)


def sign_in(url: str) -> Next:
    """The next step for a page that needs a login."""
    if not may_get_credentials(url):
        return ask(
            "A credential is never sent over plain HTTP, so use the page's https:// URL, with "
            "`bonsai auth add`. Otherwise store its text with `bonsai import`."
        )
    return ask(
        f"If you have a token for it, run `bonsai auth add {parse(url).authority} --env VAR`, "
        "or renew the one that `bonsai auth list` shows. "
        "Otherwise open the page yourself, and store its text with `bonsai import`."
    )


def http_error(url: str, status: int, wait: float | None = None) -> FetchError:
    """`wait` is what the server asked for with Retry-After."""
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    message = f"HTTP {status}{phrase} from {shown(url)}."
    if wait:
        message += f" The server asks for a wait of {wait:.0f} s (Retry-After)."
        return FetchError(message, ask(f"Try again in {wait:.0f} s."), status)
    return FetchError(message, _step_after(url, status), status)


def incomplete(why: str) -> FetchError:
    return FetchError(f"The page is incomplete: {why}.", TRY_LATER)


def too_large(max_bytes: int) -> FetchError:
    return FetchError(
        f"The page is too large: over the limit of {max_bytes:,} bytes.",
        ask("Fetch a smaller page, or raise the limit with BONSAI_MAX_BYTES."),
    )


def _step_after(url: str, status: int) -> Next:
    if status in (401, 403):
        return sign_in(url)
    if status in (402, 451):
        return SAVE_BY_HAND
    if status == 406:
        return ask("The site turns this client away. Try another user_agent, or --rendered.")
    if status == 407:
        return ask("Put the proxy's user name and password in its URL in http_proxy.")
    return TRY_LATER if status in (202, 408) or is_temporary(status) else CHECK_URL


def is_temporary(status: int) -> bool:
    """Whether the server is failing or overloaded, and so may answer later."""
    return status == 429 or status >= 500
