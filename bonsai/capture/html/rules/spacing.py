"""Puts spaces between neighbours that only a style sheet keeps apart."""

from bonsai.capture.html.dom import Classes, Node, elements, holds, tokens, words, wrap_children

_SHOWN_AS_BLOCK = "span:is([data-as=p],.block,[style*='display:block'],[style*='display: block'])"
_ROW = tokens(r"(?:inline-|d-)?flex grid")
_BADGE = words(
    r"badge pill chip tsd-tag mlabel optional-?label required versionmodified description"
)


def restore(root: Node, classes: Classes) -> None:
    for line in root.css(_SHOWN_AS_BLOCK):
        wrap_children(line, "div")
    for row in classes.matching(_ROW):
        if row.tag != "code" and not holds(row, "pre"):
            for child in elements(row):
                child.insert_after(" ")
    for badge in classes.matching(_BADGE):
        badge.insert_before(" ")
        badge.insert_after(" ")
