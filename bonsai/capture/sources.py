"""One capture: choose the best source for a URL, and read it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bonsai import debug
from bonsai.capture import alternates, viewers
from bonsai.capture.address import parse, shown
from bonsai.capture.content_type import is_llms_txt, kind_of, suffix
from bonsai.capture.deadline import Deadline
from bonsai.capture.errors import CHECK_URL, Declined, incomplete
from bonsai.capture.html import Extraction
from bonsai.capture.http.client import HttpClient, HttpRequest, is_sendable
from bonsai.capture.http.status import failure
from bonsai.capture.records import Method, Page, Response, Validators
from bonsai.capture.soft_errors import accepted
from bonsai.capture.truncation import is_open_ended
from bonsai.errors import GONE, FetchError

if TYPE_CHECKING:
    from bonsai.capture.browser.renderer import Rendering

# The same for every request, since validators belong to one representation.
_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
_HTML = "text/html"
_MAX_REFRESHES = 5
_MAX_FRAMES = 4
_LONGEST_VIEWER = 1000
"""Characters of text. A page with more is read for itself, whatever else it shows."""
_UNKNOWN = Validators()


class _Unchanged(Exception):
    """The page still offers the Markdown that is cached, and that has not changed."""


class Job(NamedTuple):
    client: HttpClient
    convert: Callable[[Response, Deadline], Extraction]
    render: Callable[[str, Deadline], "Rendering | str"]
    guesses: alternates.Guesses
    deadline: Deadline
    may_follow: Callable[[str], bool] | None

    def fetched(self, url: str, known: Validators) -> Page | None:
        """The page, or None if it has not changed since `known`.

        The check always starts at `url`, which may now lead to another page than it did.
        """
        if raw := alternates.github_file(url):
            return self._github_file(url, raw, known)
        found_at = parse(known.url or url).url
        is_offered = known.source_doc_url not in (None, found_at)
        response = self._get(url, _UNKNOWN if is_offered else known)
        if response.status == 304:
            return None
        try:
            return self._page(response, known._replace(url=found_at) if is_offered else _UNKNOWN)
        except _Unchanged:
            return None

    def rendered(self, url: str) -> Page:
        """The page as the browser shows it.

        It has no validators: a script's data can change while its HTML does not.
        """
        with self.client.slot(parse(url), self.deadline):
            rendering = self.render(url, self.deadline)
        reached = rendering if isinstance(rendering, str) else rendering.response.url
        if parse(reached).url != parse(url).url:
            self._check_may_follow(reached)
        if isinstance(rendering, str):
            return accepted(self._read(self._get(reached)))
        found = self._read(rendering.response)
        # An app's short page still looks like a shell once its scripts have run.
        is_short = found.verdict == "shell" and rendering.has_loaded and found.page.markdown.strip()
        page = found.page if is_short else accepted(found)
        return page._replace(method="browser_fallback", notes=page.notes + rendering.notes)

    def _page(self, response: Response, stored: Validators) -> Page:
        """`stored` describes the cached copy, if that is Markdown which the page offered."""
        first = response
        for _ in range(_MAX_REFRESHES + 1):
            found = self._read(response)
            target = parse(found.refresh) if found.refresh else None
            if not target or target.url == parse(response.url).url:
                page = self._best(response, found, stored)
                # The forwarding page stays the same whatever happens to its target.
                forwarded = response is not first and not page.validators.source_doc_url
                return page._replace(validators=_UNKNOWN) if forwarded else page
            self._check_may_follow(target.url)
            response = self._get(target.url + target.route)
        raise FetchError(f"Too many meta refresh redirects from {shown(first.url)}.", CHECK_URL)

    def _best(self, response: Response, found: Extraction, stored: Validators) -> Page:
        kind = kind_of(response)
        if kind == "markdown" and not _names_markdown(response.url):
            return self._negotiated(response, accepted(found))
        if kind == "html" and parse(response.url).route and b"<script" in response.body.lower():
            # The server never sees the route, so its HTML is only the app's landing page.
            return self.rendered(response.url)
        if kind == "html" and found.verdict in ("content", "shell", "empty"):
            page = self._offered(response, found, stored) or self._framed(found)
            if page := page or self._api_description(response, found):
                return page
            if found.verdict == "shell":
                return self.rendered(response.url)
        return accepted(found)._replace(validators=_validators(response))

    def _negotiated(self, response: Response, page: Page) -> Page:
        """Markdown sent in place of the HTML, unless its components hold text that it lacks."""
        if alternates.has_components(response) and (html := self._optional(response.url, _HTML)):
            found = self._read(html)
            if found.verdict == "content" and not alternates.is_the_page(page, found.page):
                return found.page
        return _sourced(page, response, "route_markdown")

    def _offered(self, response: Response, found: Extraction, stored: Validators) -> Page | None:
        tried = {response.url}
        source = stored.source_doc_url if stored.url == response.url else None
        for alternate in alternates.alternates_of(response, found, source):
            is_pointless = alternate.guessed and not self.guesses.worth_trying(alternate.url)
            if alternate.url in tried or is_pointless:
                continue
            tried.add(alternate.url)
            answer = (
                self._stored(alternate.url, stored)
                if alternate.url == source
                else self._optional(alternate.url)
            )
            page = self._markdown(answer, alternate) if answer else None
            if alternate.guessed:
                self.guesses.record(alternate.url, found=page is not None)
            if page and alternates.is_whole(page, found, alternate):
                return _with_context(page, found)
        return None

    def _markdown(self, response: Response, alternate: alternates.Alternate) -> Page | None:
        if kind_of(response) not in ("markdown", "rst", "text") or is_llms_txt(response.url):
            return None
        page = self._readable(response)
        return page and _sourced(page, response, alternate.method)

    def _framed(self, found: Extraction) -> Page | None:
        """The first frame with text, under the address of the page that shows it."""
        origin = parse(found.page.url).origin
        for url in [each for each in found.frames if each.startswith(f"{origin}/")][:_MAX_FRAMES]:
            if (response := self._optional(url)) and (page := self._readable(response)):
                links = tuple(dict.fromkeys(found.page.links + page.links))
                return page._replace(url=found.page.url, links=links, canonical=None)
        return None

    def _api_description(self, response: Response, found: Extraction) -> Page | None:
        is_page = found.verdict == "content" and len(found.page.markdown) > _LONGEST_VIEWER
        if is_page and not viewers.shows_only_overview(response):
            return None
        description = viewers.description_behind(response, self._optional)
        page = description and self._readable(description)
        if not description or not page:
            return None
        return page._replace(
            url=found.page.url, validators=Validators(source_doc_url=description.url)
        )

    def _read(self, response: Response) -> Extraction:
        found = self.convert(response, self.deadline)
        page = self.client.credentials.masked_page(found.page)
        return found._replace(page=page._replace(open_ended=is_open_ended(response)))

    def _readable(self, response: Response) -> Page | None:
        try:
            return accepted(self._read(response))
        except FetchError as error:
            self._pass_over(response.url, error)
            return None

    def _optional(self, url: str, accept: str = _ACCEPT) -> Response | None:
        """Another source for the page, which gets only a share of the time and may fail."""
        try:
            self._check_may_follow(url)
            return self._replace(deadline=self.deadline.share(1 / 3))._get(url, accept=accept)
        except FetchError as error:
            self._pass_over(url, error)
            return None

    def _pass_over(self, url: str, error: FetchError) -> None:
        self.deadline.remaining()
        debug.log("http", f"passed over {url}: {error.message}")

    def _stored(self, url: str, known: Validators) -> Response | None:
        """Request again the Markdown source that the cached copy came from.

        None if the site has withdrawn it. A passing fault must not swap it for the HTML.
        """
        try:
            response = self._get(url, known)
        except FetchError as error:
            if error.status in GONE:
                return None
            raise
        if response.status == 304:
            raise _Unchanged
        return response

    def _github_file(self, url: str, raw: str, known: Validators) -> Page | None:
        response = self._get(raw, known)
        if response.status == 304:
            return None
        # Read as the page on github.com, so that relative links lead to its neighbours there.
        found = self._read(response._replace(url=parse(url).url))
        return _sourced(accepted(found), response, "github_source")

    def _get(self, url: str, known: Validators = _UNKNOWN, accept: str = _ACCEPT) -> Response:
        request = HttpRequest(url, accept, known, self.may_follow, vet=kind_of)
        response = self.client.get(request, self.deadline)
        unchanged = response.status == 304 and (known.etag or known.last_modified)
        # 202 and 206 carry a promise or a piece, never the page.
        if response.status not in (200, 203) and not unchanged:
            raise failure(response)
        return self._confirmed(request, response) if is_open_ended(response) else response

    def _confirmed(self, request: HttpRequest, first: Response) -> Response:
        """Download the body again, since two cuts seldom fall in the same place."""
        second = self.client.get(request._replace(known=_UNKNOWN), self.deadline)
        if second.status != first.status:
            raise failure(second)
        shorter, longer = sorted((first, second), key=lambda response: len(response.body))
        if shorter.body != longer.body and longer.body.startswith(shorter.body):
            raise incomplete("the transfer was cut short")
        return longer

    def _check_may_follow(self, url: str) -> None:
        if self.may_follow and not self.may_follow(url):
            raise Declined(url)


def _names_markdown(url: str) -> bool:
    return suffix(url) in (".md", ".markdown", ".mdx", ".txt")


def _validators(response: Response) -> Validators:
    if is_open_ended(response):
        return _UNKNOWN  # Or a copy that was cut would be called unchanged for ever.
    values = (response.headers.get(name, "") for name in ("etag", "last-modified"))
    return Validators(*(value if is_sendable(value) else None for value in values))


def _sourced(page: Page, response: Response, method: Method) -> Page:
    validators = _validators(response)._replace(source_doc_url=response.url)
    return page._replace(method=method, validators=validators)


def _with_context(page: Page, found: Extraction) -> Page:
    """Offered Markdown, with what only the HTML knew."""
    html = found.page
    has_content = found.verdict == "content"
    return html._replace(
        title=html.title if has_content else page.title,
        markdown=page.markdown,
        method=page.method,
        confidence=page.confidence,
        notes=page.notes,
        validators=page.validators,
        open_ended=page.open_ended,
        links=html.links if has_content else tuple(dict.fromkeys(html.links + page.links)),
    )
