"""A font icon that is all that a table cell or a label says is read by its name."""

import re

from bonsai.capture.html.dom import Node, attribute, create, replace

_GLYPHS = r"[\s/]*[\ue000-\uf8ff][\s/\ue000-\uf8ff]*"


def rewrite(root: Node) -> None:
    # A cell of the class "icon" is the margin of an admonition, which has its own label.
    for icon in root.css("td:not(.icon)>:is(i,span)[class]:empty:only-child"):
        if icon.parent is not None and not icon.parent.text().strip():
            label = attribute(icon, "aria-label") or attribute(icon, "title")
            names = {"class": attribute(icon, "class"), "aria-label": label}
            replace(icon, create(icon, "svg", **names))
    for named in root.css("label[title]"):
        if re.fullmatch(_GLYPHS, named.text()):
            named.replace_with(f" {attribute(named, 'title')} ")
