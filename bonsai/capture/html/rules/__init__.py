"""The clean-up: one rule for each kind of markup, each rewriting it as ordinary HTML."""

from bonsai.capture.html import quality
from bonsai.capture.html.dom import Classes, Node, remove
from bonsai.capture.html.generators import Generator
from bonsai.capture.html.links import Links
from bonsai.capture.html.rules import (
    admonitions,
    anchors,
    chrome,
    code,
    grids,
    hidden,
    math,
    signatures,
    spacing,
    tabs,
)

_NEVER_TEXT = "script:not([type^='math/tex']),style,template,noscript,noframes,title:not(svg *),rp"


def prepare(body: Node) -> None:
    """Remove what is never read, so that it cannot sway the choice of a container."""
    for node in body.css(_NEVER_TEXT):
        remove(node)


def clean(root: Node, site: Generator, links: Links) -> quality.Source:
    """Rewrite the container in place. Returns what it held that ought to survive."""
    for node in root.css(site.chrome) if site.chrome else ():
        remove(node)
    math.rewrite(root)
    # Code goes early: highlighters' class names would mislead the rules that follow.
    code.rewrite(root)
    classes = Classes(root)
    panels = tabs.label(root, classes)
    hidden.drop(root, classes, panels)
    chrome.drop(root, classes, links)
    source = quality.survey(root)
    signatures.rewrite(root, classes)
    anchors.rewrite(root, links)
    admonitions.rewrite(root, classes)
    grids.rewrite(root, classes)
    spacing.restore(classes)
    return source
