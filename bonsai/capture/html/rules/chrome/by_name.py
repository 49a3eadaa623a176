"""Finds chrome that the page names as such, by a tag, a role, a class or an id."""

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Classes,
    Node,
    ancestors,
    attribute,
    class_of,
    dashed,
    first_element,
    holds,
    is_in_sentence,
    link_share,
    neighbour,
    size_of,
    tokens,
    words,
)
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.patterns import Pattern

_LANDMARKS = "nav,[role=navigation],[role=banner],[role=contentinfo],footer,[role=dialog]"
_NAVIGATION = words(
    r"(?:top|sub|side|site|main|bottom|page)?nav(?:bar|igation(?:bar)?|header|footer|links?)?\d?"
    r" \w*sidebar\w* \w*menu(?:bar)? breadcrumbs? pagination pager prev-?next related"
    r" masthead toolbar skip-?(?:link|to|nav) \w*lang(?:uage)?-(?:switcher|selector)"
    r" versions?-(?:switcher|selector|picker|dropdown|menu)"
)
_WIDGET = words(
    r"(?:site|page|nav|main-\w+-)?footer navheader feedback"
    r" prev-?next contribute powered-by"
    r" edit-?(?:this|page|link|on|section|url|meta) last-?updated?"
    r" back-to-top cookie-(?:banner|consent|notice|bar) consent-banner advert\w* carbon-?ads"
    r" (?:social-)?share-(?:buttons?|links?) newsletter search-?(?:box|bar|form|menu)"
    r" copy-?(?:button|btn|code|page|to-clipboard) md-content-button md-source-file"
    r" viewcode-link footnote-back(?:ref)? backrefs line-numbers-(?:wrapper|rows)"
)
_NOT_ALWAYS_SHOWN = tokens(
    r"(?:\w+[:-]|-)?print:(?:-?hidden|d-none) d-print-none display-none-print"
    r" no-?print hidden-print nocontent"
    r" (?:\w+[:-])?(?:md|lg|xl):hidden d-(?:md|lg|xl)-none"
)
_NOT_INDEXED = ":is(div,aside,section,ul):is([data-nosnippet],[data-pagefind-ignore])"
_NOTE = words(
    "footnotes? citation sidenote sidebarblock seealso admonition notice note tip warning"
    " caution danger important"
)
_PANEL = words(r"card-body card-collapse accordion-\w+ tab-pane")
_CONSENT = ":is(div,section,aside):is([id*=cookie],[class*=cookie],[id*=consent],[class*=consent])"
_CONTENTS = words(r"\w*toc\d? table-of-contents on-this-page contents outline")
_BRIEF = 300


def find(root: Node, classes: Classes, links: LinkResolver) -> list[Node]:
    ids = [(node, dashed(node.id or "")) for node in root.css(":is(div,ul,table,td,aside)[id]")]

    def named(pattern: Pattern) -> list[Node]:
        by_id = [node for node, name in ids if pattern.fullmatch(name) and not _is_section(node)]
        return [node for node in classes.matching(pattern) + by_id if node.tag not in HEADING_TAGS]

    return [
        *filter(_is_landmark, root.css(_LANDMARKS)),
        *filter(_is_sidebar, root.css("aside,[role=complementary]")),
        *(node for node in named(_NAVIGATION) if _is_mostly_links(node) or _is_bar(node)),
        *filter(_is_consent_prompt, root.css(_CONSENT)),
        *filter(_is_widget, named(_WIDGET)),
        *(node for node in named(_CONTENTS) if _is_own_contents(node, links)),
        *filter(_is_aside_from_text, classes.matching(_NOT_ALWAYS_SHOWN) + root.css(_NOT_INDEXED)),
        *_language_switchers(root),
        *filter(_is_banner, root.css("header,#header,body>.header") if root.tag == "body" else ()),
    ]


def _language_switchers(root: Node) -> list[Node]:
    lines = root.css(":is(p,div):has(>a[hreflang][rel=alternate])")
    return [line for line in lines if size_of(line) < _BRIEF / 3]


def _is_section(node: Node) -> bool:
    """A section's id comes from its heading, which may well be "Navigation" or "Footer"."""
    first = first_element(node)
    return "section" in class_of(node) or (
        first is not None and first.tag in (*HEADING_TAGS, "code")
    )


