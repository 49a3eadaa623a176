"""The signature, members and types of a declaration."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from bonsai_packages.api.common import shortened
from bonsai_packages.api.javascript.parsing import FUNCTIONS, commented, reference, unquoted
from bonsai_packages.api.javascript.scopes import (
    Declaration,
    DeclarationPart,
    LexicalScope,
    NameReference,
)
from bonsai_packages.api.syntax import child, excerpt, field_text, first_named, header, text

_LONGEST_SIGNATURE = 3000
_KINDS = {
    "abstract_class_declaration": "class",
    "class": "class",
    "class_declaration": "class",
    "function_declaration": "function",
    "function_signature": "function",
    "generator_function_declaration": "function",
    **dict.fromkeys(FUNCTIONS, "function"),
    "abstract_method_signature": "method",
    "call_signature": "method",
    "method_definition": "method",
    "method_signature": "method",
    "enum_declaration": "enum",
    "variable_declarator": "variable",
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "internal_module": "namespace",
    "module": "namespace",
}
_KIND_ORDER = (
    "class",
    "function",
    "method",
    "enum",
    "interface",
    "variable",
    "type",
    "property",
    "namespace",
)
_COMPOSITE = {
    "class_heritage",
    "extends_clause",
    "extends_type_clause",
    "intersection_type",
    "parenthesized_type",
    "readonly_type",
    "type_annotation",
    "type_query",
    "union_type",
}
_NAMES = {
    "identifier",
    "member_expression",
    "nested_type_identifier",
    "type_identifier",
    "call_expression",
}
_RESULT_FIELDS = {
    "function_type": "return_type",
    "constructor_type": "type",
    "new_expression": "constructor",
}
_PRIVATE = re.compile(r"@(?:private|internal|api private)\b")
_MAX_DEPTH = 40


@dataclass
class Shape:
    kind: str = "namespace"
    signatures: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    members: dict[str, Declaration] = field(default_factory=dict)
    types: list[tuple[LexicalScope, NameReference, list[NameReference]]] = field(
        default_factory=list
    )
    """What it extends, is or returns, each with what its first type argument names."""
    internal: list[str] = field(default_factory=list)
    """Members that exist, but that a comment marks as not for users."""
    calls: Declaration = field(default_factory=lambda: Declaration("__call__"))
    is_open: bool = False
    """Whether a computed type gives it members that are not written out."""


def shape_of(declaration: Declaration) -> Shape:
    shape = Shape()
    parts = declaration.parts
    if any(part.node.type == "function_signature" for part in parts):
        parts = [part for part in parts if part.node.type != "function_declaration"]
    is_mixed = len({"@deprecated" in part.comment for part in parts}) > 1
    for part in parts:
        position = len(shape.signatures)
        _add_part(shape, declaration.name, part)
        if is_mixed and "@deprecated" in part.comment and shape.kind in ("function", "method"):
            # Among the other comments, it would seem to be about every overload.
            shape.comments.remove(part.comment)
            reason = " ".join(part.comment.partition("@deprecated")[2].replace("*", "").split())
            note = shortened(f"// Deprecated overload. {reason.removesuffix('/')}".strip())
            shape.signatures[position] = f"{note}\n{shape.signatures[position]}"
    shape.members |= {k: v for k, v in declaration.assigned.items() if _is_public(k, v.parts[0])}
    if shape.kind != "namespace":
        shape.signatures = [each for each in shape.signatures if not each.startswith("namespace ")]
    return shape


def _add_part(shape: Shape, name: str, part: DeclarationPart) -> None:
    node, source = part.node, part.scope.source
    value = node.child_by_field_name("value")
    kind = _KINDS.get(node.type, "property")
    is_function = value is not None and value.type in FUNCTIONS
    if child(node, "get", "set"):
        kind = "property"
    shape.kind = min(shape.kind, "function" if is_function else kind, key=_KIND_ORDER.index)
    shape.comments.append(part.comment)
    position = len(shape.signatures)
    bodies: list[Node] = []
    if kind in ("class", "interface", "enum"):
        _add_type(shape, child(node, "class_heritage", "extends_type_clause"), part, bodies)
        _add_members(shape, node.child_by_field_name("body"), part.scope)
    elif node.type == "object":
        _add_type(shape, node, part, bodies)
    elif kind != "namespace":
        declared = node.child_by_field_name("type") or node.child_by_field_name("return_type")
        _add_type(shape, declared or value or (node if reference(node) else None), part, bodies)
    if is_function and value and (body := value.child_by_field_name("body")):
        signature = excerpt(source, node, body.start_byte)
    elif kind in ("function", "method"):
        signature = header(source, node)
    else:
        signature = _without(bodies, source, node)
    if node.type == "variable_declarator" and node.parent:
        signature = f"{text(node.parent.children[0])} {signature}"
    elif node.type not in ("pair", "class") and not (
        field_text(node, "name") or field_text(node, "property")
    ):
        signature = name if signature == name else f"{name.rpartition(' ')[2]} = {signature}"
    longest = _LONGEST_SIGNATURE if part.scope.is_typescript else 300
    shape.signatures.insert(position, shortened(signature, longest))


def _without(bodies: list[Node], source: bytes, node: Node) -> str:
    """The declaration, without the object types whose members have sections of their own."""
    if not (long := [body for body in bodies if body.start_point[0] != body.end_point[0]]):
        return header(source, node)
    starts = [node.start_byte, *(body.end_byte for body in long)]
    ends = [*(body.start_byte for body in long), node.end_byte]
    pieces = (
        source[start:end].decode("utf-8", "replace")
        for start, end in zip(starts, ends, strict=True)
    )
    return "{ … }".join(pieces).rstrip(";, \n")


def _add_type(
    shape: Shape, node: Node | None, part: DeclarationPart, bodies: list[Node], depth: int = 0
) -> None:
    if node is None or depth > _MAX_DEPTH:
        return
    if node.type in ("object_type", "object"):
        bodies.append(node)
        _add_members(shape, node, part.scope, signatures=False)
    elif node.type in _COMPOSITE:
        for each in node.named_children:
            _add_type(shape, each, part, bodies, depth + (node.type != "union_type"))
    elif node.type == "generic_type":
        arguments = node.child_by_field_name("type_arguments")
        first = Shape(members=shape.members)
        if arguments and field_text(node, "name") not in (
            "Array",
            "Record",
            "Map",
            "Set",
            "ReadonlyArray",
        ):
            _add_type(first, first_named(arguments), part, bodies, depth + 1)
        wrapped = [each for _, outer, inner in first.types for each in (outer, *inner)]
        shape.types.append((part.scope, NameReference(field_text(node, "name")), wrapped))
    elif node.type in _RESULT_FIELDS:
        _add_type(
            shape, node.child_by_field_name(_RESULT_FIELDS[node.type]), part, bodies, depth + 1
        )
    elif node.type == "this_type":
        shape.types.append((part.scope, NameReference("this"), []))
    elif node.type in _NAMES and (named := reference(node)):
        shape.types.append((part.scope, named, []))
    elif node.type in ("conditional_type", "lookup_type", "call_expression"):
        shape.is_open = True
        for branch in ("consequence", "alternative"):
            _add_type(shape, node.child_by_field_name(branch), part, bodies, depth + 1)


def _add_members(
    shape: Shape, body: Node | None, scope: LexicalScope, *, signatures: bool = True
) -> None:
    for node, comment in commented(body) if body else ():
        named = (
            node.child_by_field_name("name")
            or node.child_by_field_name("property")
            or node.child_by_field_name("key")
        )
        name = unquoted(named or node) if named or node.type.endswith("identifier") else ""
        if node.type in ("index_signature", "spread_element"):
            shape.is_open = True
        elif node.type in ("call_signature", "construct_signature") or name == "constructor":
            if signatures or (body and body.start_point[0] != body.end_point[0]):
                shape.signatures.append(shortened(header(scope.source, node), _LONGEST_SIGNATURE))
            shape.comments.append(comment)
            if node.type == "call_signature":
                shape.calls.parts.append(DeclarationPart(node, "", scope))
        elif name and _is_public(name, part := DeclarationPart(node, comment, scope)):
            shape.members.setdefault(name, Declaration(name)).parts.append(part)
        elif name.isalnum() and _PRIVATE.search(comment):
            shape.internal.append(name)


def _is_public(name: str, part: DeclarationPart) -> bool:
    if name.startswith(("#", "[", "_", "~")) or _PRIVATE.search(part.comment):
        return False
    return text(child(part.node, "accessibility_modifier")) != "private"
