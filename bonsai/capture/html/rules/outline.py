"""Gives headings their real level on a page that uses <h1> for its sections and API entries too."""

from bonsai.capture.html.dom import (
    HEADINGS,
    Node,
    ancestors,
    heading_text,
    preceding,
    remove,
    size_of,
)
from bonsai.capture.html.metadata import is_page_title

_MAX_LEAD = 400


def remove_repeated_title(root: Node) -> None:
    """A theme prints the title, perhaps with a lead, above a text that opens with it too."""
    headings = root.css(HEADINGS)[:2]
    if [heading.tag for heading in headings] == ["h1", "h1"]:
        first, second = headings
        is_near = sum(map(size_of, preceding(second, root))) < _MAX_LEAD
        if is_near and heading_text(first) == heading_text(second):
            remove(second)


def demote_later_titles(root: Node, title: str) -> None:
    """Sets `level` on each heading that belongs lower than its tag says."""
    first, *others = root.css("h1:not([level])") or [root]
    if not others or not is_page_title(first, title):
        return
    section_levels: dict[int, int] = {}
    shift = 0
    for heading in root.css(HEADINGS):
        if heading.tag == "h1" and heading.mem_id != first.mem_id:
            sections = [node.mem_id for node in ancestors(heading) if node.tag == "section"]
            shift = next((section_levels[s] for s in sections[1:] if s in section_levels), 1)
            if sections:
                section_levels.setdefault(sections[0], shift + 1)
        if shift and "level" not in heading.attrs:
            heading.attrs["level"] = str(min(int((heading.tag or "")[1]) + shift, 6))
