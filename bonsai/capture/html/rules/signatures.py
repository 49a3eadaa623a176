"""API entries: a signature is code, and one that has an id is a section."""

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Classes,
    Node,
    ancestors,
    attribute,
    class_of,
    create,
    first_element,
    holds,
    prepend,
    remove,
    size_of,
    tokens,
    words,
    wrap_children,
)
from bonsai.capture.html.rules.anchors import anchor_around, take_anchor

_SIGNATURE = tokens(r"sig code-header (?:member|type|tsd)-signature memproto")
_NOT_AN_ENTRY = words("label footnote citation")
_NO_PLACE_FOR_HEADINGS = frozenset({"li", "td", "th", "blockquote"})
_MAX_TITLE = 600


def rewrite(root: Node, classes: Classes, entries: str) -> None:
    declared = root.css(entries) if entries else []
    signatures = [*classes.matching(_SIGNATURE), *root.css("dt:not(.sig):has(>.descname)")]
    _promote_terms(root, entries, {node.mem_id for node in declared})
    for node in signatures + declared:
        if not holds(node, "pre"):
            _set_as_code(node)


def _set_as_code(node: Node) -> None:
    node = node.css_first(HEADINGS) or node
    for link in node.css("a"):
        if link.text().strip() in ("¶", "#", "§"):
            remove(link)
        elif "href" in link.attrs:
            del link.attrs["href"]
    for part in node.css(".where,.decorator,tr,td"):
        part.insert_before(" ")
        part.insert_after(" ")
    if holds(node, "table"):
        text = node.text()
        node.inner_html = ""
        node.insert_child(text)
    anchors = node.css("x-anchor")
    wrap_children(node, "code")
    for anchor in anchors:
        prepend(node, anchor)


def _promote_terms(root: Node, entries: str, declared: set[int]) -> None:
    """Each term with an id becomes a heading, one level below what it belongs to."""
    level = 1
    enclosing: dict[int, int] = {}
    for node in root.css(f"{HEADINGS},dt,{entries}".rstrip(",")):
        if node.tag in HEADING_TAGS:
            if all(parent.mem_id not in enclosing for parent in ancestors(node)):
                level = int((node.tag or "")[1])
        elif name := _entry_id(node, node.mem_id in declared):
            around = list(ancestors(node))
            if size_of(node) > _MAX_TITLE or any(p.tag in _NO_PLACE_FOR_HEADINGS for p in around):
                prepend(node, create(node, "x-anchor", id=name))
                continue
            owners = (enclosing[p.mem_id] for p in around[1:] if p.mem_id in enclosing)
            own = enclosing[around[0].mem_id] = min(next(owners, level) + 1, 6)
            wrap_children(node, f"h{own}").attrs["id"] = name


def _entry_id(node: Node, is_declared: bool) -> str:
    if is_declared:
        return take_anchor(node) or anchor_around(node)
    return take_anchor(node) if _is_entry(node) else ""


def _is_entry(term: Node) -> bool:
    if _NOT_AN_ENTRY.search(class_of(term)) or holds(term, HEADINGS):
        return False
    first = first_element(term)
    is_contents_line = first is not None and attribute(first, "href") and not first.id
    return not is_contents_line or bool(term.id)
