"""Finds the short form of a description, which a script swaps for the full one that follows."""

from bonsai.capture.html.dom import Classes, Node, neighbour, words

_SHORT_FORM = words(r"short-?(?:comment|desc\w*) brief teaser excerpt")


def find(classes: Classes) -> list[Node]:
    return list(filter(_is_repeated, classes.matching(_SHORT_FORM)))


def _is_repeated(node: Node) -> bool:
    full = neighbour(node, "next")
    if full is None or node.tag not in ("p", "div"):
        return False
    short = _without_spaces(node).rstrip(".…")
    return bool(short) and _without_spaces(full).startswith(short)


def _without_spaces(node: Node) -> str:
    return "".join(node.text().split())
