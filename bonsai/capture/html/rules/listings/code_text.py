"""The exact text of a listing: its lines as a reader sees them, without gutters or controls."""

import re

from bonsai.capture.html.dom import Node, attribute, create, remove, replace
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.listings import gutters

_EXTRAS = (
    "button,svg,.lineno,.linenos,.ln,.lnt,.line-number,.linenumber,.line-num,.line-numbers-rows,"
    ".react-syntax-highlighter-line-number,.hljs-ln-numbers,.gutter,.CodeMirror-gutter-wrapper,"
    "[class*=ineNumber]:empty,.boring,.sr-only,.copy-button,.copybutton,"
    "a[data-nosnippet],.viewcode-back,.dropdown-menu,.pragmadots,"
    "[hidden],[style*='display:none'],[style*='display: none'],"
    "[aria-hidden=true],[style*=user-select],.select-none"
)
_SET_APART = (
    "pre sup,pre sub,pre span:is([class*=prompt i],.gp,[style*=user-select],.select-none,"
    "[class*=unselectable],[class*=noselect],[class*=no-select],[class*=mr-],[style*=margin-right])"
)
_PROMPT = Pattern(r"[^\n]{0,60}[$#%>\u276f]")
_LINE_TAGS = frozenset({"div", "p", "li", "tr", "pre"})
_LINE_CLASS = Pattern(r"(?<!\S)(?:(?:code|token|cm|ec|giallo)[-_])?line(?!\S)")
_STRUCTURE = "br,div,p,li,tr,pre pre,[class*=line],[data-line],[style*=display]"
_SHOWN_AS_LINE = Pattern(r"display:\s*(?:block|flex|table-row)")
_NUMBER = Pattern(r"\s*\d*[.:]?\s*")
_PLACEHOLDER = re.compile(r"^\xa0$", re.MULTILINE)  # It keeps an empty line from collapsing.
_SOURCE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*+")


def of(listing: Node) -> str:
    extras = [n for n in listing.css(_EXTRAS) if n.mem_id != listing.mem_id and _is_extra(n)]
    _remove_gutter_padding([extra for extra in extras if attribute(extra, "class") == "lineno"])
    for extra in extras:
        remove(extra)
    gutters.remove_inline(listing)
    if structure := listing.css(_STRUCTURE):
        lines = _Lines({node.mem_id for node in structure if _is_line(node)})
        lines.read(listing)
        text = "".join(lines.parts)
    else:
        text = listing.text()
    text = _PLACEHOLDER.sub("", text) if "\xa0" in text else text
    return _trimmed(text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n"))


def restore_gaps(root: Node) -> None:
    """A style sheet parts a prompt from its command, and an exponent from its base."""
    for node in root.css(_SET_APART):
        text, before, after = node.text(), node.prev, node.next
        if node.tag in ("sup", "sub"):
            if before is not None and before.text()[-1:].isalnum() and text.lstrip("-").isalnum():
                node.insert_before("^" if node.tag == "sup" else "_")
        elif _PROMPT.fullmatch(text) and after is not None and after.text()[:1].strip():
            node.insert_after(" ")


def _is_extra(node: Node) -> bool:
    names = attribute(node, "class")
    is_unselectable = "user-select" in attribute(node, "style") or "select-none" in names
    if "view-lines" in names:  # Monaco hides its text from screen readers.
        return False
    if is_unselectable or "line" in names or names in ("ln", "lnt"):
        # Those mark prompts and diff signs too, and "line-number" can name a whole line.
        return bool(_NUMBER.fullmatch(node.text()) and (node.text().strip() or not is_unselectable))
    return node.tag != "code"


def _remove_gutter_padding(numbers: list[Node]) -> None:
    """A no-break space after every line number is the gutter's, not indentation."""
    texts = [number.next for number in numbers]
    if all(text is not None and (text.text_content or "").startswith("\xa0") for text in texts):
        for text in filter(None, texts):
            replace(text, create(text, "span", text.text()[1:]))


def _trimmed(text: str) -> str:
    text = text.rstrip()
    start = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, start) + 1 :]


def fold_source_lines(node: Node) -> None:
    """Outside <pre>, <br> ends a line and a line break in the source does not."""
    for part in list(node.traverse(include_text=True)):
        if "\n" in (text := part.text_content or ""):
            text = _SOURCE_BREAK.sub(" ", text)
            text = text.lstrip(" ") if _is_line_end(part.prev) else text
            text = text.rstrip(" ") if _is_line_end(part.next) else text
            replace(part, create(node, "span", text))


def _is_line_end(node: Node | None) -> bool:
    return node is None or node.tag == "br"


class _Lines:
    """Collects a listing's text, with a line break after each of the elements that are lines."""

    def __init__(self, line_ids: set[int]) -> None:
        self._line_ids = line_ids
        self.parts: list[str] = []
        self._line_just_ended = False

    def read(self, node: Node) -> None:
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text = child.text_content or ""
                is_between_lines = text.isspace() and child.next and child.next.tag in _LINE_TAGS
                self._text(text.rstrip(" \t") if is_between_lines else text)
            elif child.tag == "br":
                self._text("\n")
            elif child.mem_id in self._line_ids and not self._is_token(child):
                self._line(child)
            else:
                self.read(child)

    def _is_token(self, node: Node) -> bool:
        """A span that is called a line, but shares its line with other text."""
        if node.tag != "span" or "style" in node.attrs:
            return False
        after = (node.next.text_content or "") if node.next else ""
        runs_on = bool(after.partition("\n")[0].strip())
        return runs_on or (bool(self.parts) and not self.parts[-1].endswith("\n"))

    def _text(self, text: str) -> None:
        if self._line_just_ended and text.lstrip(" ").startswith("\n"):
            text = text.lstrip(" ")[1:]
        self._line_just_ended = False
        if text:
            self.parts.append(text)

    def _line(self, node: Node) -> None:
        if self.parts and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")
        before = len(self.parts)
        self._line_just_ended = False
        self.read(node)
        if node.tag == "div" and self.parts[before:] == [" "]:
            self.parts.pop()
        if len(self.parts) == before or not self.parts[-1].endswith("\n"):
            self.parts.append("\n")
            self._line_just_ended = True
        elif node.tag in _LINE_TAGS:
            self._line_just_ended = True


def _is_line(node: Node) -> bool:
    if node.tag in _LINE_TAGS:
        return True
    found = node.attributes
    return bool(
        "data-line" in found
        or _LINE_CLASS.search(found.get("class") or "")
        or _SHOWN_AS_LINE.search(found.get("style") or "")
    )
