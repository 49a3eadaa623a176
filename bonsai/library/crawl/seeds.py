"""The pages that a site lists itself, in llms.txt and in sitemaps."""

from collections.abc import Iterator
from contextlib import suppress

from bonsai.capture.address import parse
from bonsai.capture.capturer import Capturer
from bonsai.errors import FetchError
from bonsai.library.crawl import sitemap
from bonsai.library.crawl.robots import Robots
from bonsai.library.crawl.scope import Scope

MAX_SITEMAPS = 50
MAX_FOLDERS = 4
"""How many of the folders above the crawl's are looked in, besides the root."""


def seeds(capturer: Capturer, robots: Robots, scope: Scope, start: str) -> Iterator[str]:
    """Links that may lead anywhere. A list is downloaded when the one before it is used up."""
    yield from _in_llms_txt(capturer, robots, scope)
    waiting = [start] if start.endswith((".xml", ".xml.gz")) else []
    waiting.append(f"{scope.origin}{scope.folder}sitemap.xml")
    waiting += robots.sitemaps(scope.origin) or [f"{scope.origin}/sitemap.xml"]
    yield from _in_sitemaps(capturer, robots, scope, waiting)


def _in_llms_txt(capturer: Capturer, robots: Robots, scope: Scope) -> tuple[str, ...]:
    """The links of the most specific llms.txt that covers the crawl's folder."""
    ends = [end + 1 for end, char in enumerate(scope.folder) if char == "/"]
    for end in dict.fromkeys([*ends[::-1][:MAX_FOLDERS], 1]):
        url = f"{scope.origin}{scope.folder[:end]}llms.txt"
        with suppress(FetchError):
            page = capturer.capture(url, may_follow=robots.allows) if robots.allows(url) else None
            # Some sites answer for any path with their home page.
            if page and page.is_index and page.url.endswith(".txt"):
                return page.links
    return ()


def _in_sitemaps(
    capturer: Capturer, robots: Robots, scope: Scope, waiting: list[str]
) -> Iterator[str]:
    read: set[str] = set()
    while waiting and len(read) < MAX_SITEMAPS:
        name = waiting.pop(0)
        if name in read:
            continue
        read.add(name)
        with suppress(FetchError):
            url = parse(name, scope.origin).url
            if robots.allows(url) and (response := capturer.get(url)).status == 200:
                found = sitemap.parse(response.body)
                # A large site has a sitemap for each part, and often names it after the part.
                part = scope.folder.strip("/").partition("/")[0]
                waiting += sorted(found.sitemaps, key=lambda url: part not in url)[:MAX_SITEMAPS]
                yield from found.pages
