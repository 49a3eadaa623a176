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
from bonsai.capture.html.rules.anchors import take_anchor

_SIGNATURE = tokens(r"sig code-header (?:member|type|tsd)-signature memproto")
_NOT_AN_ENTRY = words("label footnote citation")
_NO_PLACE_FOR_HEADINGS = frozenset({"li", "td", "th", "blockquote"})
_MAX_TITLE = 600


def rewrite(root: Node, classes: Classes) -> None:
    signatures = [*classes.matching(_SIGNATURE), *root.css("dt:not(.sig):has(>.descname)")]
    _promote_terms(root)
    for node in signatures:
        if not holds(node, "pre"):
            _set_as_code(node)


def _set_as_code(node: Node) -> None:
    node = (node.css_first(HEADINGS) or node) if node.tag == "dt" else node
    for link in node.css("a"):
        if link.text().strip() in ("¶", "#", "§"):
            remove(link)
        elif "href" in link.attrs:
            del link.attrs["href"]
    for part in node.css(".where,tr,td"):
        part.insert_before(" ")
    if holds(node, "table"):
        text = node.text()
        node.inner_html = ""
        node.insert_child(text)
    anchors = node.css("x-anchor")
    wrap_children(node, "code")
    for anchor in anchors:
        prepend(node, anchor)


def _promote_terms(root: Node) -> None:
    """Each term with an id becomes a heading, one level below what it belongs to."""
    level = 1
    enclosing: dict[int, int] = {}
    for node in root.css(f"{HEADINGS},dt"):
        if node.tag in HEADING_TAGS:
            if all(parent.mem_id not in enclosing for parent in ancestors(node)):
                level = int((node.tag or "")[1])
        elif _is_entry(node) and (name := take_anchor(node)):
            around = list(ancestors(node))
            if size_of(node) > _MAX_TITLE or any(p.tag in _NO_PLACE_FOR_HEADINGS for p in around):
                prepend(node, create(node, "x-anchor", id=name))
                continue
            owners = (enclosing[p.mem_id] for p in around[1:] if p.mem_id in enclosing)
            own = enclosing[around[0].mem_id] = min(next(owners, level) + 1, 6)
            wrap_children(node, f"h{own}").attrs["id"] = name


def _is_entry(term: Node) -> bool:
    if _NOT_AN_ENTRY.search(class_of(term)) or holds(term, HEADINGS):
        return False
    first = first_element(term)
    is_contents_line = first is not None and attribute(first, "href") and not first.id
    return not is_contents_line or bool(term.id)
