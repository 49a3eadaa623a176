"""Meaning that only a style gives: struck-out, raised, lowered and monospaced text."""

from bonsai.capture.html.dom import HEADINGS, Node, holds, wrap_children

_STYLED = {
    "del": "[style*=line-through],.line-through,.strike,.strikethrough,.strikeout",
    "sup": "span:is([style*='align:super'],[style*='align: super'],.superscript,.align-super)",
    "sub": "span:is([style*='align:sub'],[style*='align: sub'],.subscript,.align-sub)",
}
_MONOSPACED = (
    ":is(span,div):is(.font-mono,.monospace,.text-mono,.font-monospace),"
    "span:is(.code,.inline-code,.literal,.tt,.mw-geshi,[style*=monospace]):not(code *)"
)
_HIGHLIGHTED = ".code,.inline-code,.literal,.tt,.mw-geshi"
_MAX_CODE = 200


def rewrite(root: Node) -> None:
    for tag, selector in _STYLED.items():
        for node in root.css(selector):
            if not holds(node, f"{tag},pre,li,tr,td"):
                wrap_children(node, tag)
    for node in root.css(_MONOSPACED):
        has_parts = holds(node, f"pre,code,p,table,{HEADINGS}") or len(node.css("div")) > 1
        # A theme may set a row of links in this font, but a highlighter links the names in code.
        is_row_of_links = holds(node, "a") and not holds(node, _HIGHLIGHTED)
        if not (has_parts or is_row_of_links) and len(node.text()) <= _MAX_CODE:
            wrap_children(node, "code")
