"""Puts spaces between neighbours that only a style sheet keeps apart."""

import re

from bonsai.capture.html.dom import (
    HEADINGS,
    Classes,
    Node,
    attribute,
    elements,
    holds,
    is_in_sentence,
    is_small,
    set_apart,
    set_text,
    tokens,
    words,
    wrap_children,
)
from bonsai.capture.html.patterns import Pattern

_SHOWN_AS_BLOCK = (
    "span:is([data-as=p],.block,.d-block,[style*='display:block'],[style*='display: block']),"
    "blockquote>div>cite:first-child"
)
_STYLED_ROWS = ":is([style*='display:flex'],[style*='display: flex'],[style*=inline-flex])"
_DRAWN_SEPARATOR = "span:is(.sep,.separator):empty"
_ROW = tokens(r"(?:\w+[:-])?(?:inline-)?(?:flex|grid)")
_COLUMN = Pattern("flex-col|column|grid")
_BADGE = words(
    r"badge pill chip tsd-tag mlabel optional-?label required versionmodified description"
)
_WITH_MARGIN = tokens(r"(?:\w+:)?[mp][lrsex]-(?:[1-9]|0\.5)[\d.]*")
_PARTS = (
    ":is(span,a,code,small,label,button,time,em,strong,b,i):not(code *,:empty)"
    ":is([class],[style],button,label,small,time,a+a,code+span,code+code,div>span+span)"
)
TYPE_OR_FLAG = Pattern(
    r"required|optional|deprecated|nullable|read-?only|beta|experimental"
    r"|string|integer|number|boolean|object|array|enum",
    re.IGNORECASE,
)
_WORD_END = Pattern(r"[A-Za-z0-9\])>$#]")
_WORD_START = Pattern(r"[A-Za-z0-9]")
_MAX_LINE = 120


def restore(root: Node, classes: Classes) -> None:
    for line in root.css(_SHOWN_AS_BLOCK):
        wrap_children(line, "div")
    for row in classes.matching(_ROW) + root.css(_STYLED_ROWS):
        if row.tag != "code" and not holds(row, "pre"):
            _space_row(row)
    padded = [node for node in classes.matching(_WITH_MARGIN) if _is_spaced_by_margin(node)]
    for node in classes.matching(_BADGE) + padded + root.css(_DRAWN_SEPARATOR):
        set_apart(node)
    for key in root.css("kbd+kbd"):
        if key.prev is not None and key.prev.tag == "kbd":
            key.insert_before(" ")
    for kind in root.css(":is(strong,b,code)+:is(em,i)"):
        # The selector looks past text, such as the bracket in `len(object)`.
        is_glued = kind.prev is not None and kind.prev.is_element_node
        if is_glued and TYPE_OR_FLAG.fullmatch(kind.text()):
            kind.insert_before(" ")
    for part in root.css(_PARTS):
        for left, right in ((part.prev, part), (part, part.next)):
            if left is not None and right is not None and _are_glued(left, right):
                right.insert_before(" ")


def _space_row(row: Node) -> None:
    """A browser parts the children of a flex row, and a short row reads as one line."""
    parts = elements(row)
    if "mono" in attribute(row, "class") and parts and parts[0].text() == "/":
        # An endpoint's path may have an element for each segment and slash.
        set_text(row, "".join(row.text().split()))
        return
    for part in parts:
        set_apart(part)
    if len(parts) < 2 or _COLUMN.search(attribute(row, "class") + attribute(row, "style")):
        return
    has_blocks = holds(row, f"p,li,td,dt,br,blockquote,summary,hr,x-tex,{HEADINGS}")
    if is_small(row) and not has_blocks and len(row.text().strip()) <= _MAX_LINE:
        wrap_children(row, "x-line")


def _is_spaced_by_margin(node: Node) -> bool:
    """In a sentence, padding only decorates a word, which punctuation may follow."""
    after = node.next
    return node.tag == "span" and not (after is not None and after.is_text_node)


def _are_glued(left: Node, right: Node) -> bool:
    """Whether two labels would read as one word, as a parameter's name and its type do."""
    if left.is_text_node or right.is_text_node:
        is_flag = right.tag in ("span", "small") and TYPE_OR_FLAG.fullmatch(right.text())
        return bool(is_flag) and left.text()[-1:].isalnum()
    if not (left.is_element_node and right.is_element_node) or not is_small(left):
        return False
    before, after = left.text(), right.text()
    if not (_WORD_END.match(before[-1:]) and _WORD_START.match(after)):
        return False
    if TYPE_OR_FLAG.fullmatch(after) or "user-select" in attribute(left, "style"):
        return True
    if TYPE_OR_FLAG.fullmatch(before) and after[0].isupper():
        return True
    # Word processors cut a paragraph into spans anywhere, and animations cut it into letters.
    is_running_text = is_in_sentence(left) or is_in_sentence(right) or _is_cut_paragraph(left)
    return not is_running_text and len(after) > 1 and (len(before) > 1 or not before.isupper())


def _is_cut_paragraph(part: Node) -> bool:
    parent = part.parent
    is_plain_span = part.tag == "span" and len(attribute(part, "class")) < 4
    return is_plain_span and parent is not None and parent.tag != "div"
