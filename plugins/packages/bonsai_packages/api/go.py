"""The exported names of a Go module."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from bonsai.plugin import Symbol
from bonsai_packages.api.common import MAX_SOURCE_BYTES, shortened, source_bytes
from bonsai_packages.api.syntax import child, excerpt, field_text, first_named, header, line, text

_NOT_API = re.compile(r"(?:^|/)(?:[._]|(?:testdata|vendor|examples?)/)|_test\.go$")
_IGNORED = re.compile(rb"^//(?:go:build| \+build) ignore\b", re.MULTILINE)
_OTHER_PLATFORM = re.compile(r"_(?:windows|plan9|js|wasm|darwin|\w*bsd|solaris|aix|zos)[_.]")
_DIRECTIVE = re.compile(r"//(?:[a-z0-9]+:\w|nolint|line )")
_PREDECLARED = re.compile(r"any|bool|byte|rune|string|uintptr|(?:u?int|float|complex)\d*")


class _File(NamedTuple):
    path: str
    source: bytes
    package: str
    """The name under which its package's symbols go."""
    imports: dict[str, str]


def symbols(files: Mapping[str, bytes], module_path: str) -> Iterator[Symbol]:
    """`files` are relative to the module."""
    parser = Parser(Language(tree_sitter_go.language()))
    nested = tuple(path[: -len("go.mod")] for path in files if path.endswith("/go.mod"))
    paths = [
        p
        for p in files
        if p.endswith(".go") and not _NOT_API.search(p) and not p.startswith(nested)
    ]
    paths.sort(key=lambda path: (path.count("/"), bool(_OTHER_PLATFORM.search(path)), path))
    packages: dict[str, str] = {}
    found: dict[str, Symbol] = {}
    for path in paths:
        data = files[path]
        if len(data) > MAX_SOURCE_BYTES or _IGNORED.search(data):
            continue
        root = parser.parse(source := source_bytes(data)).root_node
        clause = child(root, "package_clause")
        if not clause or (name := text(child(clause, "package_identifier"))) in ("", "main"):
            continue
        folder = posixpath.dirname(path)
        import_path = posixpath.join(module_path, folder).rstrip("/")
        if folder not in packages:
            is_clear = name not in packages.values() and "/internal/" not in f"/{folder}/"
            packages[folder] = name if is_clear else import_path
        file = _File(path, source, packages[folder], dict(_imports(root)))
        package = _symbol(file, clause, file.package, "module", "")._replace(
            parent=None, aliases=(import_path, f"{_package_name(module_path)}/{folder}")
        )
        if file.package not in found or len(package.documentation) > len(
            found[file.package].documentation
        ):
            found[file.package] = package
        for node in root.named_children:
            for symbol in _declarations(file, node):
                found.setdefault(symbol.name, symbol)
    yield from _reachable(found, module_path)


def _reachable(found: dict[str, Symbol], module_path: str) -> Iterator[Symbol]:
    """An unexported or internal type counts only if an exported name embeds or returns it."""
    members: dict[str | None, list[Symbol]] = {}
    for symbol in found.values():
        members.setdefault(symbol.parent, []).append(symbol)
    waiting = [
        each
        for each in members.get(None, ())
        if "/internal/" not in f"{each.name}/".removeprefix(module_path)
    ]
    kept = {each.name for each in waiting}
    while waiting:
        symbol = waiting.pop()
        exported = [
            m for m in members.get(symbol.name, ()) if m.name.rpartition(".")[2][0].isupper()
        ]
        for each in (*exported, *(found[base] for base in symbol.bases if base in found)):
            if each.name not in kept:
                kept.add(each.name)
                waiting.append(each)
    yield from (symbol for name, symbol in found.items() if name in kept)


def _package_name(import_path: str) -> str:
    return re.sub(r"[/.]v\d+$", "", import_path).rpartition("/")[2].removeprefix("go-")


def _imports(root: Node) -> Iterator[tuple[str, str]]:
    for declaration in (node for node in root.named_children if node.type == "import_declaration"):
        for spec in _specs(declaration):
            path = field_text(spec, "path").strip('"`')
            yield field_text(spec, "name") or _package_name(path), path


def _specs(declaration: Node) -> list[Node]:
    group = child(declaration, "import_spec_list", "var_spec_list") or declaration
    return [node for node in group.named_children if node.type != "comment"]


