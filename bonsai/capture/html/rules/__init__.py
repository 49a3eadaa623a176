"""The clean-up: one rule for each kind of markup, each rewriting it as ordinary HTML."""

from typing import NamedTuple

from bonsai.capture.html import quality
from bonsai.capture.html.dom import Classes, Node, remove
from bonsai.capture.html.generators import Generator
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.html.rules import (
    admonitions,
    anchors,
    hidden,
    icons,
    math,
    outline,
    roles,
    scriptless,
    signatures,
    spacing,
    steps,
    styles,
    tabs,
)
from bonsai.capture.html.rules.chrome import removal
from bonsai.capture.html.rules.listings import code, folded_source

_NEVER_TEXT = "script:not([type^='math/tex']),style,template,noframes,title:not(svg *),rp"


class BrowserEffects(NamedTuple):
    """What the page's scripts and style sheets would do to its text."""

    typesets_tex: bool
    hidden_selector: str


def prepare(document: Node) -> BrowserEffects:
    """Remove what is never read, so that it cannot sway the choice of a container."""
    effects = BrowserEffects(math.is_typeset_in_browser(document), hidden.by_style_sheets(document))
    for node in document.css(_NEVER_TEXT):
        remove(node)
    scriptless.rewrite(document)
    return effects


def clean(
    root: Node,
    title: str | None,
    generator: Generator,
    links: LinkResolver,
    effects: BrowserEffects,
) -> quality.ContentCounts:
    """Rewrite the container in place. Returns what it held that ought to survive.

    `title` is the page's. It is None for a fragment, which has no chrome to remove.
    """
    empty_panels = quality.count_empty_panels(root)
    for node in root.css(generator.chrome) if generator.chrome else ():
        remove(node)
    math.rewrite(root)
    if effects.typesets_tex:
        math.mark_delimited(root)
    # Code goes early: highlighters' class names would mislead the rules that follow.
    code.rewrite(root)
    folded_source.mark(root)
    panels = tabs.label_radio_tabs(root)
    icons.rewrite(root)
    classes = Classes(root)
    panels |= tabs.label(root, classes)
    hidden.drop(root, classes, panels, effects.hidden_selector)
    if title is not None:
        removal.drop(root, classes, links, title)
    roles.rewrite(root, classes)
    outline.remove_repeated_title(root)
    counts = quality.survey(root, empty_panels)
    steps.rewrite(root, classes)
    signatures.rewrite(root, classes, generator)
    anchors.rewrite(root, links)
    outline.demote_later_titles(root, title or "")
    admonitions.rewrite(root, classes)
    spacing.restore(root, classes)
    styles.rewrite(root)
    return counts
