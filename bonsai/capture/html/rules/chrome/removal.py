"""Removes a site's navigation and controls from around and within the text."""

from bonsai.capture.html.dom import (
    Classes,
    Node,
    holds,
    is_inside,
    remove,
    size_of,
)
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.rules.chrome import (
    by_name,
    by_position,
    by_wording,
    controls,
    page_actions,
    pagers,
    surroundings,
    teasers,
    version_menus,
)

_BRIEF = 300


def drop(root: Node, classes: Classes, links: LinkResolver, title: str) -> None:
    """Remove what any finder takes for chrome, but never the page, its title or a listing."""
    unwanted = [
        *controls.find(root, classes),
        *by_name.find(root, classes, links),
        *pagers.find(root),
        *page_actions.find(root),
        *by_position.find(root),
        *surroundings.find(root, title),
        *teasers.find(classes),
        *version_menus.find(root),
        *by_wording.find(root),
    ]
    size = len(root.text())
    titles = root.css("h1")
    has_one_title = len(titles) == 1 and not holds(titles[0], "a[href]:not([href^='#'])")
    for node in unwanted:
        is_page = node.mem_id == root.mem_id or _is_page(node, size)
        if not is_page and not (node.is_element_node and holds(node, "pre")):
            if has_one_title and is_inside(titles[0], node):
                node.insert_before(titles[0], move=True)
            remove(node)


def _is_page(node: Node, page_size: int) -> bool:
    """Whether the node holds the text itself, as a wrapper called "with-sidebar" does."""
    size = len(node.text())
    if size > max(page_size * 0.9, page_size - _BRIEF):
        return True
    if size < page_size / 2 or node.tag != "div":
        return False
    return holds(node, "main,[role=main]") or any(size_of(p) > _BRIEF / 2 for p in node.css("p"))
