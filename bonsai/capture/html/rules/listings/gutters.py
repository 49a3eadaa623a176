"""Line numbers beside a listing. Those that no class names are known by how they count."""

from bonsai.capture.html.dom import (
    Node,
    attribute,
    class_of,
    create,
    elements,
    holds,
    is_in_listing,
    neighbour,
    remove,
    replace,
    text_of,
    words,
)
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.listings import languages

_GUTTER = words(r"line-?nos?\w* line-?numbers?\w* gutter\w* \w*-nums? lnt ln-numbers gl")
_NUMBERS = Pattern(r"[\d\s]*")
_STARTS_WITH_NUMBER = Pattern(r"\s*\d")
_TOKEN_CLASS = Pattern(r"(?<!\S)(?:m[if]?|(?:hljs-)?number|lit|dv)(?!\S)")


def is_gutter(pre: Node, text: str) -> bool:
    """Whether a <pre> with this text only numbers the lines of another."""
    return bool(_NUMBERS.fullmatch(text) and _GUTTER.search(class_of(pre)))


def unwrap_table(table: Node) -> None:
    """A table of line numbers beside code: one row in all, or one for each line."""
    first = table.css_first("td")
    if first is None or not _NUMBERS.fullmatch(first.text()):
        return
    rows = [elements(row) for row in table.css("tr:has(td)")]
    if any(len(row) != 2 or not _NUMBERS.fullmatch(row[0].text()) for row in rows):
        return
    is_named = _GUTTER.search(class_of(first)) or "data-line-number" in first.attrs
    if not (is_named or is_in_listing(table) or (len(rows) == 1 and holds(first, "pre"))):
        return
    if len(rows) == 1 and holds(rows[0][1], "pre"):
        remove(first)
        return
    for caption in table.css("th,caption"):
        table.insert_before(create(table, "p", text_of(caption)), move=True)
    pre = create(table, "pre", language=languages.of(table))
    for _, cell in rows:
        pre.insert_child(line := create(table, "div"), move=True)
        line.insert_child(cell, move=True)
    replace(table, pre)


def remove_inline(listing: Node) -> None:
    """Each line is a number and then its code, with only a style sheet to part them."""
    if not _STARTS_WITH_NUMBER.match(listing.text()):
        return
    numbers = [
        node for node in listing.css(":is(span,div)>:is(span,div,a):first-child") if _leads(node)
    ]
    values = [number.text().strip() for number in numbers]
    if _counts(values) and any(map(_runs_into_code, numbers)):
        for number in numbers:
            remove(number)


def _leads(node: Node) -> bool:
    before = neighbour(node, "prev")
    is_number = node.text().strip().isdecimal() and not elements(node)
    return is_number and before is None and not _TOKEN_CLASS.search(attribute(node, "class"))


def _runs_into_code(number: Node) -> bool:
    code = number.next
    return code is not None and (code.tag == "div" or code.text()[:1].isalpha())


def remove_column(pre: Node, text: str) -> None:
    """The listing's only neighbour, with a number for each of its lines."""
    column = neighbour(pre, "prev")
    if column is None or column.tag not in ("div", "pre", "span") or neighbour(column, "prev"):
        return
    values = column.text(separator=" ").split()
    if len(values) == text.count("\n") + 1 and _counts(values):
        remove(column)


def _counts(values: list[str]) -> bool:
    if len(values) < 2 or not values[0].isdecimal() or len(values[0]) > 9:
        return False
    return all(value == str(count) for count, value in enumerate(values, int(values[0])))
