"""Footnotes: the mark is its number in brackets, and the note starts with the same."""

from bonsai.capture.html.dom import (
    Node,
    attribute,
    create,
    first_element,
    neighbour,
    prepend,
    remove,
    replace,
    text_of,
)

_MAX_MARK = 8


def rewrite_mark(link: Node) -> None:
    """Rewrite a link into the same page, if it is a footnote's mark."""
    text = link.text().strip()
    if len(text) >= _MAX_MARK:
        return
    inner, parent = first_element(link), link.parent
    raised = parent if parent is not None and parent.tag == "sup" else None
    if raised or (inner and inner.tag == "sup") or "footnote" in attribute(link, "class"):
        name = text.strip("[]")
        is_whole = raised is not None and text_of(raised).strip("[]") == name
        replace(raised if raised and is_whole else link, create(link, "span", f"[{name}]"))


def join_labels(root: Node) -> None:
    for label in root.css(".footnote>span.label,.citation>span.label"):
        note = neighbour(label, "next")
        if note is not None and note.tag == "p":
            prepend(note, create(note, "span", f"{text_of(label)} "))
            remove(label)
