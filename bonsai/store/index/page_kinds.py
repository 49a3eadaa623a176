"""Kinds of page. Some mention everything and explain little, and so rank below the manual."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

PageKind = Literal["manual", "api", "changes", "source", "index", "plugins"]
REFERENCE: tuple[PageKind, ...] = ("manual", "api")

_PATTERNS: dict[PageKind, tuple[str, str]] = {
    "changes": (
        r"(^|/)(change[-_]?logs?|releases|rel(ease)?[-_]?(notes|logs?)|whats[-_]?new)(/|$)"
        r"|(^|/)(changes|changelog[-_]\w+)$|^(history|news)$"
        r"|(^|/)(changes|changelog|release|whats[-_]?new)[-_]v?\d[\w.-]*$",
        r"\b(release notes|change ?log|release history|what.s new in)\b",
    ),
    "source": (r"(^|/)_modules/|(^|/)src/.*\.rs$", r"^source code for\b"),
    "index": (
        r"(^|/)(genindex[-\w]*|py-modindex|bookindex|contents|sitemap)$",
        r"^(general index|list of all items)$",
    ),
    "plugins": (
        r"(^|/)(plugin[-_]list|ecosystem|awesome[-\w]*)$",
        r"\b(plugin list|list of plugins|(community|third.party) (plugins|packages))\b",
    ),
}
"""For each kind, a pattern for the path without its extension, and one for the title."""
_SOURCE_FILE = r"\.(pyi?|[cm]?[jt]sx?|rs|go)$"
"""The page of a source file lists its symbols."""
_SYMBOL_DEPTH = 2
"""The headings above a symbol's text: its file, and its name."""
_CHANGELOG_HEADING = r"(?i)change ?log|release (notes|history)|v\d+\.\d+\S* \(\d{4}-\d\d-\d\d\)"


def page_kind(path: str, title: str) -> PageKind:
    path = re.sub(r"(/index)?\.(html?|mdx?|rst|txt)$|/$", "", path.lower())
    for kind, (in_path, in_title) in _PATTERNS.items():
        if re.search(in_path, path) or re.search(in_title, title.lower()):
            return kind
    return "api" if re.search(_SOURCE_FILE, path) else "manual"


def section_kind(page: PageKind, headings: Sequence[str]) -> PageKind:
    """A README often ends with the changelog, and a module's entry may have chapters under it."""
    if any(map(_is_changelog, headings)):
        return "changes"
    return "manual" if page == "api" and len(headings) > _SYMBOL_DEPTH else page


@lru_cache(maxsize=256)
def _is_changelog(heading: str) -> bool:
    return bool(re.fullmatch(_CHANGELOG_HEADING, heading))
