"""Tab groups: every panel is kept, under the name of its tab."""

from collections.abc import Iterator
from itertools import islice

from bonsai.capture.html.dom import (
    Classes,
    Node,
    ancestors,
    attribute,
    bold_line,
    elements,
    first_attribute,
    holds,
    neighbour,
    remove,
    text_of,
    tokens,
)

_STRIP = tokens(
    r"tabs tab-?(?:list|nav|bar|headers?|buttons|labels|links) nav-tabs tabbed-labels"
    r" \S*tabs?-(?:nav|list|header) code-group-nav"
)
_PANEL = tokens(
    r"\S*tab-?(?:pane|panel|content)s? \S*tabs-(?:pane|panel) tabbed-(?:block|content)"
    r" code-group-item"
)
_NAME_ATTRIBUTES = ("data-title", "data-label", "data-tab-title", "aria-label", "title", "data-tab")
_MAX_NAME = 80
_REACH = 4


def label(root: Node, classes: Classes) -> set[int]:
    """Move each tab's name to its panel. Returns the panels, which count as visible."""
    panels = {node.mem_id: node for node in root.css("[role=tabpanel]") + classes.matching(_PANEL)}
    strips = {node.mem_id: node for node in root.css("[role=tablist]") + classes.matching(_STRIP)}
    strips |= {node.mem_id: node for node in _rows_of_buttons(root)}
    by_id = {node.id: node for node in root.css("[id]")} if strips else {}
    named: set[int] = set()
    for strip in strips.values():
        tabs = _tabs(strip, panels)
        pairs = _linked(tabs, by_id) or _around(strip, tabs, panels)
        pairs = pairs or _in_order(strip, tabs, panels)
        for tab, panel in pairs:
            if panel.mem_id not in named:
                _name(panel, text_of(tab) or attribute(tab, "aria-label"))
                named.add(panel.mem_id)
        if pairs:
            remove(strip)
    for key, panel in panels.items():
        if key in named:
            continue
        before = neighbour(panel, "prev")
        if before is not None and before.tag == "label":
            _name(panel, text_of(before))
            remove(before)
        else:
            _name(panel, first_attribute(panel, _NAME_ATTRIBUTES))
    return named | set(panels)


def label_radio_tabs(root: Node) -> set[int]:
    """The same for tabs that need no script. A tab may be only an icon, with a description."""
    pairs = _behind_radio_buttons(root)
    for tab, panel in pairs:
        described = (first_attribute(each, (*_NAME_ATTRIBUTES, "alt")) for each in tab.traverse())
        names = (name for name in (text_of(tab), *described) if any(map(str.isalnum, name)))
        _name(panel, next(names, ""))
        remove(tab)
    return {panel.mem_id for _, panel in pairs}


def _rows_of_buttons(root: Node) -> Iterator[Node]:
    """Tabs that nothing names: a row of buttons, and a listing or a signature for each."""
    listings: dict[int, int] = {}
    for button in root.css("button:first-child+button"):
        strip = button.parent
        if strip is None or (group := strip.parent) is None:
            continue
        if group.mem_id not in listings:
            listings[group.mem_id] = len(group.css("pre,.symbol"))
        if listings[group.mem_id] == len(elements(strip)):
            yield strip


def _behind_radio_buttons(root: Node) -> list[tuple[Node, Node]]:
    """A labelled radio button for each tab, and then a listing for each."""
    groups = (button.parent for button in root.css("input[type=radio]:first-child"))
    pairs: list[tuple[Node, Node]] = []
    for group in filter(None, groups):
        inner = [child for child in elements(group) if child.tag != "input"]
        tabs, panels = inner[: len(inner) // 2], inner[len(inner) // 2 :]
        are_tabs = len(tabs) == len(panels) and all(tab.tag == "label" for tab in tabs)
        if are_tabs and all(holds(panel, "pre") for panel in panels):
            pairs += zip(tabs, panels, strict=True)
    return pairs


def _tabs(strip: Node, panels: dict[int, Node]) -> list[Node]:
    if holds(strip, "pre,p,table,h1,h2,h3") or any(n.mem_id in panels for n in strip.traverse()):
        return []
    found = (strip.css(selector) for selector in ("[role=tab]", "label", "button", "a", "li"))
    tabs = next(filter(None, found), None) or elements(strip)
    return tabs if all(len(text_of(tab)) <= _MAX_NAME for tab in tabs) else []


def _linked(tabs: list[Node], by_id: dict[str | None, Node]) -> list[tuple[Node, Node]]:
    def target(tab: Node) -> Node | None:
        names = ("aria-controls", "data-bs-target", "data-target", "href")
        found = (by_id.get(attribute(tab, name).removeprefix("#")) for name in names)
        return next(filter(None, found), None)

    pairs = [(tab, panel) for tab in tabs if (panel := target(tab)) is not None]
    return pairs if len({panel.mem_id for _, panel in pairs}) == len(pairs) else []


def _around(strip: Node, tabs: list[Node], panels: dict[int, Node]) -> list[tuple[Node, Node]]:
    """A strip of one tab inside a panel is that panel's title."""
    panel = panels.get(strip.parent.mem_id) if strip.parent else None
    return [(tabs[0], panel)] if panel and len(tabs) == 1 else []


def _in_order(strip: Node, tabs: list[Node], panels: dict[int, Node]) -> list[tuple[Node, Node]]:
    """The panels follow the strip or a wrapper of it, either loose or in a wrapper of their own."""
    if not tabs:
        return []
    for level in islice((strip, *ancestors(strip)), _REACH):
        after = _following(level, len(tabs) + 1)
        if not after:
            continue
        inner = [child for child in elements(after[0]) if child.tag != "input"]
        for group in (after[: len(tabs)], inner):
            if len(group) == len(tabs) and all(node.mem_id in panels for node in group):
                return list(zip(tabs, group, strict=True))
        for group in (after, inner):
            if len(group) == len(tabs) and len({node.tag for node in group}) == 1:
                return list(zip(tabs, group, strict=True))
    return []


def _following(node: Node, most: int) -> list[Node]:
    found: list[Node] = []
    other = node.next
    while other is not None and len(found) < most:
        if other.is_element_node and other.tag not in ("input", "button"):
            found.append(other)
        other = other.next
    return found


def _name(panel: Node, name: str) -> None:
    if name and panel.text().strip():
        panel.insert_before(bold_line(panel, name), move=True)
