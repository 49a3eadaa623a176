"""Finds chrome by what it says, for sites whose class names say nothing.

The wording counts only where it stands alone: in a sentence, list or table it is the author's.
"""

from collections.abc import Iterator
from itertools import islice

from bonsai.capture.html.dom import (
    HEADING_TAGS,
    HEADINGS,
    Node,
    ancestors,
    attribute,
    holds,
    is_in_sentence,
    is_small,
    link_share,
    neighbour,
    siblings,
    size_of,
    spaced_text,
)
from bonsai.capture.html.patterns import Pattern

_PAGE = r"(?:page|article|docs?|document(?:ation)?|guide|section|content|topic|tutorial|post)"
_QUESTION = (
    rf"(?:was|is) this(?: {_PAGE}| information)? (?:helpful|useful)(?: to you)?"
    rf"|did this {_PAGE} help(?: you)?(?:\? - \w+)?"
    rf"|did you find (?:this(?: {_PAGE})? \w+ful|what you .{{5,30}})"
    rf"|how (?:is|was|helpful was|would you rate) this {_PAGE}|(?:rate|share) this {_PAGE}"
    rf"|thank(?:s| you) for (?:your|the) feedback|help (?:us )?improve th\w+ {_PAGE}"
    rf"|(?:found|see|spotted) an? (?:error|mistake|problem|typo|issue) (?:on|in|with) this {_PAGE}"
)
_CONTROL = (
    rf"(?:edit|improve|print|share|copy|download|bookmark) (?:this |the )?{_PAGE}"
    r"(?: (?:on|in|as|for) \w+)?|(?:edit|improve this) (?:it )?(?:on|in) git\w+"
    r"|suggest (?:edits?|changes|an edit|a change)|(?:send|give|provide|submit)(?: us)? feedback"
    r"|(?:view|copy|open)(?: as| raw)? markdown|copy (?:link|url|for llms?)|ask (?:docs )?ai"
    r"|share (?:on|via|to) \w+|open in (?:chatgpt|claude|cursor|perplexity)"
    r"|(?:scroll|back|go|return) to top|(?:expand|collapse) (?:all|table|code)"
    r"|(?:show|see|view) (?:more|less|all \d+ lines)|view source(?: code)?"
    r"|(?:show|hide) (?:child attributes|properties)"
)
_RUN = (
    r"run(?: it| code| example| in \w+)?|try(?: it(?: out| yourself| now)?)?|copy|copied|format"
    r"|(?:open|try|edit|run)(?: it)? (?:in|on) (?:the )?(?:\w+ )?"
    r"(?:playground|sandbox|codesandbox|stackblitz|codepen|repl)|playground|reset|share|fork"
)
_CONTENTS = r"on this page|in this (?:article|page)|table of contents|page contents"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
_THIS_PAGE = rf"(?:(?:this )?(?:{_PAGE}|file) (?:was )?)?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b"
_STAMP = (
    rf"{_THIS_PAGE}last (?:updated?|modified|edited|reviewed)"
    rf"(?: on| at| by| ?:| (?=\d|{_MONTH}|{_WEEKDAY}|about|over))"
    r"(?:\W*|.{0,80}\b(?:(?:19|20)\d\d|ago|\d+/\d+/\d\d)\b.{0,160})"
    rf"|{_THIS_PAGE}generated(?: by .{{1,60}})? (?:on|at):? "
    rf"(?=\d|{_MONTH}|{_WEEKDAY}).{{0,40}}\b(?:19|20)\d\d\b.{{0,80}}"
    r"|updated .{1,25} ago|\d+ min(?:ute)?s? (?:to )?read|reading time:? \d+ min\w*"
    r"|except (?:as|where) otherwise noted, .{0,60} licen[sc]ed under .*|retrieved from \W*http.*"
    r"|(?:content|text) is available under .*|(?:\w+ )?copied to clipboard\W*|copied!"
)
_KINDS = {
    "question": _QUESTION,
    "control": _CONTROL,
    "run": _RUN,
    "contents": _CONTENTS,
}
_LABEL = Pattern(
    r"\W{0,4}(?:" + "|".join(f"(?P<{kind}>{says})" for kind, says in _KINDS.items()) + r")\W{0,4}"
)
_STAMP_START = Pattern(
    rf"{_THIS_PAGE}(?:last [umer]|generated)|updated|\d+ min"
    r"|reading time|except [aw]|retrieved from|\w+ is available under|(?:\w+ )?copied"
)
_WHOLE_STAMP = Pattern(_STAMP)
_INLINE = frozenset({"a", "b", "em", "font", "i", "label", "small", "span", "strong", "time"})
_AUTHORED = frozenset({"blockquote", "code", "dd", "dt", "kbd", "pre", "summary", "td", "th"})
_MAX_LABEL = 60
_MAX_WIDGET = 500
_MAX_PARTS = 100
_REACH = 4


