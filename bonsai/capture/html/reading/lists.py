"""Bulleted, numbered and definition lists."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase

from bonsai.capture.html.blocks import (
    BREAK,
    Block,
    Divider,
    Heading,
    Items,
    Paragraph,
    ReadBlocks,
    Run,
    emphasised,
    led_by,
    plain,
    section_end,
)
from bonsai.capture.html.dom import Node, attribute, children, elements, holds
from bonsai.capture.html.patterns import Pattern

_NUMBER = Pattern(r"\s*(\d{1,8})\s*")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_MAX_LETTERED = len(ascii_lowercase)


def number(node: Node, name: str, default: int) -> int:
    match = _NUMBER.fullmatch(attribute(node, name))
    return int(match[1]) if match else default


def read_list(node: Node, read: ReadBlocks) -> list[Block]:
    before: list[Block] = []
    items: list[tuple[Node, list[Block]]] = []
    for is_item, members in groupby(_members(node, "li"), lambda child: child.tag == "li"):
        if is_item:
            items += [(child, read(children(child))) for child in members]
        else:
            # A sub-list or a listing written between items belongs to the item before it.
            (items[-1][1] if items else before).extend(read(members))
    if node.tag == "ol" and not all(_is_entry(blocks) for _, blocks in items):
        return before + _numbered(node, items)
    return before + _bulleted([each for item in items for each in _own_items(*item) if each])


def _own_items(item: Node, blocks: list[Block]) -> list[list[Block]]:
    """The terms of a definition list that is all of an item need no second bullet."""
    if len(blocks) == 1 and isinstance(blocks[0], Items):
        return blocks[0].items if [each.tag for each in elements(item)] == ["dl"] else [blocks]
    return [blocks]


def _is_entry(item: list[Block]) -> bool:
    """Whether it is headed by a signature. A list of such items has no order worth numbering."""
    first = item[0] if item else None
    return isinstance(first, Heading) and all(
        run.kind == "code" for run in first.runs if run.text.strip()
    )


def _members(node: Node, tags: str) -> Iterator[Node]:
    """A list's children, seen through any wrappers around its items."""
    for child in node.iter(include_text=True):
        is_wrapper = child.is_element_node and child.tag not in ("li", "dt", "dd", "ul", "ol", "dl")
        if is_wrapper and any(inner.tag in tags.split(",") for inner in elements(child)):
            yield from _members(child, tags)
        elif not child.is_empty_text_node:
            yield child


def _bulleted(items: list[list[Block]]) -> list[Block]:
    """A list of sections, or of one item that a line divides, is only layout."""
    if any(isinstance(block, Heading) for item in items for block in item):
        return [block for item in items for block in item]
    if len(items) == 1 and any(isinstance(block, Divider) for block in items[0]):
        return items[0]
    return [Items(items)] if items else []


def _numbered(node: Node, items: list[tuple[Node, list[Block]]]) -> list[Block]:
    step = -1 if "reversed" in node.attrs else 1
    count = number(node, "start", len(items) if step < 0 else 1) - step
    counted: list[tuple[int, list[Block]]] = []
    for item, blocks in items:
        count = max(0, number(item, "value", count + step))
        if blocks:
            counted.append((count, blocks))
    style = attribute(node, "type")
    if style in ("a", "A", "i", "I") and all(0 < count <= _MAX_LETTERED for count, _ in counted):
        return _bulleted([led_by([_letter(count, style)], blocks) for count, blocks in counted])
    return _stretches(counted)


def _letter(count: int, style: str) -> Run:
    """The letter that marks an item, to be kept as text.

    Markdown has no lettered lists, and the text may refer to "step b".
    """
    roman = "x" * (count // 10) + _ROMAN_UNITS[count % 10]
    name = ascii_lowercase[count - 1] if style in "aA" else roman
    return Run("text", f"{name.upper() if style.isupper() else name}. ")


def _stretches(counted: list[tuple[int, list[Block]]]) -> list[Block]:
    """One list for each stretch of consecutive numbers, as Markdown can only count up."""
    stretches: list[Items] = []
    for count, blocks in counted:
        if stretches and (stretches[-1].start or 0) + len(stretches[-1].items) == count:
            stretches[-1].items.append(blocks)
        else:
            stretches.append(Items([blocks], count))
    return list(stretches)


def read_definitions(node: Node, read: ReadBlocks) -> list[Block]:
    """Each term with its definition, as one list item."""
    entries: list[list[Block]] = []
    terms: list[Block] = []
    for is_term, members in groupby(_members(node, "dt,dd"), lambda child: child.tag == "dt"):
        nodes = list(members)
        if is_term:
            terms = read(nodes)
        else:
            entries.append(_entry(terms, _definition(nodes, read)))
            terms = []
    entries = [entry for entry in (*entries, terms) if entry]
    if not holds(node, "dt"):
        return [block for entry in entries for block in entry]
    for entry, following in pairwise(entries):
        # A term with no anchor is no heading, and its text must not count as the last heading's.
        if isinstance(entry[0], Heading) and not isinstance(following[0], Heading):
            entry.append(section_end(entry[0].level))
    return _bulleted(entries)


def _definition(nodes: list[Node], read: ReadBlocks) -> list[Block]:
    blocks = read(nodes)
    if 1 < sum(node.tag == "dd" for node in nodes) == len(blocks):
        return _bulleted([[block] for block in blocks])
    return blocks


def _entry(terms: list[Block], definition: list[Block]) -> list[Block]:
    names = [term.runs for term in terms if isinstance(term, Paragraph)]
    if not names or len(names) < len(terms):
        return terms + definition
    lead = [run for name in names for run in (BREAK, *emphasised(name))][1:]
    while lead[-1].kind == "text" and not lead[-1].text.strip():
        lead.pop()
    if definition and isinstance(definition[0], Paragraph):
        lead[-1] = lead[-1]._replace(text=lead[-1].text.rstrip())
        lead.append(Run("text", " " if plain(lead).endswith((":", "：", ".", "?")) else ": "))
    return led_by(lead, definition)
