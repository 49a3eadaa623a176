"""What a page says about itself, read before any of it is removed."""

import re
from typing import NamedTuple

from bonsai.capture.html.blocks import Heading, plain
from bonsai.capture.html.dom import Node, ancestors, attribute, holds, text_of
from bonsai.capture.html.links import Links

_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*[\s;,]+(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_GITHUB_FILE = re.compile(r"https://github\.com/[^/]+/[^/]+/(edit|blob)/[^/]+/.+")
_EDIT_LABEL = re.compile(r"\bedit\b|(improve|source of) this|page source|suggest", re.IGNORECASE)
_SEARCH_PROVIDERS = {
    "vitepress-local": "#local-search",
    "algolia-docsearch": "#docsearch,.DocSearch,link[href*=algolia]",
    "pagefind": "[data-pagefind-body],script[src*=pagefind]",
}
_CHAPTER_NUMBER = re.compile(r"\d{1,2}[. ]")
_STUB_SIZE = 500
_STUB_DELAY = 30


class Refresh(NamedTuple):
    delay: int
    target: str

    def is_stub(self, size: int) -> bool:
        """A page that stays long enough to be read is a page, wherever it leads afterwards."""
        return self.delay == 0 or (self.delay <= _STUB_DELAY and size < _STUB_SIZE)


class Facts(NamedTuple):
    title: str
    links: tuple[str, ...]
    canonical: str | None
    refresh: Refresh | None
    markdown_alternate: str | None
    github_source: str | None
    search_provider: str | None


def read(document: Node, links: Links) -> Facts:
    def declared(selector: str) -> str | None:
        node = document.css_first(selector)
        return links.web(attribute(node, "href")) if node else None

    named = document.css_first("title:not(svg title)")
    references = [
        node.attrs.get("href") or node.attrs.get("src") or ""
        for node in document.css("a[href],area[href],frame[src]")
    ]
    providers = (name for name, marker in _SEARCH_PROVIDERS.items() if holds(document, marker))
    return Facts(
        text_of(named) if named else "",
        tuple(dict.fromkeys(filter(None, map(links.web, references)))),
        declared("link[rel~=canonical i]"),
        _refresh(document, links),
        declared("link[rel~=alternate i][type^='text/markdown' i]"),
        _github_source(document),
        next(providers, None),
    )


def _refresh(document: Node, links: Links) -> Refresh | None:
    for tag in document.css("meta[http-equiv=refresh i]"):
        match = _REFRESH.match(attribute(tag, "content"))
        # In <noscript> it leads to a "turn on JavaScript" page.
        if match and all(parent.tag != "noscript" for parent in ancestors(tag)):
            target = links.web(match[2].strip())
            if target and links.fragment(f"{target}#") is None:
                return Refresh(int(match[1]), target)
    return None


def _github_source(document: Node) -> str | None:
    for link in document.css("a[href^='https://github.com/']"):
        if match := _GITHUB_FILE.fullmatch(attribute(link, "href")):
            label = f"{text_of(link)} {attribute(link, 'title')} {attribute(link, 'aria-label')}"
            if match[1] == "edit" or _EDIT_LABEL.search(label):
                return match[0]
    return None


def title(declared: str, headings: list[Heading]) -> str:
    """The page's own top heading, which unlike its <title> leaves out the site's name."""
    top = next((heading for heading in headings[:3] if heading.level == 1), None)
    first = plain((top or headings[0]).runs) if headings else ""
    repeats_declared = bool(first) and first in declared and len(first) * 4 > len(declared)
    is_numbered = _CHAPTER_NUMBER.match(first) and first not in declared
    if (top and not is_numbered) or repeats_declared:
        return first
    return declared or first
