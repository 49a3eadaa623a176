"""Finds the element that holds the page's own text."""

from itertools import takewhile

from bonsai.capture.html.dom import (
    HEADINGS,
    Node,
    ancestors,
    class_of,
    create,
    elements,
    first_element,
    heading_text,
    holds,
    is_inside,
    link_share,
    neighbour,
    prepend,
    remove,
    siblings,
    size_of,
    text_of,
    words,
    wrap_children,
)
from bonsai.capture.html.generators import Generator

_LANDMARKS = "main,[role=main]"
_NAMED = (
    "article,[itemprop=articleBody],#content,#main,#main-content,#maincontent,#page-content,"
    ".content,.main,.main-content,.markdown-body,.markdown,.prose,.document,.documentation,"
    ".doc-content,.docs-content,.page-content,.post-content,.entry-content"
)
_ARTICLES = "article,[role=main],[itemprop=articleBody],.markdown-body"
_PROSE = "p,pre,dd,td,blockquote"
_PERIPHERY = "*:is(nav,footer,aside,[role=navigation],[role=contentinfo]) :is(p,dd,td,blockquote)"
_DOCUMENTATION = "pre,dl,code,tt,th,body>p,body>h1,body>h2,a[name]"
_COMMENTS = "article~:is(#comments,.comments,.comments-area):has(.comment>*)"
_STYLED_TITLES = ":is(div,p):is([class$=title],.caption)"
_NAMED_TITLE = ".headertitle>.title"
_LAST_CRUMB = ":is(ol,ul)[class*=breadcrumb]>li+li:last-child:not(:empty,:has(a))"
_LEAD = words("lead description subtitle summary intro excerpt abstract")
_SENTENCE = 30
_FOOTER_SIZE = 500


def find(body: Node, generator: Generator, title: str) -> Node:
    known = body.css(generator.content) if generator.content else []
    root = known[0] if len(known) == 1 and size_of(known[0]) else _by_structure(body, generator)
    _adopt_title(root, body, title)
    return root


def _by_structure(body: Node, generator: Generator) -> Node:
    for thread in body.css(_COMMENTS):
        remove(thread)
    landmark = _landmark(body)
    if landmark is not None and size_of(landmark) and not _is_misplaced(landmark, body):
        return _narrowed(landmark, _ARTICLES, 0.95)
    root = _narrowed(body, _NAMED, 0.85)
    if root.mem_id != body.mem_id or generator.engine or holds(body, _DOCUMENTATION):
        return root
    return _article(body) or body


def _is_misplaced(landmark: Node, body: Node) -> bool:
    """Whether the page's text lies outside the element.

    A footer that merely outweighs an index or a stub is not the page's text.
    """
    inside, whole = _weight(landmark), _weight(body)
    if inside * 4 >= whole:
        return False
    has_code_outside = len(body.css("pre")) > len(landmark.css("pre"))
    return has_code_outside or whole - inside > _FOOTER_SIZE or not holds(landmark, "h1,p")


def _landmark(body: Node) -> Node | None:
    """The main element. Where a page shows several, they are parts of one."""
    found = [node for node in body.css(_LANDMARKS) if "hidden" not in node.attrs]
    largest = max(found, key=size_of, default=None)
    if largest is None:
        return max(body.css(_LANDMARKS), key=size_of, default=None)
    parts = [node for node in found if holds(node, "p,pre") and holds(node, HEADINGS)]
    return _around([largest, *parts])


def _around(nodes: list[Node]) -> Node:
    """The innermost element that is or holds each of them."""
    path = [nodes[0], *ancestors(nodes[0])]
    for other in nodes[1:]:
        shared = {node.mem_id for node in (other, *ancestors(other))}
        path = [node for node in path if node.mem_id in shared]
    return path[0]


def _weight(node: Node) -> int:
    def total(selector: str) -> int:
        return sum([len(found.text()) for found in node.css(selector)])

    return total(_PROSE) - total(_PERIPHERY)


def _narrowed(outer: Node, selector: str, share: float) -> Node:
    """The outermost match with nearly all the prose and all the code, then likewise within it."""
    candidates = [node for node in outer.css(selector) if node.mem_id != outer.mem_id]
    inner = max(candidates, key=lambda node: len(node.text()), default=None)
    if inner is None or len(inner.css("pre")) < len(outer.css("pre")):
        return outer
    weight = _weight(inner)
    is_whole = weight > 0 and weight >= share * _weight(outer)
    if not is_whole or _has_sections_outside(inner, outer):
        return outer
    return _narrowed(inner, f"{_ARTICLES},#content", 0.95)


