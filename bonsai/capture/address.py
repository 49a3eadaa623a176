"""A URL as the WHATWG standard reads it, so that the guard, HTTP and the browser agree."""

from typing import NamedTuple

from ada_url import URL

from bonsai.errors import FetchError, ask
from bonsai.secrets import redact

_PORTS = {"http:": 80, "https:": 443}


class Address(NamedTuple):
    url: str
    """Without the fragment."""
    origin: str
    host: str
    """An IPv6 address has no brackets."""
    port: int
    path: str
    route: str
    """A fragment that picks a script's page, such as `#/guide`. Otherwise empty."""

    @property
    def authority(self) -> str:
        """The host, with its port unless that is the scheme's usual one."""
        return self.origin.partition("://")[2]


def parse(url: str, base: str | None = None) -> Address:
    try:
        parts = URL(url, base)
    except ValueError:
        raise _unusable(url, "is not a valid URL") from None
    if parts.protocol not in _PORTS:
        raise _unusable(url, "is not an http(s) URL")
    if parts.username or parts.password:
        parts.username = parts.password = ""
        raise _unusable(parts.href, "came with a user name or password, which is never sent")
    return Address(
        url=parts.href.partition("#")[0],
        origin=parts.origin,
        host=parts.hostname.strip("[]"),
        port=int(parts.port or _PORTS[parts.protocol]),
        path=parts.pathname,
        route=parts.hash if parts.hash.startswith(("#/", "#!")) else "",
    )


def shown(url: str) -> str:
    """`url` as a message may print it: no credentials, no control characters, no great length."""
    text = ascii(redact(url))[1:-1]
    return text if len(text) <= 300 else f"{text[:300]}…"


def _unusable(url: str, why: str) -> FetchError:
    return FetchError(f"{shown(url)} {why}.", ask("Find the page's own http(s) URL."))
