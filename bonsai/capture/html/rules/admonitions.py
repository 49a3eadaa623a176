"""Notes and warnings become quotations that start with their kind."""

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    Classes,
    Node,
    ancestors,
    attribute,
    bold_line,
    class_of,
    create,
    elements,
    first_element,
    holds,
    prepend,
    remove,
    size_of,
    text_of,
    tokens,
    words,
    wrap_children,
)

_KINDS = "note tip hint info important warning warn caution danger attention error success seealso"
_KIND = words(_KINDS)
_BOX = tokens(
    r"(?:theme-)?admonition(?:block)? \S*callout alert markdown-alert custom-block"
    r" custom-container starlight-aside notecard notice \w*docs-note"
    r" note tip hint important warning caution danger attention"
)
_DECLARED = "[role=note],[data-callout-type],[data-callout],[note-type],[style*=--callout-color]"
_KIND_ATTRIBUTES = ("data-callout-type", "data-callout", "note-type", "data-type", "style")
_TITLE = words(r"title heading header label")
_SPELLED_OUT = {"warn": "warning", "seealso": "see also"}
_BOX_TAGS = frozenset({"div", "aside", "section", "blockquote", "p", "details"})
_MAX_TITLE = 120


def rewrite(root: Node, classes: Classes) -> None:
    found = [*classes.matching(_BOX), *root.css(_DECLARED)]
    boxes = {node.mem_id: node for node in found if node.tag in _BOX_TAGS}
    for box in boxes.values():
        parent = box.parent
        is_part = parent is not None and parent.mem_id in boxes and len(elements(parent)) == 1
        if not is_part and "footnote" not in class_of(box) and text_of(box):
            _quote(box)


def _quote(box: Node) -> None:
    names = (attribute(box, name) for name in _KIND_ATTRIBUTES)
    kinds = _KIND.findall(" ".join([class_of(box), *names]).lower())
    kind = _SPELLED_OUT.get(kinds[-1], kinds[-1]) if kinds else ""
    table = first_element(box)
    if table is not None and table.tag == "table" and holds(table, "td.icon,td[rowspan]>img"):
        table.attrs["role"] = "presentation"
        for icon in table.css("td.icon>img,td[rowspan]>img"):
            remove(icon)
    opening = text_of(box)[:_MAX_TITLE].lower()
    title = _title(box)
    is_labelled = holds(box, "strong,b") and _KIND.match(opening.replace("see also", "seealso"))
    is_titled = title and _KIND.search(text_of(title).lower())
    says_kind = opening.startswith(kind) or is_labelled or is_titled
    if title is not None and title.tag not in HEADING_TAGS:
        if not says_kind:
            prepend(title, create(box, "span", f"{kind.capitalize()}: "))
        wrap_children(wrap_children(title, "p"), "strong")
    elif not says_kind:
        prepend(box, bold_line(box, kind.capitalize()))
    if box.tag != "blockquote" and all(parent.tag != "td" for parent in ancestors(box)):
        wrap_children(box, "blockquote")


def _title(box: Node) -> Node | None:
    node = first_element(box)
    while node is not None:
        is_title = (
            node.tag in HEADING_TAGS or node.tag == "summary" or _TITLE.search(class_of(node))
        )
        # A wrapper such as "header-and-body" holds all of the box's text.
        is_wrapper = node.tag == "div" and size_of(node) == size_of(box) and holds(node, "div div")
        if is_title and not is_wrapper and 0 < len(text_of(node)) <= _MAX_TITLE:
            return node
        node = first_element(node)
    return None
