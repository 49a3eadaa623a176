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
    neighbour,
    prepend,
    remove,
    set_apart,
    set_text,
    size_of,
    text_of,
    tokens,
    words,
    wrap_children,
)
from bonsai.capture.html.generators import Generator
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.anchors import anchor_around, take_anchor

_SIGNATURE = tokens(r"sig code-header (?:member|type|tsd)-signature memproto methodsynopsis")
_MAYBE_SIGNATURE = tokens(r"(?:\S+-)?signature function-header")
_UNNAMED = "dt:not(.sig):has(>.descname,>.def-name,>.category+span),.symbol.monospace,h3.fn"
_ENTRIES = (
    "summary[id]:has(code):not(:has(h1,h2,h3,h4)),summary:has(>a[id]>code),header:has(>a[id]>code),"
    "div[id]>div.signature:first-child:not(:has(pre,p,h1,h2,h3,h4,h5,h6)),"
    "a[name]:not([href])+div:is(.signature,.functionHeader):not(:has(pre)),.spec[id]:has(>code),"
    "x-entry,div.table>p.title"
)
"""A table that has a title and an anchor is looked up and cited as an entry is."""
_IN_TWO_PARTS = "li>span.modifier_kind:has(+.symbol)"
_LOOKS_DECLARED = Pattern(r"[(=<⇒]|::|^\s*+(?:[a-z@]\w*+ ++){0,4}[\w$.?]++ ?:")
_NOT_AN_ENTRY = words("label footnote citation")
_NO_PLACE_FOR_HEADINGS = frozenset({"li", "td", "th", "blockquote"})
_MAX_TITLE = 600


def rewrite(root: Node, classes: Classes, generator: Generator) -> None:
    entries = ",".join(filter(None, (_ENTRIES, generator.entries)))
    declared = root.css(generator.entries) if generator.entries else []
    signatures = [*classes.matching(_SIGNATURE), *root.css(_UNNAMED)]
    signatures += map(_joined, root.css(_IN_TWO_PARTS))
    signatures += filter(_is_declaration, classes.matching(_MAYBE_SIGNATURE))
    signatures += root.css(generator.signatures) if generator.signatures else []
    for heading in root.css("h2.memtitle"):  # Doxygen sets a member at the level of its group.
        heading.attrs["level"] = "3"
    _promote_terms(root, entries)
    wholes = map(_whole, signatures + declared)
    for node in {node.mem_id: node for node in wholes}.values():
        if not holds(node, "pre"):
            _set_as_code(node)


def _joined(modifiers: Node) -> Node:
    """A heading for a member that has only two loose spans, and a target at its start."""
    target = first_element(modifiers.parent or modifiers)
    heading = create(modifiers, "h4", id=attribute(target or modifiers, "id"))
    symbol = neighbour(modifiers, "next")
    modifiers.insert_before(heading, move=True)
    for part in filter(None, (modifiers, symbol)):
        heading.insert_child(part, move=True)
    set_apart(modifiers)
    return heading


def _is_declaration(node: Node) -> bool:
    """A class that is named for signatures may also be on a wrapper, or on a person's sign-off."""
    if holds(node, "p,li,dd,img") or size_of(node) > _MAX_TITLE or node.tag == "code":
        return False
    return node.tag in HEADING_TAGS or bool(_LOOKS_DECLARED.search(node.text()))


def _whole(part: Node) -> Node:
    """Where a heading has a name and then a signature, all of it is code."""
    parent = part.parent
    return parent if parent is not None and parent.tag in HEADING_TAGS else part


def _set_as_code(node: Node) -> None:
    node = node.css_first(HEADINGS) or node
    whole = text_of(node)
    for link in node.css("a"):
        if link.text().strip() in ("¶", "#", "§"):
            remove(link)
        elif link.parent is not None and text_of(link.parent) == "(source)":
            remove(link.parent)
        elif "href" in link.attrs:
            _unlink(link, whole)
    for part in node.css(".where,.decorator,.mlabel,tr,td"):
        set_apart(part)
    for flag in node.css(".signature-attributes"):
        flag.insert_before(" ")
    if holds(node, "table"):
        set_text(node, node.text())
    anchors = node.css("x-anchor")
    wrap_children(node, "code")
    for anchor in anchors:
        prepend(node, anchor)


def _unlink(link: Node, signature: str) -> None:
    """A link to a type may bear that type's name, which must not become this entry's anchor."""
    is_reference = not attribute(link, "href").startswith("#") and text_of(link) != signature
    for name in ("href", "id", "name") if is_reference else ("href",):
        if name in link.attrs:
            del link.attrs[name]


def _promote_terms(root: Node, entries: str) -> None:
    """Each term with an id becomes a heading, one level below what it belongs to.

    An <x-end> marks where its text stops, which a heading alone cannot say.
    """
    level = 1
    enclosing: dict[int, int] = {}
    last_entries: dict[int, tuple[Node, str]] = {}
    for node in root.css(f"{HEADINGS},dt,{entries}"):
        if node.tag in HEADING_TAGS:
            written = int((node.tag or "")[1])
            owner = next((enclosing[p.mem_id] for p in ancestors(node) if p.mem_id in enclosing), 0)
            if not owner:
                level = written
            elif written <= owner:  # A docstring's heading must not end the entry that holds it.
                node.attrs["level"] = str(min(owner + 1, 6))
        elif name := _entry_id(node, node.tag != "dt"):
            around = list(ancestors(node))
            if size_of(node) > _MAX_TITLE or any(p.tag in _NO_PLACE_FOR_HEADINGS for p in around):
                prepend(node, create(node, "x-anchor", id=name))
                continue
            owners = (enclosing[p.mem_id] for p in around[1:] if p.mem_id in enclosing)
            own = enclosing[around[0].mem_id] = min(next(owners, level) + 1, 6)
            wrap_children(node, f"h{own}").attrs["id"] = name
            if node.tag in ("dt", "summary", "p"):
                last_entries[around[0].mem_id] = (around[0], name)
    for entry, name in last_entries.values():
        entry.insert_after(create(entry, "x-end", of=name), move=True)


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
