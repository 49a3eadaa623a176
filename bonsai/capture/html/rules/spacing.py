"""Puts spaces between neighbours that only a style sheet keeps apart."""

from bonsai.capture.html.dom import Classes, elements, holds, tokens, words

_ROW = tokens(r"(?:inline-|d-)?flex grid")
_BADGE = words(r"badge pill chip tsd-tag mlabel optional-?label required versionmodified")


def restore(classes: Classes) -> None:
    for row in classes.matching(_ROW):
        if row.tag != "code" and not holds(row, "pre"):
            for child in elements(row):
                child.insert_after(" ")
    for badge in classes.matching(_BADGE):
        badge.insert_before(" ")
        badge.insert_after(" ")
