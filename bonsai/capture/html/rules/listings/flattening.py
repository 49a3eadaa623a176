"""Replaces each <pre> by one that holds only its exact text, and names its language."""

from bonsai.capture.html.dom import (
    Node,
    attribute,
    class_of,
    create,
    elements,
    holds,
    is_in_listing,
    is_in_sentence,
    neighbour,
    remove,
    text_of,
    words,
    wrap_children,
)
from bonsai.capture.html.rules.listings import (
    code_labels,
    code_text,
    gutters,
    languages,
)

_CONTROL = words(r"copy\w* btn button buttons")
_HEADER = words("head header filename title caption lang language")


def rewrite(root: Node) -> None:
    _remove_trailing_controls(root)
    code_text.restore_gaps(root)
    for pre in root.css("pre"):
        if not is_in_listing(pre):
            _flatten(pre)


def _flatten(pre: Node) -> None:
    """Several <code> children that name their languages are alternatives, not one listing."""
    _move_out_header(pre)
    if _is_dark_copy(pre):
        remove(pre)
        return
    parts = [child for child in elements(pre) if child.tag == "code"]
    if len(parts) < 2 or not all(map(languages.declared_on, parts)) or is_in_sentence(parts[0]):
        _end_lines(parts)
        parts = [pre]
    for part in parts:
        language = languages.of(part)
        text = code_text.of(part)
        if gutters.is_gutter(pre, text):
            continue
        gutters.remove_column(pre, text)
        language = code_labels.read(pre, language)
        listing = create(pre, "pre", text, language=language)
        for name in ("hidden", "style", "aria-hidden", "role", "id", "aria-labelledby"):
            if name in pre.attrs:
                listing.attrs[name] = attribute(pre, name)
        pre.insert_before(listing, move=True)
    remove(pre)


def _end_lines(codes: list[Node]) -> None:
    """A run of bare <code> elements with no line break anywhere is one element for each line."""
    if len(codes) > 2 and not any(
        code.attributes or "\n" in code.text() or (code.next and code.next.tag != "code")
        for code in codes
    ):
        for code in codes:
            wrap_children(code, "div")


def _is_dark_copy(pre: Node) -> bool:
    """Some themes send a listing twice, once in each colour scheme."""
    before = neighbour(pre, "prev") if "dark" in attribute(pre, "class") else None
    return before is not None and before.tag == "pre" and text_of(before) == text_of(pre)


def _remove_trailing_controls(root: Node) -> None:
    """A link such as "Try" that is inside <pre>, but after the element with all the code."""
    for link in root.css("pre code~a"):
        before = neighbour(link, "prev")
        if (
            before
            and before.tag == "code"
            and not is_in_sentence(before)
            and holds(before, "code *")
        ):
            remove(link)


def _move_out_header(pre: Node) -> None:
    """A title bar or a control that sits inside <pre>, beside the code."""
    children = elements(pre)
    while len(children) == 1 and children[0].tag == "div":
        children = elements(children[0])
    if len(children) < 2 or len(pre.css("code")) != 1:
        return
    for child in children:
        if holds(child, "code") or not text_of(child):
            continue
        if child.tag == "button" or _CONTROL.search(class_of(child)):
            remove(child)
        elif _HEADER.search(class_of(child)) or (child.tag == "div" and holds(child, "button")):
            pre.insert_before(child, move=True)
