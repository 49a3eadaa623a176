"""What a page adds to a listing: text shown on hover, a type checker's errors, and diff marks."""

from collections.abc import Iterator

from bonsai.capture.html.dom import (
    Node,
    ancestors,
    attribute,
    create,
    elements,
    holds,
    remove,
    spaced_text,
    text_of,
)

_ON_HOVER = (
    "pre :is([role=tooltip],[popover],[class*=-popup-],[class*=popper__popper],"
    "[class*=tooltip-content],[class*=hover-content],.tooltip-text,.tooltiptext,.ttc,"
    "[class*=completion-list],.inline-completions,.error-behind),code .twoslash-popup-container"
)
_SHOWN = (
    ".twoslash :is(code>.error,.meta-line,.twoslash-meta-line,.twoslash-error-line,"
    ".twoslash-tag-line,.twoslash-error-box,[class*=twoslash-query]>.twoslash-popup-container)"
)
_CHANGES = {
    "removed": "code>.ec-line.del,code>.diff.remove",
    "added": "code>.ec-line.ins,code>.diff.add",
}


def take_out(root: Node) -> None:
    """Hover text goes. What is always shown follows the listing as a quotation."""
    quotes: dict[int, Node] = {}
    notes = root.css(_SHOWN) if holds(root, ".twoslash") else []
    for note, text in [*zip(notes, map(_wording, notes), strict=True), *_changed_lines(root)]:
        pre = next((node for node in ancestors(note) if node.tag == "pre"), None)
        if pre is None:
            continue
        if pre.mem_id not in quotes:
            quotes[pre.mem_id] = create(pre, "blockquote")
            pre.insert_after(quotes[pre.mem_id], move=True)
        quotes[pre.mem_id].insert_child(create(pre, "p", text), move=True)
    for note in notes:
        if note.tag == "div" and note.prev is not None and note.prev.tag == "span":
            note.insert_before("\n")  # Only this block ended the line.
        remove(note)
    for node in root.css(_ON_HOVER):
        remove(node)


def _wording(note: Node) -> str:
    return f"Error: {spaced_text(note)}" if "error" in attribute(note, "class") else text_of(note)


def _changed_lines(root: Node) -> Iterator[tuple[Node, str]]:
    """Only colour tells such lines from the rest. Naming them keeps the code exact."""
    for change, selector in _CHANGES.items():
        changed = root.css(selector)
        ids = {line.mem_id for line in changed}
        for code in {line.parent.mem_id: line.parent for line in changed if line.parent}.values():
            numbers = (str(n) for n, line in enumerate(elements(code), 1) if line.mem_id in ids)
            yield code, f"Lines marked as {change}: {', '.join(numbers)}"
