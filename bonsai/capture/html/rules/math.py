"""Each formula once, as TeX, in an <x-tex> element."""

import re

from bonsai.capture.html.dom import (
    Node,
    ancestors,
    attribute,
    create,
    elements,
    holds,
    is_in_listing,
    remove,
    replace,
    text_of,
)
from bonsai.capture.html.patterns import Pattern

_RENDERINGS = ".MathJax_Preview,.MathJax,.MathJax_Display,.MathJax_SVG,.MathJax_CHTML"
_FORMULAS = (
    ".katex-display,.katex,.mwe-math-element,mjx-container,math,script[type^='math/tex'],"
    ".math,.arithmatex,img.formulaInl,img.formulaDsp,img.latex"
)
_DISPLAYED = ".katex-display,[display=block],[display=true],[type*=display],.formulaDsp,div.math"
_DELIMITED = Pattern(r"(\\\(|\\\[|\$\$?)(.+?)(?:\\\)|\\\]|\$\$?)|\\begin.+", re.DOTALL)
_IN_TEXT = re.compile(r"(\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]|\$\$[^$]+\$\$)", re.DOTALL)
_LAYOUTS = {
    "mfrac": r"\frac{%s}{%s}",
    "mroot": r"{%s}^{1/%s}",
    "msub": "%s_{%s}",
    "msup": "%s^{%s}",
    "msubsup": "%s_{%s}^{%s}",
    "munder": "%s_{%s}",
    "mover": "%s^{%s}",
    "munderover": "%s_{%s}^{%s}",
}
_JOINERS = {"mtable": r" \\ ", "mtr": " & "}


def is_typeset_in_browser(document: Node) -> bool:
    return holds(document, "script[src*=mathjax i],script[src*=katex i],script[type*=mathjax]")


def mark_delimited(root: Node) -> None:
    """TeX that is left in the text for a script to find."""
    for node in list(root.traverse(include_text=True)):
        pieces = _IN_TEXT.split(node.text_content or "")
        if len(pieces) == 1 or any(up.tag in ("pre", "code", "x-tex") for up in ancestors(node)):
            continue
        for at, piece in enumerate(pieces):
            match = _DELIMITED.fullmatch(piece) if at % 2 else None
            new = _formula(root, *_undelimited(match)) if match else create(root, "span", piece)
            node.insert_before(new, move=True)
        remove(node)


def _formula(near: Node, tex: str, is_displayed: bool) -> Node:
    return create(near, "x-tex", tex.strip(), **({"display": "block"} if is_displayed else {}))


def _undelimited(match: re.Match[str]) -> tuple[str, bool]:
    return match[2] or match[0], match[1] not in ("\\(", "$")


def rewrite(root: Node) -> None:
    if holds(root, "script"):
        for rendering in root.css(_RENDERINGS):
            remove(rendering)
    for node in root.css(_FORMULAS):
        if is_in_listing(node) or node.mem_id == root.mem_id:
            continue
        if holds(node, "div p,section,h1,h2,h3") or len(node.css("math")) > 1:
            continue
        tex, is_displayed = _source(node)
        if tex.strip():
            replace(node, _formula(node, tex, is_displayed or holds(node, _DISPLAYED)))


def _source(node: Node) -> tuple[str, bool]:
    if written := node.css_first("annotation[encoding*=tex i],script"):
        return written.text(), False
    for name in ("data-latex", "data-tex", "alttext"):
        if holder := node.css_first(f"[{name}]"):
            return attribute(holder, name), False
    if mathml := node.css_first("math"):
        return _from_mathml(mathml), False
    for number in node.css(".eqno"):
        node.insert_after(number, move=True)
    image = node.css_first("img")
    text = (attribute(image, "alt") if image else node.text()).strip()
    if match := _DELIMITED.fullmatch(text):
        return _undelimited(match)
    return text if image else "", False


def _from_mathml(node: Node) -> str:
    tag = node.tag or ""
    parts = [_from_mathml(c) for c in elements(node) if not (c.tag or "").startswith("annotation")]
    layout = _LAYOUTS.get(tag, "")
    if layout and layout.count("%s") == len(parts):
        return layout % tuple(parts)
    inner = _JOINERS.get(tag, "").join(parts) if parts else text_of(node)
    if tag == "mtable":
        return rf"\begin{{matrix}}{inner}\end{{matrix}}"
    return {"msqrt": rf"\sqrt{{{inner}}}", "mtext": rf"\text{{{inner}}}"}.get(tag, inner)