def _is_aside_from_text(node: Node) -> bool:
    """Whether a part that is kept out of print, search or a wide screen is no demo or warning."""
    if is_in_sentence(node) or holds(node, "h1,code,table") or _NOTE.search(class_of(node)):
        return False
    if _is_folded_text(node):
        return False
    return (
        link_share(node) > 0.5
        or _is_only_heading(node)
        or (size_of(node) < _BRIEF and not holds(node, HEADINGS))
    )


def _is_folded_text(node: Node) -> bool:
    """A closed panel is not printed, and is content all the same."""
    is_panel = any(_PANEL.search(class_of(each)) for each in (node, node.parent or node))
    return is_panel and link_share(node) < 0.5


def _is_only_heading(node: Node) -> bool:
    """A heading over nothing is left from a widget that a script fills."""
    heading = node.css_first(HEADINGS)
    return (
        heading is not None and node.tag not in HEADING_TAGS and size_of(node) == size_of(heading)
    )


def _is_landmark(node: Node) -> bool:
    if node.tag != "footer":
        return True
    is_attribution = any(parent.tag in ("blockquote", "figure") for parent in ancestors(node))
    ends_section = node.parent is not None and node.parent.tag == "section"
    is_remark = ends_section and not holds(node, "a,button") and "©" not in node.text()
    return not (is_attribution or is_remark or holds(node, "[class*=footnote],[role=doc-endnotes]"))


def _is_sidebar(node: Node) -> bool:
    """An aside that follows a paragraph and lists nothing is a remark, or a link's preview."""
    before = neighbour(node, "prev")
    is_in_text = before is not None and before.tag in ("p", "pre") and not holds(node, "li,nav")
    return not is_in_text and _is_mostly_links(node)


def _is_mostly_links(node: Node) -> bool:
    if is_in_sentence(node) or node.tag in ("span", "code", "strong", "li", "td"):
        return False
    if _NOTE.search(class_of(node)) or holds(node, "aside>.sidebar-title"):
        return False  # A note may well hold nothing but a link.
    if (
        "sidebar" in class_of(node)
        and not holds(node, "p")
        and (holds(node, "nav") or _is_only_heading(node))
    ):
        return True
    if node.tag == "table" and class_of(node) == "menu":
        return False  # In Texinfo, a chapter's list of its sections.
    is_callout = holds(node, "[class*=admonition],[class*=callout],[class*=note],[class*=aside]")
    return link_share(node) > (0.9 if is_callout else 0.5)


def _is_bar(node: Node) -> bool:
    """Labels with no prose, of which only those that lead elsewhere are links."""
    if (
        node.tag not in ("div", "ul", "ol")
        or size_of(node) > _BRIEF
        or _NOTE.search(class_of(node))
    ):
        return False
    is_text = holds(node, f"{HEADINGS},p,code,dd,.para") or is_in_sentence(node)
    return not is_text and (holds(node, "li>a[href]") or "breadcrumb" in class_of(node))


def _is_consent_prompt(node: Node) -> bool:
    return holds(node, "button") and size_of(node) < 2 * _BRIEF and not _is_section(node)


def _is_widget(node: Node) -> bool:
    if node.tag in ("tr", "dt", "dd") or _is_words_of_sentence(node):
        return False
    is_part = any(name in class_of(node) for name in ("card", "table", "admonition"))
    if holds(node, HEADINGS) and not holds(node, "a,button,input"):
        return False
    if "copy" in class_of(node) and holds(node, "a[download]>code"):
        return False  # The name of the file that is listed.
    return not is_part and (size_of(node) < 2 * _BRIEF or link_share(node) > 0.5)


def _is_words_of_sentence(node: Node) -> bool:
    sides = (neighbour(node, "prev"), neighbour(node, "next"))
    is_enclosed = all(side is not None and side.is_text_node for side in sides)
    return is_enclosed and node.tag != "div" and any(map(str.isalpha, node.text()))


def _is_own_contents(node: Node, links: LinkResolver) -> bool:
    """A list of the page's own headings. A list of other pages is what an index page is for."""
    references = [attribute(link, "href") for link in node.css("a[href]")]
    own = sum(links.fragment(reference) is not None for reference in references)
    is_list = node.tag != "a" and len(node.css(HEADINGS)) <= 1 and not holds(node, "h1")
    is_list = is_list and (own > 2 or holds(node, "li,dt"))
    return is_list and own > 0.8 * len(references) and link_share(node) > 0.5


def _is_banner(node: Node) -> bool:
    if any(parent.tag in ("article", "section") for parent in ancestors(node)):
        return False
    return len(node.css("a[href]")) > 1 and link_share(node) > 0.5
