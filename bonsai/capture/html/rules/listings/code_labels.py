"""The language and the file name that a page shows with a listing."""

from collections.abc import Iterator
from itertools import islice

from bonsai.capture.html.dom import (
    HEADINGS,
    Node,
    ancestors,
    attribute,
    create,
    first_element,
    holds,
    is_small,
    neighbour,
    remove,
)
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.listings import languages

_FILE_ATTRIBUTES = ("data-filename", "data-file", "filename", "data-title", "title")
_FILE_NAME = Pattern(r"[\w@~$./\[\]+-]{0,120}\.(\w{1,10})|\w*file")
_NO_NAME = ("code", "plaintext", "text")
"""What a title bar says when the listing has no language."""
_WRAPPERS = 3
_MAX_BAR = 200


def read(pre: Node, language: str) -> str:
    """The listing's language. A label that only names it goes, and a file name is written out."""
    wrappers = list(_wrappers(pre))
    bar = _title_bar(wrappers)
    shown = _without_controls(bar) if bar else ""
    named = languages.by_label(shown)
    is_tab = bar is not None and holds(bar, "label,[role=tab],a,li")
    if bar and shown and not is_tab and (shown.lower() in (language, *_NO_NAME) or named):
        remove(bar)
    file = next(_file_names(wrappers), "")
    if file and file not in shown:
        pre.insert_before(caption := create(pre, "p"), move=True)
        caption.insert_child(create(pre, "code", file), move=True)
    match = _FILE_NAME.fullmatch(file or shown)
    return language or named or (languages.by_label(match[1] or match[0]) if match else "")


def _wrappers(pre: Node) -> Iterator[Node]:
    """The listing, and the elements around it for as long as it is the first thing in them."""
    for node in islice((pre, *ancestors(pre)), _WRAPPERS):
        if node.tag not in ("pre", "div", "figure"):
            return
        yield node
        if (before := _before(node)) is not None and not _is_bar(before):
            return


def _before(node: Node) -> Node | None:
    before = neighbour(node, "prev")
    return neighbour(before, "prev") if before is not None and before.tag == "button" else before


def _title_bar(wrappers: list[Node]) -> Node | None:
    before = next(filter(None, map(_before, wrappers)), None)
    return before if before is not None and _is_bar(before) else None


def _is_bar(node: Node) -> bool:
    if node.tag not in ("span", "div", "figcaption", "header") or not is_small(node):
        return False
    return len(node.text()) < _MAX_BAR and not holds(node, f"pre,{HEADINGS}")


def _without_controls(bar: Node) -> str:
    text = bar.text()
    for control in bar.css("button,svg,select,div[aria-hidden=true]"):
        text = text.replace(control.text(), "", 1)
    return text.strip()


def _file_names(wrappers: list[Node]) -> Iterator[str]:
    """The attributes of a tab's panel are left to the rule for tabs."""
    code = first_element(wrappers[0])
    for node in (code, *wrappers) if code else wrappers:
        found = node.attributes
        names = [(found[key] or "").strip() for key in _FILE_ATTRIBUTES if key in found]
        if names and "tab" not in attribute(node, "class") + attribute(node, "role"):
            yield from filter(_FILE_NAME.fullmatch, names)
