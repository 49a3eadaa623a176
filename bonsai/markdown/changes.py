"""Which sections differ between two versions of a page."""

from collections.abc import Mapping
from hashlib import sha256
from itertools import pairwise

from bonsai.markdown.sections import sections


def own_texts(text: str) -> dict[str, str]:
    """Each section without its subsections, by anchor. Text before the first is under ""."""
    starts = [("", 0), *((section.anchor, section.start) for section in sections(text))]
    return {
        anchor: own
        for (anchor, start), (_, end) in pairwise([*starts, ("", len(text))])
        if (own := text[start:end].replace("\r\n", "\n").rstrip()) or anchor
    }


def fingerprints(text: str) -> dict[str, str]:
    """A short hash of each section's own text, by anchor."""
    return {
        anchor: sha256(own.lstrip().encode(errors="replace")).hexdigest()[:12]
        for anchor, own in own_texts(text).items()
    }


def changed(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """The anchors added, removed or edited, in page order. A removed one keeps its old place."""
    removed_after: dict[str | None, list[str]] = {}
    survivor = None
    for anchor in before:
        if anchor in after:
            survivor = anchor
        else:
            removed_after.setdefault(survivor, []).append(anchor)
    found = removed_after.get(None, [])
    for anchor, fingerprint in after.items():
        if before.get(anchor) != fingerprint:
            found.append(anchor)
        found += removed_after.get(anchor, [])
    return found
