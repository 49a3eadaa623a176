"""Helpers for tree-sitter's syntax trees."""

from collections.abc import Iterator

from tree_sitter import Node


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def child(node: Node, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None)


def first_named(node: Node) -> Node | None:
    """In a damaged file, a node may lack even the child that its grammar requires."""
    return node.named_child(0) if node.named_child_count else None


def line(node: Node) -> int:
    return node.start_point[0] + 1


def recovered_children(node: Node) -> Iterator[Node]:
    """The named children, with those inside parts that the grammar could not parse."""
    waiting = node.named_children[::-1]
    while waiting:
        each = waiting.pop()
        if each.type == "ERROR":
            waiting += each.named_children[::-1]
        else:
            yield each


def excerpt(source: bytes, node: Node, end: int | None = None) -> str:
    """The source of `node` up to `end`, without the indentation of the line that it starts on."""
    first, *rest = (
        source[node.start_byte : end or node.end_byte].decode("utf-8", "replace").split("\n")
    )
    if not rest:
        return first.strip()
    before = source[node.start_byte - node.start_point[1] : node.start_byte][:200].decode(
        "utf-8", "replace"
    )
    indentation = before[: len(before) - len(before.lstrip())]
    return "\n".join([first, *(each.removeprefix(indentation) for each in rest)]).strip()


def header(source: bytes, node: Node) -> str:
    """A declaration without its body."""
    body = node.child_by_field_name("body")
    return excerpt(source, node, body.start_byte if body else None).rstrip(";, \n")
