"""The links of a page, and which of them send the reader elsewhere for more."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urljoin

from bonsai.markdown.parser import ParsedText

_LONGEST_LABEL, _LONGEST_TARGET = 80, 300
_REFERRAL = re.compile(
    r"(?i)\b(?:see|refer\s+to|consult|read\s+more|learn\s+more"
    r"|(?:described|documented|explained|covered|discussed|listed|found)\s+(?:in|under|at))"
    r"\b[^.\[]*\Z"
)
_REFERRAL_REACH = 40
_PLACEHOLDER = "http://docset/"


class Link(NamedTuple):
    start: int
    label: str
    target: str


def links(text: str) -> Iterator[Link]:
    """Each link that has a label, in page order."""
    source = ParsedText(text)
    words: list[str] = []
    target = ""
    for kind, detail, span in source.events():
        if kind == "Link":
            words, target = [], detail["dest_url"]
        elif target and kind in ("Text", "Code", "SoftBreak"):
            words.append(detail or " ")
        elif kind == "/Link":
            label = " ".join("".join(words).split())
            if 0 < len(label) <= _LONGEST_LABEL and len(target) <= _LONGEST_TARGET:
                yield Link(source.start(span), label, target)
            target = ""


def cross_references(text: str) -> list[Link]:
    """The links that follow words such as "see" or "described in"."""
    return [
        link
        for link in (links(text) if "](" in text or "]:" in text else ())
        if _REFERRAL.search(text[max(link.start - _REFERRAL_REACH, 0) : link.start])
    ]


def resolve(target: str, address: str) -> str | None:
    """Where a link leads from the page at a URL or `name@version/path`, if Bonsai can go there."""
    if not target.isprintable() or " " in target:
        return None
    try:
        found = urljoin(address if "://" in address else _PLACEHOLDER + address, target)
    except ValueError:
        return None
    if found.startswith(_PLACEHOLDER):
        found = found.removeprefix(_PLACEHOLDER)
        return found if "@" in found and found.split("/")[0] == address.split("/")[0] else None
    return found if found.startswith(("http://", "https://")) else None
