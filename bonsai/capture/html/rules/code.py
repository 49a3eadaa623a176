"""Finds each listing, however it is built, and leaves a <pre> that holds its exact text."""

import re
from itertools import islice

from bonsai.capture.html.dom import (
    Node,
    ancestors,
    attribute,
    class_of,
    create,
    elements,
    holds,
    is_in_sentence,
    neighbour,
    remove,
    replace,
    size_of,
    text_of,
    words,
)
from bonsai.capture.html.rules import code_text, languages

_EDITORS = ".cm-content,.CodeMirror-code,.view-lines,.ace_text-layer,div.fragment,xmp,listing"
_LINE_HOLDERS = (
    ":is(div,code):has(>:is(div,span):is(.line,.code-line,.token-line,.ec-line,.crayon-line))"
)
_STYLED = ":is(div,p,code)[style*=white-space],:is(div,code)[class*=whitespace-pre]"
_NAMED = (
    ":is(div,p):is(.code,.codeblock,.code-block,.highlight,.programlisting,.sourceCode,"
    ".literallayout,.verbatim),code:has(br,div),code[class*=language-],code.hljs,"
    ":is(div,body,section,article,main,figure)>code:only-child,textarea[readonly]"
)
_CODE_CLASS = words(r"\w*code\w* highlight\w* hljs shiki source font-mono language container")
_KEEPS_SPACE = re.compile(r"white-?space(?::\s*|-)(?:pre(?!-line)|break-spaces)")
_MONOSPACE = re.compile(r"mono|courier|consolas|menlo", re.IGNORECASE)
_GUTTER = words(r"line-?nos?\w* line-?numbers?\w* gutter\w* \w*-nums? lnt ln-numbers gl")
_NUMBERS = re.compile(r"[\d\s]*")


def rewrite(root: Node) -> None:
    for table in root.css("table:has(td+td)"):
        _unwrap_gutter_table(table)
    for node in root.css(_EDITORS):
        _make_listing(node, root)
    for node in root.css(f"{_LINE_HOLDERS},{_STYLED},{_NAMED}"):
        if _is_listing(node):
            _make_listing(node, root)
    for pre in root.css("pre"):
        if not _is_in_listing(pre):
            _flatten(pre)


def _is_in_listing(node: Node) -> bool:
    """True too once the listing around it has been flattened, which cuts it from the page."""
    tags = [parent.tag for parent in ancestors(node)]
    return "pre" in tags or "html" not in tags


def _make_listing(node: Node, root: Node) -> None:
    if node.mem_id != root.mem_id and not _is_in_listing(node):
        if node.tag != "code" and holds(node, "br") and not holds(node, "div,.line"):
            code_text.fold_source_lines(node)
        replace(node, pre := create(node, "pre"))
        pre.insert_child(node, move=True)


def _is_listing(node: Node) -> bool:
    if _is_in_listing(node) or holds(node, "pre") or is_in_sentence(node):
        return False
    if any(inner.mem_id != node.mem_id for inner in node.css("p,h1,h2,h3,h4,table,ul,dl,img")):
        return False
    has_lines = "\n" in node.text().strip() or holds(node, "br,.line+.line,* div+div")
    look = f"{attribute(node, 'style')} {attribute(node, 'class')}"
    parent = node.parent
    if node.tag in ("code", "textarea"):
        stands_alone = parent is not None and size_of(parent) == size_of(node)
        is_inline_place = parent is not None and parent.tag in ("p", "td", "li", "dt", "a", "span")
        if holds(node, "br") and not is_inline_place and not _KEEPS_SPACE.search(look):
            code_text.fold_source_lines(node)
        is_broken = holds(node, "br,code div") and parent is not None and parent.tag != "td"
        return has_lines and (not is_inline_place or (stands_alone and is_broken))
    if _KEEPS_SPACE.search(look):
        return bool(_MONOSPACE.search(look) or _CODE_CLASS.search(class_of(node)))
    if holds(node, ".line,.code-line,.token-line,.ec-line,.crayon-line"):
        return any(_CODE_CLASS.search(class_of(n)) for n in (node, *islice(ancestors(node), 2)))
    return has_lines and "highlight" not in attribute(node, "class").split()[1:]


def _unwrap_gutter_table(table: Node) -> None:
    """A table of line numbers beside code: one row in all, or one for each line."""
    first = table.css_first("td")
    if first is None or not _NUMBERS.fullmatch(first.text()):
        return
    rows = [(elements(row)) for row in table.css("tr")]
    if any(len(row) != 2 or not _NUMBERS.fullmatch(row[0].text()) for row in rows):
        return
    is_named = _GUTTER.search(class_of(first)) or "data-line-number" in first.attrs
    if not (is_named or (len(rows) == 1 and holds(first, "pre"))):
        return
    if len(rows) == 1 and holds(rows[0][1], "pre"):
        remove(first)
        return
    pre = create(table, "pre", **{"class": attribute(table, "class")})
    for _, cell in rows:
        pre.insert_child(line := create(table, "div"), move=True)
        line.insert_child(cell, move=True)
    replace(table, pre)


def _flatten(pre: Node) -> None:
    """Several <code> children that name their languages are alternatives, not one listing."""
    parts = [child for child in elements(pre) if child.tag == "code"]
    if len(parts) < 2 or not all(map(languages.declared_on, parts)) or is_in_sentence(parts[0]):
        parts = [pre]
    for part in parts:
        language = languages.of(part)
        text = code_text.of(part)
        if _is_gutter(pre, text):
            continue
        listing = create(pre, "pre", text, language=language)
        for name in ("hidden", "style", "aria-hidden", "role", "id", "aria-labelledby"):
            if name in pre.attrs:
                listing.attrs[name] = attribute(pre, name)
        _remove_label(pre, language)
        pre.insert_before(listing, move=True)
    remove(pre)


def _is_gutter(pre: Node, text: str) -> bool:
    if not _NUMBERS.fullmatch(text):
        return False
    beside = neighbour(pre, "next")
    is_beside_code = beside is not None and beside.tag == "pre" and text.split()[:2] == ["1", "2"]
    return is_beside_code or bool(_GUTTER.search(class_of(pre)))


def _remove_label(pre: Node, language: str) -> None:
    """The language's name, shown in a corner of the listing."""
    label = neighbour(pre, "prev")
    is_tag = label is not None and label.tag in ("span", "div") and not holds(label, "pre,label")
    if label is not None and is_tag and language and text_of(label).lower() == language:
        remove(label)
