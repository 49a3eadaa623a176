"""Finds buttons, menus and forms, apart from those whose words belong to the text."""

import re

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Classes,
    Node,
    attribute,
    class_of,
    elements,
    holds,
    is_in_sentence,
    is_small,
    neighbour,
    size_of,
    text_of,
    tokens,
    words,
)
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.spacing import TYPE_OR_FLAG

_CONTROLS = (
    "[role]:is([role=search],[role=tooltip],[role=toolbar],[role=menu],[role=listbox],"
    "[role=combobox]),select,textarea,datalist,[slot^=popout],span:is(.tooltiptext,.tooltip-text),"
    ".codebox>p:has(>a[onclick]),"
    ".search-results:not(:has(a)),a:has(>img[alt=permalink i]:only-child)"
)
_OPENS_PANEL = words(r"accordion collaps\w+ disclosure expandable step")
_ICON = tokens(r"material-(?:icons|symbols)\S* reversefootnote")
_TOGGLE = words(r"toggle\w* caret collapse-(?:button|btn)")
_TOGGLE_LABEL = Pattern(r"(?:\s*(?:show|hide|expand|collapse|[▸▾▶▼►])){1,2}\s*", re.IGNORECASE)
_TOOLTIP = tokens("tooltip")
_CONTROL_LABEL = Pattern(
    r"\W*(?:copy(?: code| page| to clipboard)?|copied|edit (?:this page|on git\w+)|back to top"
    r"|skip to (?:main )?content|was this (?:page |article )?helpful|view page source)\W*",
    re.IGNORECASE,
)
_HINT = 20
_SHORT_FORM = 300


def find(root: Node, classes: Classes) -> list[Node]:
    return [
        *root.css(_CONTROLS),
        *classes.matching(_ICON),
        *filter(_is_toggle, classes.matching(_TOGGLE)),
        *filter(None, map(_hover_text, classes.matching(_TOOLTIP))),
        *(box for box in root.css("div:has(>textarea[placeholder])") if size_of(box) < _HINT),
        *filter(_is_control, root.css("button,a[role=doc-backlink],form")),
        *filter(_is_labelled_control, root.css("a[class],a[href*=edit],:has(+pre),pre+*")),
    ]


def _is_toggle(node: Node) -> bool:
    is_label = is_small(node) and _TOGGLE_LABEL.fullmatch(node.text())
    if not is_label or is_in_sentence(node) or holds(node, f"code,{HEADINGS}"):
        return False
    # A word that is all of a cell, item or term is its text, as in a list of methods.
    parent = node.parent or node
    is_whole_item = parent.tag in ("td", "th", "li", "dt") and size_of(parent) == size_of(node)
    return not (is_whole_item and text_of(node).isalpha())


def _hover_text(trigger: Node) -> Node | None:
    """The one plain <span> beside a link's own words, which is shown only on hover."""
    parts = elements(trigger)
    is_tip = len(parts) == 1 and parts[0].tag == "span" and not parts[0].attributes
    if not (is_tip and trigger.tag == "a"):
        return None
    # Between words, it is one of them.
    before, after = (neighbour(parts[0], side) for side in ("prev", "next"))
    return parts[0] if (before is None) != (after is None) else None


def _is_control(node: Node) -> bool:
    if node.tag == "form":
        return size_of(node) < _SHORT_FORM and not _lists_parameters(node)
    if _CONTROL_LABEL.fullmatch(text_of(node)) and not is_in_sentence(node):
        return True
    if node.tag == "a":
        return not any(map(str.isalnum, node.text()))
    parent = node.parent
    is_title = parent is not None and (parent.tag in ("td", "th", "dt") or _fills(node, parent))
    is_tab = attribute(node, "role") == "tab" and attribute(node, "aria-selected") == "true"
    return not (
        is_title
        or _opens_text(node)
        or is_tab
        or is_in_sentence(node)
        or holds(node, f"code,{HEADINGS}")
    )


def _lists_parameters(form: Node) -> bool:
    """In an API reference, the form for trying a request is also what describes it."""
    return any(TYPE_OR_FLAG.fullmatch(part.text()) for part in form.css("label+*"))


def _opens_text(button: Node) -> bool:
    """Whether the button opens an accordion's panel, and so is its title."""
    if "aria-haspopup" in button.attrs:
        return False
    names = f"{class_of(button)} {class_of(button.parent or button)}"
    names += f" {attribute(button, 'data-toggle')} {attribute(button, 'data-bs-toggle')}"
    return "aria-expanded" in button.attrs or bool(_OPENS_PANEL.search(names))


def _fills(button: Node, parent: Node) -> bool:
    return parent.tag in HEADING_TAGS and is_small(parent) and size_of(parent) == size_of(button)


def _is_labelled_control(node: Node) -> bool:
    text = node.text()
    if len(text) > 40 or not _CONTROL_LABEL.fullmatch(text):
        return False
    if holds(node, f"{HEADINGS},code") or (node.tag == "p" and not holds(node, "a,button")):
        return False
    is_bare_word = node.tag == "a" and " " not in text.strip() and attribute(node, "href")[1:]
    return not (is_bare_word or is_in_sentence(node))
