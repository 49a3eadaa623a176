"""Finds what a theme puts inside the container: above the title, and after the author's text."""

from collections.abc import Iterator
from itertools import takewhile

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Node,
    class_of,
    elements,
    holds,
    link_share,
    preceding,
    siblings,
    size_of,
    tokens,
    words,
)
from bonsai.capture.html.metadata import is_page_title

_TEXT_WRAPPER = tokens(
    r"prose markdown\S* mdx\S* content rich-text \S*parser-output"
    r" \S*(?:post|entry|page|docs?|article|markdown)-(?:content|body)\S*"
)
_ABOUT_THE_TITLE = words("admonition topic sub-?title package module namespace deprecat\\w+")
_NOTES = words("footnotes? references see-?also admonition callout")
_MAX_ABOVE = 700
_BRIEF = 300
_SENTENCE = 100


def find(root: Node, title: str) -> list[Node]:
    if root.tag == "body":
        return []
    return [*_above_title(root, title), *_after_text(root)]


def _above_title(root: Node, title: str) -> list[Node]:
    """Breadcrumbs, banners and menus. What the author wrote there stays."""
    heading = root.css_first("h1")
    if heading is None or not is_page_title(heading, title):
        return []
    above = [node for node in preceding(heading, root) if node.is_element_node]
    if sum(size_of(node) for node in above if link_share(node) < 0.5) > _MAX_ABOVE:
        return []
    return [node for node in above if not _is_authored(node)]


def _is_authored(node: Node) -> bool:
    if _ABOUT_THE_TITLE.search(class_of(node)) or holds(node, "code,table,h2+p,h3+p"):
        return True
    is_plain = node.tag in ("p", "blockquote", "ul", "ol", "dl") and "class" not in node.attrs
    is_link_target = not size_of(node)
    return is_plain or is_link_target or node.tag in ("h2", "h3")


def _after_text(root: Node) -> Iterator[Node]:
    """Small controls that follow the element in which a theme wraps the author's text."""
    following: list[Node] = []
    node, half = root, len(root.text()) / 2
    while inner := next((child for child in elements(node) if len(child.text()) > half), None):
        following += takewhile(lambda other: other.tag not in HEADING_TAGS, siblings(inner, "next"))
        if inner.tag == "article" or _TEXT_WRAPPER.search(class_of(inner)):
            twin = class_of(inner)
            yield from (other for other in following if _is_control(other, twin))
            return
        node = inner


def _is_control(node: Node, wrapper_class: str) -> bool:
    if not node.is_element_node or not node.attributes or class_of(node) == wrapper_class:
        return False
    if holds(node, f"{HEADINGS},code,table,dl,figure,li+li+li") or _NOTES.search(class_of(node)):
        return False
    prose = size_of(node) * (1 - link_share(node))
    return prose < _SENTENCE and size_of(node) < _BRIEF and holds(node, "a,button,time,input")
