"""What a page offers, or withholds, when its scripts do not run."""

from bonsai.capture.html.dom import (
    HEADINGS,
    Node,
    attribute,
    create,
    holds,
    neighbour,
    remove,
    replace,
    size_of,
)

_MAX_NOTICE = 600


def rewrite(document: Node) -> None:
    for node in document.css("noscript"):
        image = node.css_first("img[alt]:not([alt=''])")
        if image is not None and not size_of(node):
            _remove_placeholder(node, attribute(image, "alt"))
        elif _is_notice(node):
            remove(node)
    for node in document.css("[data-cfemail]"):
        if address := _unmasked(attribute(node, "data-cfemail")):
            replace(node, create(node, "span", address))


def _is_notice(node: Node) -> bool:
    """Whether a <noscript> only asks for scripts. A longer one may be the page itself."""
    if size_of(node) >= _MAX_NOTICE or holds(node, "pre"):
        return False
    return not holds(node, HEADINGS) or "script" in node.text().lower()


def _remove_placeholder(fallback: Node, alt: str) -> None:
    for side in (neighbour(fallback, "prev"), neighbour(fallback, "next")):
        image = side.css_first("img") if side is not None and side.is_element_node else None
        if image is not None and attribute(image, "alt") == alt:
            remove(image)


def _unmasked(digits: str) -> str:
    """Cloudflare masks whatever looks like an e-mail address, `package@1.2` included."""
    try:
        key, *masked = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in masked).decode()
    except ValueError:
        return ""
