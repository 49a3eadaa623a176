"""Finds each listing, however it is built, and leaves a <pre> that holds its exact text."""

import re
from itertools import islice

from bonsai.capture.html.dom import (
    Node,
    ancestors,
    attribute,
    class_of,
    create,
    holds,
    is_in_listing,
    is_in_sentence,
    neighbour,
    remove,
    replace,
    words,
)
from bonsai.capture.html.patterns import Pattern
from bonsai.capture.html.rules.listings import (
    code_annotations,
    code_text,
    declarations,
    flattening,
    gutters,
    typeset,
)

_ALWAYS = (
    ".cm-content,.CodeMirror-code,.view-lines,.ace_text-layer,div.fragment:has(>.line),xmp,listing,"
    "div.mermaid:not(:has(*)),div.pre:not(:has(pre,p))"
)
_EDITOR_PARTS = ".CodeMirror-measure,.CodeMirror-cursors,.crayon-plain-wrap"
_LINE_HOLDERS = (
    ":is(div,code):has(>:is(div,span):is(.line,.code-line,.token-line,.ec-line,.crayon-line))"
)
_STYLED = (
    ":is(div,p,code)[style*=white-space],:is(div,code)[class*=whitespace-pre],"
    "div[style*=monospace]:has(br,li)"
)
_NAMED = (
    ":is(div,p):is(.code,.codeblock,.code-block,.highlight:has(span[class]),.programlisting,.sourceCode,"
    ".literallayout,.verbatim,.tree:not(:has(div,a))),"
    "code:has(br,div),code[class*=language-],code.hljs,"
    ":is(div,body,section,article,main,figure,li,dd)>code,textarea[readonly],textarea.code"
)
_CODE_CLASS = words(r"\w*code\w* highlight\w* hljs shiki source font-mono language container")
_KEEPS_SPACE = Pattern(r"white-?space(?::\s*|-)(?:pre(?!-line)|break-spaces)")
_SHOWN_AS_BLOCK = Pattern(r"display:\s*block|language-|\bhljs\b")
_MONOSPACE = Pattern(r"mono|courier|consolas|menlo", re.IGNORECASE)


def rewrite(root: Node) -> None:
    for node in root.css(_EDITOR_PARTS):
        remove(node)
    code_annotations.take_out(root)
    declarations.add_titles(root)
    typeset.rewrite(root)
    for table in root.css("table:has(td+td)"):
        gutters.unwrap_table(table)
    for node in root.css(_ALWAYS):
        _make_listing(node, root)
    for node in root.css(f":is(div,p,code,textarea):is({_LINE_HOLDERS},{_STYLED},{_NAMED})"):
        if _is_listing(node):
            _make_listing(node, root)
    flattening.rewrite(root)


def _appearance(node: Node) -> str:
    return f"{attribute(node, 'style')} {attribute(node, 'class')}"


def _make_listing(node: Node, root: Node) -> None:
    if node.mem_id != root.mem_id and not is_in_listing(node):
        appearance = _appearance(node)
        if holds(node, "br") and not _KEEPS_SPACE.search(appearance) and not holds(node, ".line"):
            code_text.fold_source_lines(node)
        replace(node, pre := create(node, "pre"))
        pre.insert_child(node, move=True)


def _is_listing(node: Node) -> bool:
    if is_in_sentence(node) or is_in_listing(node) or holds(node, "pre"):
        return False
    if any(inner.mem_id != node.mem_id for inner in node.css("p,h1,h2,h3,h4,table,ul,dl,img")):
        return False
    has_lines = "\n" in node.text().strip() or holds(node, "br,.line+.line")
    appearance = _appearance(node)
    if node.tag in ("code", "textarea"):
        return _is_code_block(node, appearance, has_lines or len(node.css("div")) > 1)
    if _KEEPS_SPACE.search(appearance):
        return bool(_MONOSPACE.search(appearance) or _CODE_CLASS.search(class_of(node)))
    if holds(node, ".line,.code-line,.token-line,.ec-line,.crayon-line"):
        return any(_CODE_CLASS.search(class_of(n)) for n in (node, *islice(ancestors(node), 2)))
    return has_lines or len(node.css("div,li")) > 2


def _is_code_block(code: Node, appearance: str, has_lines: bool) -> bool:
    parent = code.parent
    if parent is None or "highlighter-rouge" in appearance:  # Jekyll's class for inline code.
        return False
    is_block = bool(_SHOWN_AS_BLOCK.search(appearance))
    if parent.tag in ("div", "body", "section", "article", "main", "figure", "blockquote"):
        return is_block or (has_lines and not holds(code, "a,wbr"))
    stands_alone = neighbour(code, "prev") is None and neighbour(code, "next") is None
    if parent.tag not in ("p", "li", "dd") or not (has_lines and stands_alone):
        return False
    return is_block or bool(_KEEPS_SPACE.search(appearance)) or holds(code, "br,div")
