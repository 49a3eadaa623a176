"""Gives each heading the id that the site links it by, and removes the permalink controls."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from bonsai.capture.html.dom import (
    HEADINGS,
    Node,
    attribute,
    class_of,
    create,
    first_element,
    is_in_sentence,
    neighbour,
    prepend,
    remove,
    size_of,
    text_of,
    words,
)
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules import footnotes

_SYMBOL = Pattern(r"[\s#¶§🔗⚓◆∞↩↑\u200b\ufe0e\ufe0f\ue000-\uf8ff]*")
_WORD = Pattern(r"link|anchor", re.IGNORECASE)
_LABEL = Pattern(
    r"\W*(?:permalink|(?:copy|anchor|direct|permanent|section|heading) (?:link|anchor)"
    r"|link (?:to|for) |section titled |(?:jump|navigate) to (?:head|section)).*",
    re.IGNORECASE,
)
_PERMALINK_CLASS = words(r"headerlink permalink (?:hash|anchor|self)-?link anchor")
_GENERATED = Pattern(r"id-?[\d.]+|id[mp]\d+|index-\d+|(?:user-content-)?fn.*|cite[-_].*|footnote.*")
_PER_RENDER = Pattern(r"radix-|headlessui-|base-ui-|react-aria|[:«_][rR]\w*[:»_]$|undefined$")
_CONTAINER = Pattern(
    r"(?:main|page|doc)?[-_]?(?:content|header|main|body)?|\w\w-page|top-content|\w+-main-content",
    re.IGNORECASE,
)
_SOURCE_LINE = Pattern(r"L\d+(?:-L?\d+)?")
_WRAPPERS = 4


def rewrite(root: Node, links: LinkResolver) -> None:
    for heading in root.css(HEADINGS):
        _rewrite_heading(heading, links)
    targets = set()
    for link in root.css("a[href*='#']"):
        if name := links.fragment(attribute(link, "href")):
            targets.add(name)
            if _is_handle(link):
                remove(link)
            else:
                footnotes.rewrite_mark(link)
    footnotes.join_labels(root)
    for node in root.css("tr[id],li[id],p[id]"):
        if node.id in targets and not _GENERATED.fullmatch(node.id or ""):
            place = node.css_first("td,th,p") if node.tag == "tr" else node
            _mark(place or node, node.id or "")


def _rewrite_heading(heading: Node, links: LinkResolver) -> None:
    name = take_anchor(heading) or anchor_around(heading)
    heading.attrs["id"] = "" if _PER_RENDER.match(name) else name
    if labels := [each for each in _labels(heading) if each != name]:
        heading.attrs["x-labels"] = " ".join(labels)
    after = neighbour(heading, "next")
    if after is not None and after.tag == "a" and _is_permalink(after, "") and size_of(after):
        remove(after)
    for part in heading.css("a,button,span[class]"):
        if part.tag == "a" and "href" in part.attrs:
            if _is_control(part, heading):
                remove(part)
            elif links.fragment(attribute(part, "href")) is not None:
                del part.attrs["href"]
        elif _may_be_sign(part) and _is_sign(text_of(part), heading):
            remove(part)
    if heading.parent is not None and attribute(heading.parent, "href").startswith("#"):
        del heading.parent.attrs["href"]


def _labels(heading: Node) -> Iterator[str]:
    """Sphinx puts an empty span before a heading for each name that other pages link it by."""
    node = neighbour(heading, "prev")
    while node is not None and node.tag == "span" and node.id and node.child is None:
        if not _GENERATED.fullmatch(node.id):
            yield node.id
        node = neighbour(node, "prev")


def _may_be_sign(node: Node) -> bool:
    return node.tag == "button" or bool(_PERMALINK_CLASS.search(class_of(node)))


def _is_sign(text: str, heading: Node) -> bool:
    return bool(_SYMBOL.fullmatch(text) or (_LABEL.fullmatch(text) and text != text_of(heading)))


def _is_control(link: Node, heading: Node) -> bool:
    """A link that is set apart from the heading's words, such as "collapse"."""
    if text_of(link).lower() in ("[src]", "[source]", "[edit]"):
        return True
    is_apart = link.parent is not None and link.parent.tag == "small"
    return is_apart and attribute(link, "href") == "#" and text_of(link) != text_of(heading)


def take_anchor(title: Node) -> str:
    """The id of a heading or term. Its permalink, which names it best, is removed."""
    names, whole = [title.id or ""], text_of(title)
    for inner in title.css("a,[id]"):
        name = inner.id or _target_name(inner)
        names.append("" if "indexterm" in attribute(inner, "class") else name)
        if inner.tag == "a" and "#" in attribute(inner, "href") and _is_permalink(inner, whole):
            target = unquote(attribute(inner, "href").partition("#")[2])
            names.insert(0, "" if _SOURCE_LINE.fullmatch(target) else target)
            remove(inner)
    return next((name for name in names if name), "")


def _target_name(node: Node) -> str:
    return attribute(node, "name") if node.tag == "a" else ""


def _is_permalink(link: Node, title: str) -> bool:
    text = text_of(link)
    if text == title:
        return False
    is_named = _PERMALINK_CLASS.search(class_of(link))
    is_own = is_named or attribute(link, "href").startswith("#")
    is_word = _WORD.fullmatch(text) and (is_named or title.endswith(text)) and is_own
    return bool(_SYMBOL.fullmatch(text) or is_word or (is_own and _LABEL.fullmatch(text)))


def anchor_around(heading: Node) -> str:
    """The id of an empty target just before the heading, or of the section that it opens."""
    node = heading
    for _ in range(_WRAPPERS):
        before = neighbour(node, "prev")
        if before is not None and (before.is_text_node or before.text().strip()):
            break
        parent = node.parent
        if parent is not None and parent.id and parent.tag in ("section", "div", "article"):
            return "" if _CONTAINER.fullmatch(parent.id) else parent.id
        if before is not None and (name := before.id or _target_name(before)):
            return "" if "skip-nav" in name else name
        if parent is None or not parent.is_element_node:
            break
        node = parent
    after = neighbour(heading, "next")
    if after is not None and after.tag == "a" and _SYMBOL.fullmatch(after.text()):
        return unquote(attribute(after, "href").partition("#")[2])
    return ""


def _is_handle(link: Node) -> bool:
    """A permalink or an arrow to the top: a link into the page with nothing to read."""
    text = link.text().strip()
    if text in ("#", "§"):
        return "class" in link.attrs or not is_in_sentence(link)
    return bool(_SYMBOL.fullmatch(text))


def _mark(node: Node, name: str) -> None:
    first = first_element(node)
    prepend(first if first and first.tag == "p" else node, create(node, "x-anchor", id=name))
