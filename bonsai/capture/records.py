"""What goes into a capture and what comes out. Cheap to import."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple

from bonsai.config.keys import USER_AGENT

if TYPE_CHECKING:
    from bonsai.config.auth import CredentialSource

Confidence = Literal["high", "medium", "low"]
Method = Literal["static_fetch", "browser_fallback", "route_markdown", "github_source"]

Converter = Callable[[str], str]
"""Turns cleaned HTML into Markdown. A module-level function, so that workers can be sent it."""


class Validators(NamedTuple):
    """What a conditional request needs from the stored copy."""

    etag: str | None = None
    last_modified: str | None = None
    source_doc_url: str | None = None
    url: str | None = None
    """Where the page was found. The validators are sent only there, or to `source_doc_url`."""


class Page(NamedTuple):
    """A captured page. `url` is where it was found, after redirects."""

    url: str
    title: str
    markdown: str
    method: Method = "static_fetch"
    confidence: Confidence = "high"
    notes: tuple[str, ...] = ()
    validators: Validators = Validators()
    engine: str | None = None
    framework: str | None = None
    search_provider: str | None = None
    is_index: bool = False
    """Mostly links to other pages."""
    links: tuple[str, ...] = ()
    """Every absolute link of the page, navigation included, for a crawl to follow."""
    canonical: str | None = None
    language: str | None = None
    """The language that the page declares, in lower case, such as "pt-br"."""
    authenticated: bool = False
    """One of the user's credentials went with a request for it."""
    public_host: bool = False
    """Every host that was asked for it is known to have a public address."""
    open_ended: bool = False
    """Nothing marked the end of the answer, so it may have been cut short."""


class Response(NamedTuple):
    """A whole, decompressed HTTP answer. Header names are lower case."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes


SiteCapture = Callable[[str, Callable[[str], Response]], Page | None]
"""A plugin's capture of one site: given the URL and a guarded GET, a page, or None to decline."""


class Settings(NamedTuple):
    timeout: float = 30
    """Seconds for one whole capture: every hop, retry and the conversion."""
    max_bytes: int = 20 * 1024 * 1024
    allow_hosts: tuple[str, ...] = ()
    converter: Converter | None = None
    """None is the built-in converter."""
    user_agent: str = USER_AGENT.default
    credentials: Mapping[str, "CredentialSource"] = MappingProxyType({})
    """By host, with its port unless that is the scheme's usual one."""