def _has_sections_outside(inner: Node, outer: Node) -> bool:
    """Whether a sibling of the candidate, or of a parent, is more of the same."""
    for node in (inner, *ancestors(inner)):
        if node.mem_id == outer.mem_id or node.parent is None:
            break
        twins = (other for other in elements(node.parent) if other.mem_id != node.mem_id)
        for twin in twins:
            is_alike = (twin.tag, twin.attrs.get("class")) == (node.tag, node.attrs.get("class"))
            is_named = node.tag != "div" or "class" in node.attrs
            if twin.tag in ("h2", "h3") or (is_alike and is_named and holds(twin, HEADINGS)):
                return True
    return False


def _article(body: Node) -> Node | None:
    """The element with a heading around all that trafilatura takes for the article.

    Its own output is not used, as it loses structure.
    """
    paragraphs = [(node, "".join(node.text().split())) for node in body.css("p,li,blockquote")]
    paragraphs = [(node, text) for node, text in paragraphs if len(text) >= _SENTENCE]
    if not paragraphs or len(paragraphs) > 2_000 or not holds(body, HEADINGS):
        return None
    from trafilatura import extract  # Slower to load than a whole capture takes.

    article = "".join((extract(body.html or "", include_comments=False, fast=True) or "").split())
    found = [node for node, text in paragraphs if text[: 2 * _SENTENCE] in article]
    if not found:
        return None
    inner = _around([found[0], found[-1]])
    titled = (node for node in (inner, *ancestors(inner)) if holds(node, HEADINGS))
    return next((node for node in titled if node.tag == "body" or not _is_continued(node)), None)


def _is_continued(node: Node) -> bool:
    """Whether the next element is a further section, however short."""
    after = neighbour(node, "next")
    first = first_element(after) if after is not None and after.tag == node.tag else None
    return after is not None and first is not None and first.tag == "h2" and link_share(after) < 0.5


def _adopt_title(root: Node, body: Node, title: str) -> None:
    """Move the page's title into the container as its heading.

    Many themes set the page's heading just outside its container, or not as a heading.
    """
    own = root.css_first("h1")
    if own is not None and heading_text(own) in title:
        return
    for heading in reversed(body.css("h1")):
        is_exact = text_of(heading) == title and not is_inside(heading, root)
        if (own is None or is_exact) and _is_title(heading, root, title):
            for node in reversed([heading, *_lead(heading, root)]):
                prepend(root, node)
            return
    styled = (node for node in root.css(_STYLED_TITLES)[:3] if _repeats(title, node))
    if look_alike := next(styled, None):
        wrap_children(look_alike, "h1")
    elif not holds(body, "h1:not([class*=search])") and (name := _stand_in(root, body, title)):
        prepend(root, create(root, "h1", name))


def _stand_in(root: Node, body: Node, title: str) -> str:
    """A name for a page that has no <h1>, and whose <title> only names the site."""
    if named := body.css_first(_NAMED_TITLE):
        name = " ".join(named.text(deep=False).split())
        remove(named)
        return name
    crumb = body.css_first(_LAST_CRUMB)
    name = text_of(crumb) if crumb else ""
    is_known = name in title or any(name in text_of(node) for node in root.css(HEADINGS)[:1])
    return "" if is_known else name


def _repeats(title: str, node: Node) -> bool:
    name = " ".join(node.text(deep=False).split()) or text_of(node)
    return title.endswith(name) and len(name) * 2 > len(title) and not holds(node, HEADINGS)


def _is_title(heading: Node, root: Node, title: str) -> bool:
    name = heading_text(heading)
    if not name or is_inside(root, heading) or holds(heading, "a[href]:not([href^='#'])"):
        return False
    parent = heading.parent
    is_beside = parent is not None and parent.tag != "body" and is_inside(root, parent)
    lead = neighbour(heading, "next")
    is_introduced = lead is not None and lead.tag == "p" and (name in title or not title)
    is_in_banner = any(node.tag in ("header", "nav", "aside") for node in ancestors(heading))
    if is_beside or (is_introduced and not is_in_banner):
        return True
    return title.startswith(name) or (bool(title) and name.startswith(title))


def _lead(heading: Node, root: Node) -> list[Node]:
    """The prose that stands between the title and the container."""
    to_root = [root, *ancestors(root)]
    on_way = {node.mem_id for node in to_root}
    to_heading = list(takewhile(lambda n: n.mem_id not in on_way, (heading, *ancestors(heading))))
    if not to_heading or is_inside(heading, root):
        return []
    between: list[Node] = []
    for node in to_heading:
        between += takewhile(lambda other: other.mem_id not in on_way, siblings(node, "next"))
    shared = {node.mem_id for node in ancestors(heading)}
    for node in reversed(list(takewhile(lambda n: n.mem_id not in shared, to_root))[:-1]):
        between += reversed(list(siblings(node, "prev")))
    return list(filter(_is_lead, between))


def _is_lead(node: Node) -> bool:
    if not node.is_element_node or holds(node, "nav,aside,form,footer") or link_share(node) > 0.5:
        return False
    return holds(node, "p") or any(_LEAD.search(class_of(n)) for n in (node, *elements(node)))
