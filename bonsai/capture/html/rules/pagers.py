"""Finds the "Previous, Up, Next" bars of manuals that have no landmarks."""

import re

from bonsai.capture.html.dom import Node, ancestors, attribute, holds, link_share, size_of

_DIRECTION = re.compile(
    r"\W{0,4}(?:Next|Prev|Previous|Up|Home|Top|Contents|Index)(?: [Pp]age)?\W{0,4}"
)
_DECLARED = "a[accesskey],a[rel=next],a[rel=prev]"
_BARS = frozenset({"p", "div", "table", "ul", "center"})
_MAX_SIZE = 300


def find(root: Node) -> list[Node]:
    declared = {link.mem_id for link in root.css(_DECLARED)}
    bars: dict[int, tuple[Node, int]] = {}
    for link in root.css("a[href]"):
        if link.mem_id in declared or _is_direction(link):
            bar = next((parent for parent in ancestors(link) if parent.tag in _BARS), root)
            bars[bar.mem_id] = bar, bars.get(bar.mem_id, (bar, 0))[1] + 1
    return [bar for bar, count in bars.values() if _is_pager(bar, count)]


def _is_direction(link: Node) -> bool:
    label = link.text()
    if not label and (image := link.css_first("img")):
        label = attribute(image, "alt")
    return bool(_DIRECTION.fullmatch(label)) and not holds(link, "code")


def _is_pager(bar: Node, directions: int) -> bool:
    if size_of(bar) > _MAX_SIZE or holds(bar, "h1,h2,h3"):
        return False
    is_marked = holds(bar, f"{_DECLARED},a>img")
    return (is_marked and directions > 1) or (
        link_share(bar) > 0.5 and (is_marked or directions > 1)
    )
