"""What a page says about itself, read before any of it is removed."""

import re
from typing import NamedTuple

from bonsai.capture.html import redirects
from bonsai.capture.html.blocks import Heading, plain
from bonsai.capture.html.dom import Node, attribute, heading_text, holds, text_of
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.patterns import Pattern

_GITHUB_FILE = Pattern(r"https://github\.com/[^/]+/[^/]+/(edit|blob)/[^/]+/.+")
_EDIT_LABEL = Pattern(r"\bedit\b|(improve|source of) this|page source|suggest", re.IGNORECASE)
_SEARCH_PROVIDERS = {
    "vitepress-local": "#local-search",
    "algolia-docsearch": "#docsearch,.DocSearch,link[href*=algolia]",
    "pagefind": "[data-pagefind-body],script[src*=pagefind]",
}
_MAIN_FRAME = Pattern("main|content|body|^class", re.IGNORECASE)
_LANGUAGE_TAG = Pattern(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,3}")
_TITLE_SEPARATOR = re.compile(r" [-\u2013—|·•] ")
_CHAPTER_NUMBER = Pattern(r"\d{1,2}[. ]")


class PageMetadata(NamedTuple):
    title: str
    links: tuple[str, ...]
    canonical: str | None
    redirect: redirects.Redirect | None
    markdown_alternate: str | None
    github_source: str | None
    search_provider: str | None
    language: str | None
    frames: tuple[str, ...]


def read(document: Node, links: LinkResolver) -> PageMetadata:
    def declared(selector: str) -> str | None:
        node = document.css_first(selector)
        return links.web(attribute(node, "href")) if node else None

    named = document.css_first("title:not(svg title)")
    references = [
        node.attrs.get("href") or node.attrs.get("src") or ""
        for node in document.css("a[href],area[href],frame[src],iframe[src]")
    ]
    providers = (name for name, marker in _SEARCH_PROVIDERS.items() if holds(document, marker))
    return PageMetadata(
        text_of(named) if named else "",
        tuple(dict.fromkeys(filter(None, map(links.web, dict.fromkeys(references))))),
        declared("link[rel~=canonical i]"),
        redirects.find(document, links),
        declared("link[rel~=alternate i][type^='text/markdown' i]"),
        _github_source(document),
        next(providers, None),
        _language(document),
        _frames(document, links),
    )


def _frames(document: Node, links: LinkResolver) -> tuple[str, ...]:
    """The likeliest to hold the text comes first: one named for it, or else the last."""
    frames = document.css("frame[src],iframe[src]:not(noscript *,[hidden],[width='0'])")[::-1]
    frames.sort(key=lambda frame: not _MAIN_FRAME.search(attribute(frame, "name")))
    return tuple(filter(None, (links.web(attribute(frame, "src")) for frame in frames)))


def _language(document: Node) -> str | None:
    tag = attribute(document, "lang") or attribute(document, "xml:lang")
    tag = tag.strip().lower().replace("_", "-")
    return tag if _LANGUAGE_TAG.fullmatch(tag) else None


def _github_source(document: Node) -> str | None:
    for link in document.css("a[href^='https://github.com/']"):
        if match := _GITHUB_FILE.fullmatch(attribute(link, "href")):
            label = f"{text_of(link)} {attribute(link, 'title')} {attribute(link, 'aria-label')}"
            if match[1] == "edit" or _EDIT_LABEL.search(label):
                return match[0]
    return None


def is_page_title(heading: Node, declared: str) -> bool:
    """Whether the heading says what <title> does. Either may add to it, such as a version."""
    name = heading_text(heading)
    start = _TITLE_SEPARATOR.split(declared, 1)[0]
    return bool(name and declared) and (name in declared or name.startswith(start))


def title(declared: str, headings: list[Heading]) -> str:
    """The page's own top heading, which unlike its <title> leaves out the site's name."""
    top = next((heading for heading in headings[:3] if heading.level == 1), None)
    first = plain((top or headings[0]).runs) if headings else ""
    repeats_declared = bool(first) and first in declared and len(first) * 4 > len(declared)
    is_numbered = _CHAPTER_NUMBER.match(first) and first not in declared
    if (top and not is_numbered) or repeats_declared:
        return first
    return declared or first
