"""Small questions and edits on the parsed tree.

In a selector, write `*:is(a,b) c`. Without the star, Lexbor checks only the parent of `c`.
A node is found once for each selector of a list that it matches, but only once by `:is(a,b)`.
Each selector of a list is tried on every element, so a long list is quicker behind a test that few
pass, as in `[role]:is(…)`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode as Node

from bonsai.capture.html.patterns import Pattern

__all__ = ["Node"]

HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
HEADINGS = "h1,h2,h3,h4,h5,h6"
_FEW = 30
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")


def attribute(node: Node, name: str) -> str:
    return node.attrs.get(name) or ""


def first_attribute(node: Node, names: Iterable[str]) -> str:
    """The value of the first of these attributes that has one."""
    return next(filter(None, (attribute(node, name) for name in names)), "")


def text_of(node: Node) -> str:
    """The node's text on one line."""
    return " ".join(node.text().split())


def heading_text(heading: Node) -> str:
    """The heading's words, without the sign of its permalink."""
    return text_of(heading).strip("#¶ ")


def spaced_text(node: Node) -> str:
    """The node's text on one line, with a space wherever an element starts or ends."""
    return " ".join(node.text(separator=" ").split())


def size_of(node: Node) -> int:
    """How much there is to read in the node."""
    return len("".join(node.text().split()))


def link_share(node: Node) -> float:
    return sum(map(size_of, node.css("a[href]"))) / (size_of(node) or 1)


def holds(node: Node, selector: str) -> bool:
    """Whether the node or anything in it matches."""
    return node.css_first(selector) is not None


def is_small(node: Node, most: int = _FEW) -> bool:
    """Whether it has so few elements that each of them can afford to read all of it."""
    return next(islice(node.traverse(), most, None), None) is None


def elements(node: Node) -> list[Node]:
    """The node's children, without text and comments."""
    return [child for child in node.iter() if child.is_element_node]


def children(node: Node) -> Iterator[Node]:
    """The node's children, text included."""
    return node.iter(include_text=True)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def is_inside(node: Node, outer: Node) -> bool:
    return any(parent.mem_id == outer.mem_id for parent in ancestors(node))


def is_in_listing(node: Node) -> bool:
    """Whether the node is in a <pre>, or was in an element that a rule has since replaced."""
    tags = [parent.tag for parent in ancestors(node)]
    return "pre" in tags or "html" not in tags


def neighbour(node: Node, side: str) -> Node | None:
    """The nearest element or non-blank text on one side: "prev" or "next"."""
    other: Node | None = getattr(node, side)
    while other is not None and not other.is_element_node and not _is_words(other):
        other = getattr(other, side)
    return other


def siblings(node: Node, side: str) -> Iterator[Node]:
    """Every neighbour on one side, nearest first."""
    while (other := neighbour(node, side)) is not None:
        yield (node := other)


def preceding(node: Node, root: Node) -> list[Node]:
    """All that comes before the node within `root`, as whole subtrees in reading order."""
    path = takewhile(lambda each: each.mem_id != root.mem_id, (node, *ancestors(node)))
    return [other for each in path for other in siblings(each, "prev")][::-1]


def _is_words(node: Node) -> bool:
    return bool((node.text_content or "").strip())


def is_in_sentence(node: Node) -> bool:
    sides = (neighbour(node, "prev"), neighbour(node, "next"))
    return any(side is not None and side.is_text_node for side in sides)


def first_element(node: Node) -> Node | None:
    """The element that the node starts with, unless it starts with text."""
    child = node.first_child
    if child is not None and not child.is_element_node and not _is_words(child):
        child = neighbour(child, "next")
    return child if child is not None and child.is_element_node else None


def remove(node: Node) -> None:
    # Descendants stay attached to the node, since a rule may still be holding them.
    node.decompose(recursive=False)


def create(near: Node, tag: str, text: str = "", **attributes: str) -> Node:
    """A new element in the document of `near`, not yet placed."""
    node: Node = near.parser.create_node(tag)
    for name, value in attributes.items():
        node.attrs[name] = value
    if text:
        node.insert_child(text)
    return node


def bold_line(near: Node, text: str) -> Node:
    paragraph = create(near, "p")
    paragraph.insert_child(create(near, "strong", text), move=True)
    return paragraph


def replace(old: Node, new: Node) -> None:
    if old.parent is not None:
        old.insert_before(new, move=True)
        remove(old)


def prepend(parent: Node, new: Node) -> None:
    if (first := parent.first_child) is None:
        parent.insert_child(new, move=True)
    else:
        first.insert_before(new, move=True)


def set_text(node: Node, text: str) -> None:
    """Replace all that the node holds."""
    node.inner_html = ""
    node.insert_child(text)


def set_apart(node: Node) -> None:
    node.insert_before(" ")
    node.insert_after(" ")


def wrap_children(node: Node, tag: str) -> Node:
    """Move all that the node holds into a new only child."""
    wrapper = create(node, tag)
    for child in list(node.iter(include_text=True)):
        wrapper.insert_child(child, move=True)
    node.insert_child(wrapper, move=True)
    return wrapper


@lru_cache(maxsize=4096)
def dashed(name: str) -> str:
    """A class or id in one spelling: `editLink_x1` and `edit-link-x1` are the same."""
    return _WORD_BREAK.sub("-", name).lower()


def class_of(node: Node) -> str:
    return dashed(attribute(node, "class"))


def words(alternatives: str) -> Pattern:
    """Finds any of these space-separated patterns as whole words of a dashed name."""
    return Pattern(rf"(?<![a-z0-9])(?:{'|'.join(alternatives.split())})(?![a-z0-9])")


def tokens(alternatives: str) -> Pattern:
    """Finds any of these space-separated patterns as a whole dashed class."""
    return Pattern(rf"(?<!\S)(?:{'|'.join(alternatives.split())})(?!\S)")


def _without_utilities(names: str) -> str:
    """A class such as `[&_footer]:mt-2` says nothing of what its own element is."""
    return " ".join(name for name in names.split() if "[" not in name and "(" not in name)


class Classes:
    """Elements by class attribute. A page has few distinct ones, so patterns are cheap to try."""

    def __init__(self, root: Node) -> None:
        found: dict[str, list[Node]] = {}
        own = root.mem_id
        for node in root.css("[class]"):
            if node.mem_id != own:
                found.setdefault(node.attrs.get("class") or "", []).append(node)
        self._groups = [(dashed(_without_utilities(name)), nodes) for name, nodes in found.items()]

    def matching(self, pattern: Pattern) -> list[Node]:
        return [node for name, nodes in self._groups if pattern.search(name) for node in nodes]
