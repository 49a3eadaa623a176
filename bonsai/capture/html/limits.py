"""Limits on a page's shape, set well above what real documentation needs."""

import re
import sys

from bonsai.capture.html.dom import Node, holds
from bonsai.errors import FetchError, ask

MAX_DEPTH = 512
"""As deep as browsers let a page nest."""
MAX_CELLS = 1_000_000
"""In all the tables of a page, once spans are filled in."""
MAX_TAGS = 2_000_000
MAX_LINK_GROWTH = 50_000_000
"""The characters that making a page's links absolute may add. A long base would multiply it."""

# The parser's time grows with tags times depth. Below this many tags it is quick at any depth.
_FEW_TAGS = 2_000
# The estimate runs high on sloppy markup, so it only has to keep the parser safe.
_MAX_ESTIMATED_DEPTH = 2 * MAX_DEPTH
_USUAL_DEPTH = 64
_FRAMES_PER_LEVEL = 8

# Most elements hold only text, and a run of them is passed over in one match.
_LEAF = "|".join(rf"{tag}\b[^>]{{0,500}}+>[^<]*+</{tag}>" for tag in ("span", "a", "code"))
_TAG = re.compile(
    rf"<(?:/(?P<end>[A-Za-z][^\s/<>]*+)|(?:{_LEAF})(?:[^<]*+<(?:{_LEAF}))*+"
    r"|!--.*?(?:-->|\Z)|(?i:(?P<raw>script|style|textarea)\b.*?(?:</(?P=raw)|\Z))"
    r"|(?:circle|ellipse|line|path|poly\w+|rect|stop|use|mspace)\b[^<>]*+(?<=/)>"
    r"|(?P<start>[A-Za-z][^\s/<>]*+))",
    re.DOTALL,
)
_VOID = frozenset(
    "area base br col embed hr img input link meta param source track wbr".split()  # noqa: SIM905
)
_BLOCKS = re.compile("article|blockquote|d[dlt]|div|h[1-6]|li|[ou]l|pre|section|table|t[dhr]")
_CELL_PARTS = ("p", "td", "th")
_ENDED_BY_START_OF = {
    "a": ("a",),
    "p": ("p",),
    "option": ("option",),
    "li": ("p", "li"),
    "dt": ("p", "dt", "dd"),
    "dd": ("p", "dt", "dd"),
    "td": _CELL_PARTS,
    "th": _CELL_PARTS,
    "tr": (*_CELL_PARTS, "tr"),
}


def check_source(html: str) -> None:
    """Refuse what would stall the parser, judging by the tags alone."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise _refusal(f"it has more than {MAX_TAGS:,} tags")
    if tags < _FEW_TAGS:
        return
    stack = [""]
    for match in _TAG.finditer(html):
        if match.lastgroup == "end":
            name = match["end"].lower()
            if stack[-1] == name:
                stack.pop()
            else:
                _close_across(stack, name)
        elif match.lastgroup == "start" and (name := match["start"].lower()) not in _VOID:
            while stack[-1] in _ENDED_BY_START_OF.get(name, ()):
                stack.pop()
            stack.append(name)
            if len(stack) > _MAX_ESTIMATED_DEPTH:
                raise _too_deep()


def _close_across(stack: list[str], name: str) -> None:
    """A block's end tag closes all that is open in it. Any other closes its own element alone."""
    if name in stack:
        start = len(stack) - 1 - stack[::-1].index(name)
        del stack[start : None if _BLOCKS.fullmatch(name) else start + 1]


def check_tree(root: Node) -> None:
    """Refuse a tree that is too deep, and make room to recurse through any other."""
    if not _is_deeper(root, _USUAL_DEPTH):
        return
    if _is_deeper(root, MAX_DEPTH):
        raise _too_deep()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))


def _is_deeper(root: Node, depth: int) -> bool:
    # Every level has a first child, and to try only those takes half the time.
    return holds(root, "*>" * depth + ":first-child")


class CellCount:
    """Counts the cells of a page's tables, and refuses the page when there are too many."""

    def __init__(self) -> None:
        self._total = 0

    def add(self, cells: int) -> None:
        self._total += cells
        if self._total > MAX_CELLS:
            raise _refusal(f"its tables have more than {MAX_CELLS:,} cells")


def check_links(growth: int) -> None:
    if growth > MAX_LINK_GROWTH:
        raise _refusal(f"its links grow by more than {MAX_LINK_GROWTH:,} characters when resolved")


def _too_deep() -> FetchError:
    return _refusal(f"its elements nest more than {MAX_DEPTH} deep")


def _refusal(reason: str) -> FetchError:
    step = "Save the part that you need as Markdown, and store it with `bonsai import`."
    return FetchError(f"The page was refused: {reason}.", ask(step))