def find(root: Node) -> Iterator[Node]:
    texts = set(root.text(separator="\0").split("\0"))
    kinds = {text: kind for text in texts if (kind := _kind(text))}
    for node in root.traverse(include_text=True) if kinds else ():
        if (kind := kinds.get(node.text_content or "")) and not _is_authored(node):
            yield from _labelled(node, kind, root)


def _kind(text: str) -> str | None:
    start = text.strip()[: _MAX_LABEL + 1].lower()
    if len(start) <= _MAX_LABEL and (label := _LABEL.fullmatch(start)):
        return label.lastgroup
    return "stamp" if _STAMP_START.match(start) else None


def _is_authored(text: Node) -> bool:
    return any(
        node.tag in _AUTHORED
        or "admonition" in attribute(node, "class")
        or (node.tag == "li" and _is_plain_item(node))
        for node in islice(ancestors(text), _REACH)
    )


def _is_plain_item(item: Node) -> bool:
    return not (item.attributes or (item.parent and item.parent.attributes))


def _labelled(text: Node, kind: str, root: Node) -> Iterator[Node]:
    around = list(islice(ancestors(text), _REACH))
    if kind in ("control", "run"):
        control = next(filter(_is_clickable, around), None)
        is_alone = control is not None and size_of(control) == size_of(text)
        if control and is_alone and _is_control(control, is_for_code=kind == "run"):
            yield control
            yield from filter(_is_divider, islice(siblings(control, "prev"), 1))
        return
    block = next((node for node in around if node.tag not in _INLINE), None)
    if block is None or block.tag == "h1" or block.mem_id == root.mem_id or not is_small(block):
        return
    wording = spaced_text(block).lower()
    if kind == "contents":
        yield from _contents(block) if _LABEL.fullmatch(wording) else ()
    elif kind == "stamp":
        is_stamp = len(wording) < _MAX_WIDGET and _WHOLE_STAMP.fullmatch(wording)
        if is_stamp and block.tag not in HEADING_TAGS and not _follows_subheading(block):
            yield block
    elif wording.startswith(spaced_text(text).lower()) and size_of(block) < _MAX_WIDGET:
        yield (widget := _widget(block, root))
        yield from filter(_is_feedback_title, islice(siblings(widget, "prev"), 1))


def _is_divider(node: Node) -> bool:
    return spaced_text(node) in ("|", "·", "•") and node.is_element_node


def _is_clickable(node: Node) -> bool:
    return node.tag in ("a", "button", "label") or attribute(node, "role") == "button"


def _is_control(control: Node, is_for_code: bool) -> bool:
    parent = control.parent
    if parent is None or is_in_sentence(control) or parent.tag in HEADING_TAGS:
        return False
    if not is_for_code:
        return True
    # Elsewhere, "Run" and "Format" are as likely to be the names of methods.
    if parent.tag in ("p", "li") or attribute(control, "role") == "tab":
        return False
    for node in islice((control, *ancestors(control)), 3):
        sides = (neighbour(node, "prev"), neighbour(node, "next"))
        if not is_small(node) or size_of(node) > _MAX_LABEL:
            break
        if any(side and side.is_element_node and holds(side, "pre") for side in sides):
            return True
    return False


def _follows_subheading(block: Node) -> bool:
    before = neighbour(block, "prev")
    return before is not None and before.tag in HEADING_TAGS - {"h1"}


def _contents(title: Node) -> Iterator[Node]:
    """The title of the page's own contents, and the list. An author's heading stays."""
    after = neighbour(title, "next")
    if after is None or not after.is_element_node:
        return
    is_own = holds(after, "a[href^='#']") and link_share(after) > 0.9 and not holds(after, HEADINGS)
    if after.tag == "nav" or (is_own and title.tag not in HEADING_TAGS):
        yield from (title, after)


def _widget(question: Node, root: Node) -> Node:
    """The largest element around the question that has none of the page's text."""
    node = question
    while (parent := node.parent) is not None and parent.mem_id != root.mem_id:
        if not is_small(parent, _MAX_PARTS) or size_of(parent) > _MAX_WIDGET:
            break
        if holds(parent, "pre,code,table,h1") or any(map(_is_text, siblings(node, "prev"))):
            break
        node = parent
    return node


def _is_text(node: Node) -> bool:
    if not node.is_element_node:
        return True
    return (
        holds(node, f"{HEADINGS},p,li") and link_share(node) < 0.5 and not _is_feedback_title(node)
    )


def _is_feedback_title(node: Node) -> bool:
    return spaced_text(node).lower() == "feedback"