def _declarations(file: _File, node: Node) -> Iterator[Symbol]:
    if node.type in ("function_declaration", "method_declaration"):
        receiver = re.search(r"(\w+)(?:\[.*\])?\s*\)$", field_text(node, "receiver"))
        owner = f"{file.package}.{receiver[1]}" if receiver else file.package
        name, kind = f"{owner}.{field_text(node, 'name')}", "method" if receiver else "function"
        yield _symbol(file, node, name, kind, header(file.source, node), "result")
    elif node.type in ("type_declaration", "const_declaration", "var_declaration"):
        keyword, shared = node.type.partition("_")[0], _comment(node)
        for spec in _specs(node):
            for symbol in _types(file, spec) if keyword == "type" else _values(file, spec, keyword):
                yield symbol if symbol.documentation else symbol._replace(documentation=shared)
                shared = ""


def _values(file: _File, spec: Node, keyword: str) -> Iterator[Symbol]:
    signature = f"{keyword} {shortened(excerpt(file.source, spec))}"
    kind = "constant" if keyword == "const" else "variable"
    for name in spec.children_by_field_name("name"):
        if name.is_named:
            yield _symbol(file, spec, f"{file.package}.{text(name)}", kind, signature, "type")


def _types(file: _File, spec: Node) -> Iterator[Symbol]:
    if (shape := spec.child_by_field_name("type")) is None:
        return
    name = f"{file.package}.{field_text(spec, 'name')}"
    if shape.type not in ("struct_type", "interface_type"):
        yield _symbol(file, spec, name, "type", f"type {excerpt(file.source, spec)}", "type")
        return
    kind = shape.type.partition("_")[0]
    entries = (child(shape, "field_declaration_list") or shape).named_children
    embedded = [e for e in entries if e.type != "comment" and not e.child_by_field_name("name")]
    types = [each.child_by_field_name("type") or first_named(each) for each in embedded]
    signature = f"type {excerpt(file.source, spec, shape.start_byte)} {kind}"
    if embedded:
        signature += f" {{ {'; '.join(text(each) for each in embedded)}; … }}"
    bases = tuple(base for each in types for base in _type_name(file, each))
    yield _symbol(file, spec, name, kind, signature)._replace(bases=bases)
    for entry in entries:
        names = [text(each) for each in entry.children_by_field_name("name") if each.is_named]
        member_kind, typed_by = ("field", "type") if kind == "struct" else ("method", "result")
        written = shortened(" ".join(text(entry).split()), 1000)
        for last in names:
            yield _symbol(file, entry, f"{name}.{last}", member_kind, written, typed_by)
    for base in bases if kind == "struct" else ():
        last = base.rpartition(".")[2]
        yield Symbol(
            f"{name}.{last}", "field", (), "", "go", file.path, line(spec), name, bases=(base,)
        )


def _type_name(file: _File, node: Node | None) -> Iterator[str]:
    """The symbol for a type, or for the first of several results."""
    while node and node.type in (
        "pointer_type",
        "generic_type",
        "parameter_list",
        "parameter_declaration",
    ):
        node = node.child_by_field_name("type") or first_named(node)
    if node and node.type == "qualified_type":
        package = field_text(node, "package")
        yield f"{file.imports.get(package, package)}.{field_text(node, 'name')}"
    elif node and node.type == "type_identifier" and not _PREDECLARED.fullmatch(text(node)):
        yield "builtin.error" if text(node) == "error" else f"{file.package}.{text(node)}"


def _symbol(
    file: _File, node: Node, name: str, kind: str, signature: str, typed_by: str = ""
) -> Symbol:
    """`typed_by` is the field of `node` that holds its type."""
    return Symbol(
        name,
        kind,
        (signature,) if signature else (),
        _comment(node),
        "go",
        file.path,
        line(node),
        name.rpartition(".")[0],
        bases=tuple(_type_name(file, node.child_by_field_name(typed_by))) if typed_by else (),
        documentation_format="go",
    )


def _comment(node: Node) -> str:
    """The comment lines directly above a node, or else the one at the end of its line."""
    comments, below = [], node
    while (above := below.prev_named_sibling) and above.type == "comment":
        earlier = above.prev_named_sibling
        is_trailing = earlier and earlier.end_point[0] == above.start_point[0]
        if is_trailing or above.end_point[0] + 1 != below.start_point[0]:
            break
        comments.append(text(below := above))
    after = node.next_named_sibling
    if not comments and after and after.type == "comment" and line(after) == line(node):
        comments = [text(after)]
    lines = (
        each[2:-2].strip() if each.startswith("/*") else each[2:].removeprefix(" ")
        for each in reversed(comments)
        if not _DIRECTIVE.match(each)
    )
    return "\n".join(lines).strip()
