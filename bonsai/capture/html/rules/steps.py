"""Steps and accordions: each keeps its title, and a step's number joins that title."""

from bonsai.capture.html.dom import (
    HEADINGS,
    Classes,
    Node,
    ancestors,
    bold_line,
    first_attribute,
    holds,
    is_small,
    prepend,
    remove,
    text_of,
    tokens,
    words,
    wrap_children,
)

_STEP = tokens(r"(?:\S+-)?step(?:-item|-container)?")
_TITLED = words(r"step accordion collapsible expandable")
_TITLE_ATTRIBUTES = ("data-title", "data-label", "summary", "heading", "header", "title")
_MAX_TITLE = 120


def rewrite(root: Node, classes: Classes) -> None:
    for node in classes.matching(_TITLED) + root.css(":is([summary],[heading]):not(table)"):
        title = first_attribute(node, _TITLE_ATTRIBUTES)
        if title and holds(node, "p,pre") and title not in text_of(node):
            prepend(node, bold_line(node, title))
    for step in classes.matching(_STEP) + root.css("[role=listitem]"):
        _join_number(step)


def _join_number(step: Node) -> None:
    texts = (node for node in step.traverse(include_text=True) if (node.text_content or "").strip())
    number, title = next(texts, None), next(texts, None)
    if number is None or title is None or (badge := number.parent) is None:
        return
    digits = text_of(badge).rstrip(".") if is_small(badge) else ""
    if not digits.isdecimal() or len(digits) > 2 or badge.tag not in ("div", "span"):
        return
    line = next(node for node in ancestors(title) if node.tag not in ("span", "a", "code"))
    if not is_small(line) or holds(line, "pre") or len(text_of(line)) > _MAX_TITLE:
        return
    remove(badge)
    is_counted = step.tag == "li" and step.parent is not None and step.parent.tag == "ol"
    if not is_counted and not holds(line, HEADINGS) and (first := line.first_child) is not None:
        first.insert_before(f"{digits}. ")
        wrap_children(line, "strong")
