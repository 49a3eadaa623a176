"""Finds the header, sidebar and footer that nothing names, by where they are and what they hold."""

import re
from collections.abc import Iterator
from itertools import islice

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Node,
    ancestors,
    class_of,
    elements,
    heading_text,
    holds,
    is_in_sentence,
    link_share,
    neighbour,
    preceding,
    siblings,
    size_of,
    text_of,
    words,
)
from bonsai.capture.html.patterns import Pattern

_SUBJECT = r"(?:this (?:page|document|file) (?:was )?)?"
_DATED = r"(?:last (?:modified|updated?|edited)|generated (?:on|at|by))\b.*\b(?:19|20)\d\d"
_IMPRINT = Pattern(
    rf"\W*(?:©|copyright\W+(?:c\W+)?\d{{4}}|(?:powered by|built with) \S+(?: \S+)?$"
    rf"|{_SUBJECT}(?:{_DATED}|(?:generated|created) (?:by|using)\b))",
    re.IGNORECASE,
)
_LICENCE = Pattern(r"licen[sc]ed under (?:an? |the )?(?:CC|Creative Commons)|rights reserved")
_EYEBROW = words("eyebrow kicker overline uppercase")
_SENTENCE = 100
_BRIEF = 300
_LAST_LINES = 3
_LAST_BLOCKS = 12


def find(root: Node) -> list[Node]:
    titles = (node for node in root.css("h1") if not _is_logo(node))
    title = next(titles, None) or root.css_first(HEADINGS)
    above = preceding(title, root) if title else []
    ending = _ending(root)
    if _is_declared_content(root):
        breadcrumbs = (node for node in above if title and _is_breadcrumbs(node, title))
        return [*breadcrumbs, *filter(_is_arrows, ending[:1]), *filter(_is_legal_line, ending[:2])]
    header = list(_header(above, title)) if title else []
    repeated = set(map(text_of, header)) - {""}
    echoes = (node for node in ending if repeated and text_of(node) in repeated)
    return [*header, *_sidebars(root), *echoes, *_footer(ending)]


def _is_logo(heading: Node) -> bool:
    links = heading.css("a[href]:not([href*='#'])")
    return sum(map(size_of, links)) == size_of(heading)


def _is_declared_content(root: Node) -> bool:
    around = (root, *ancestors(root))
    return any(n.tag in ("main", "article") or n.attrs.get("role") == "main" for n in around)


def _ending(root: Node) -> list[Node]:
    """The last few children, last first, seen through wrappers that have nothing beside them."""
    last = root.last_child
    backwards = (last, *islice(siblings(last, "prev"), _LAST_BLOCKS)) if last else ()
    filled = [node for node in backwards if node.text().strip()]
    return _ending(filled[0]) if len(filled) == 1 and filled[0].tag in ("div", "center") else filled


def _is_links(node: Node) -> bool:
    if not node.is_element_node or is_in_sentence(node) or not holds(node, "a[href]"):
        return False
    return not holds(node, "code,tt") and (link_share(node) > 0.5 or not size_of(node))


def _is_breadcrumbs(node: Node, title: Node) -> bool:
    """Whether the node is a short line of links that ends with the page's title."""
    is_short = node.is_element_node and size_of(node) < _SENTENCE and holds(node, "a[href]")
    return is_short and title.tag == "h1" and text_of(node).endswith(heading_text(title))


def _is_arrows(node: Node) -> bool:
    """Whether the node only links to the pages before and after, each with an icon."""
    links = elements(node)
    if node.tag != "div" or not 0 < len(links) <= 2 or holds(node, f"p,{HEADINGS}"):
        return False
    is_arrow = (link.tag == "a" and holds(link, "svg") for link in links)
    return all(is_arrow) and link_share(node) == 1 and not _is_under_heading(node)


def _is_legal_line(node: Node) -> bool:
    """A theme's notice has a class or a tag of its own. An author's is a plain paragraph."""
    if not node.is_element_node or (node.tag == "p" and not node.attributes):
        return False
    is_brief = size_of(node) < _BRIEF and not holds(node, f"{HEADINGS},code,li,td")
    text = text_of(node) if is_brief and not _is_under_heading(node) else ""
    return bool(_IMPRINT.match(text) or _LICENCE.search(text))


def _header(above: list[Node], title: Node) -> Iterator[Node]:
    """The blocks of links that come before both the title and any prose."""
    for node in above:
        # Above a lesser heading, a long list of links may be the page: an index with notes.
        may_be_page = title.tag != "h1" and node.tag != "div" and size_of(node) > _BRIEF
        is_banner = node.tag == "header" and title.tag == "h1" and size_of(node) < _SENTENCE
        is_sentence = text_of(node).endswith((".", ":", "。"))
        is_prose = node.tag == "p" and is_sentence
        if is_banner or _is_eyebrow(node) or (_is_links(node) and not may_be_page and not is_prose):
            yield node
        elif is_sentence or size_of(node) > _SENTENCE:
            return


def _is_eyebrow(node: Node) -> bool:
    """The name of the part of the site, in small capitals over the title."""
    is_label = node.tag in ("p", "div", "span") and size_of(node) < _SENTENCE / 2
    return is_label and bool(_EYEBROW.search(class_of(node)))


def _sidebars(root: Node) -> Iterator[Node]:
    """A list of links that follows the column with most of the page's text."""
    for after in root.css(":is(div+div,td+td):has(>ul>li:nth-child(5))")[-1:]:
        column = neighbour(after, "prev")
        if column is None or holds(after, HEADINGS) or not _is_links(after):
            continue
        if size_of(column) > 0.7 * size_of(root):
            yield after


def _footer(ending: list[Node]) -> Iterator[Node]:
    """A closing line that dates or signs the page, and the little that follows it."""
    size = 0
    below: list[Node] = []
    for node in ending:
        size += size_of(node)
        below.append(node)
        is_text = node.is_element_node and holds(node, f"{HEADINGS},pre,dl")
        if is_text or size > _BRIEF or len(below) > _LAST_LINES or _is_under_heading(node):
            return
        if node.tag == "address" or _IMPRINT.match(text_of(node)):
            yield from below
            below = []


def _is_under_heading(node: Node) -> bool:
    """A line that opens a section is the author's, even if it reads as a licence notice."""
    before = neighbour(node, "prev")
    return before is None or before.tag in HEADING_TAGS
