"""The API description behind a page that only runs Swagger UI, Redoc, Scalar or their like."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import unescape

from bonsai.capture.address import parse
from bonsai.capture.decoding import decode
from bonsai.capture.records import Response
from bonsai.errors import FetchError

MAX_REQUESTS = 5

_VIEWER = re.compile(
    rb"swagger-?ui|\bredoc\b|(?:id=.?|@scalar/)api-reference|createApiReference|<(?:rapi-doc|elements-api)",
    re.IGNORECASE,
)
_DECLARES_A_VERSION = re.compile(r"""(?m)(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?[23]""")
_EMBEDDED = re.compile(
    r"""\b(?:spec|swaggerDoc|content)["']?\s*[:=]\s*(?=\{)|api-reference[^<>]{0,300}>\s*(?=\{)"""
    r"""|[:=(]\s*+(?=\{\s*+"(?:openapi|swagger)"\s*+:)"""
)
_VALUE = r"""["'`]([^"'`\s]{1,2000})["'`]"""
# In order of trust. Where a server gives a configuration, `url` is often still the pet store demo.
_POINTERS = (
    rf"""\bconfigUrl["']?\s*:\s*{_VALUE}""",
    r"""\b(?:spec-url|data-url|apiDescriptionUrl)\s*=\s*["']?([^"'\s<>]+)""",
    rf"Redoc\.init\(\s*{_VALUE}",
    rf"""\burl["']?\s*[:=]\s*{_VALUE}""",
    r"""\bsrc=["']?([^"'\s<>]{0,500}swagger-(?:initializer|ui-init)\.js)""",
)


def shows_only_overview(page: Response) -> bool:
    """Whether the HTML lacks the operations, however long it is. Redoc 3 draws them by script."""
    return b"const __redoc_definition = {" in page.body


def description_behind(page: Response, get: Callable[[str], Response | None]) -> Response | None:
    """Follows the page's settings, through its start-up script and configuration if it has them."""
    if not _VIEWER.search(page.body):
        return None
    seen = {page.url}

    def search(response: Response) -> Response | None:
        text = decode(response.body)
        is_data = response is not page and not parse(response.url).path.endswith(".js")
        if is_data and _DECLARES_A_VERSION.search(text):
            return _as_data(response, text)
        if embedded := _embedded(text):
            return _as_data(page, embedded)
        for url in _pointers(text, page.url):
            if url not in seen and len(seen) <= MAX_REQUESTS:
                seen.add(url)
                if (answer := get(url)) and (found := search(answer)):
                    return found
        return None

    return search(page)


def _as_data(response: Response, text: str) -> Response:
    headers = {"content-type": "application/openapi; charset=utf-8"}
    return response._replace(headers=headers, body=text.encode())


def _embedded(text: str) -> str | None:
    for _, start in zip(range(MAX_REQUESTS), _EMBEDDED.finditer(text), strict=False):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start.end())
            if "openapi" in value or "swagger" in value:
                return text[start.end() : end]
    return None


def _pointers(text: str, base: str) -> Iterator[str]:
    text = unescape(text).replace("\\/", "/")
    for pattern in _POINTERS:
        for reference in re.findall(pattern, text, re.IGNORECASE):
            with suppress(FetchError):
                address = parse(reference, base)
                if not address.host.startswith("petstore") or address.host == parse(base).host:
                    yield address.url
