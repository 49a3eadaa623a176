"""Turn the items that a crate's public modules reach into symbols."""

import re
from collections import deque
from collections.abc import Iterator

from tree_sitter import Node

from bonsai.plugin import Symbol
from bonsai_packages.api.common import REEXPORT, shortened, undeclared
from bonsai_packages.api.rust.items import Item, ModuleTree, RustModule
from bonsai_packages.api.rust.names import RustResolver, Target
from bonsai_packages.api.syntax import excerpt, field_text, first_named, header, line, text

_KINDS = {
    "associated_type": "type",
    "const_item": "constant",
    "enum_variant": "variant",
    "field_declaration": "field",
    "function_signature_item": "function",
    "macro_definition": "macro",
    "static_item": "variable",
}
_SHOWN_ATTRIBUTES = (
    "#[derive",
    "#[deprecated",
    "#[non_exhaustive",
    "#[cfg(feature",
    "#[proc_macro",
)
_DERIVED_METHODS = {
    "Clone": "clone clone_from to_owned",
    "Debug": "fmt",
    "Default": "default",
    "Deserialize": "deserialize",
    "Display": "to_string",
    "Hash": "hash",
    "Ord": "cmp max min clamp",
    "PartialEq": "eq ne",
    "PartialOrd": "partial_cmp lt le gt ge",
    "Serialize": "serialize",
}
_RICH_TRAITS = {"Iterator", "Read", "Write", "BufRead", "Seek", "Error", "Future", "Stream"}
"""Outside traits that bring methods which an `impl` block does not write out."""
_WRAPPERS = {"Result", "Option", "Box", "Arc", "Rc", "Pin"}


class RustReader:
    def __init__(self, crate: ModuleTree) -> None:
        self._crate = crate
        self._resolver = RustResolver(crate.root)
        self._names: dict[Item | RustModule, list[str]] = {crate.root: [crate.root.name]}
        self._implementations: dict[Target, list[Item]] = {}
        self._extensions: dict[Target, list[Target]] = {}
        """For a trait, those that `impl<T: Trait> Extension for T` gives its implementors."""

    def symbols(self) -> Iterator[Symbol]:
        found = list(self._name_everything())
        for block in self._crate.implementations:
            self._file_under_its_type(block)
        for target, (name, *aliases) in self._names.items():
            first, *others = (
                self._module(target, name)
                if isinstance(target, RustModule)
                else self._item(target, name)
            )
            found += [first._replace(aliases=tuple(aliases)), *others]
        # Alternatives under `#[cfg]` repeat a name.
        distinct = {(each.name, each.kind): each for each in reversed(found)}
        yield from sorted(distinct.values(), key=lambda symbol: (symbol.path, symbol.line))

    def _name_everything(self) -> Iterator[Symbol]:
        """The shortest path names each item. Yields the names that are defined elsewhere."""
        waiting = deque([self._crate.root])
        while waiting:
            module = waiting.popleft()
            owner = self._names[module][0]
            for last, target in self._resolver.exports(module):
                name = f"{owner}::{last}"
                if last == "*":
                    continue
                if isinstance(target, Item | RustModule):
                    if isinstance(target, RustModule) and target not in self._names:
                        waiting.append(target)
                    self._names.setdefault(target, []).append(name)
                else:
                    yield _bare(name, REEXPORT, module.path)._replace(
                        bases=(target,) if target else ()
                    )
            waiting = deque(sorted(waiting, key=lambda each: each.name == "prelude"))

    def _file_under_its_type(self, block: Item) -> None:
        subject = block.node.child_by_field_name("type")
        generics = excerpt(block.source, block.node).partition("{")[0]
        bound = re.search(rf"\b{re.escape(text(subject))}: *([\w:]+)", generics)
        if bound:
            traits = self._type(block.node.child_by_field_name("trait"), block.module)
            for bounding in self._resolver.path(bound[1], block.module):
                self._extensions.setdefault(bounding, []).extend(traits)
        for target in () if bound else self._type(subject, block.module):
            self._implementations.setdefault(target, []).append(block)

    def _type(self, node: Node | None, module: RustModule, *, unwrap: bool = False) -> list[Target]:
        while node and node.type in ("generic_type", "reference_type"):
            arguments, node = (
                node.child_by_field_name("type_arguments"),
                node.child_by_field_name("type"),
            )
            if unwrap and arguments and text(node).rpartition("::")[2] in _WRAPPERS:
                node = first_named(arguments)
        if not node or not node.type.endswith("type_identifier"):
            return []
        found = self._resolver.path(text(node), module)
        return [
            each for each in found if not isinstance(each, Item) or "function" not in each.node.type
        ][:1]

    def _named(self, targets: list[Target]) -> list[str]:
        known = (each for each in targets if isinstance(each, str) or each in self._names)
        return [each if isinstance(each, str) else self._names[each][0] for each in known]

    def _module(self, module: RustModule, name: str) -> Iterator[Symbol]:
        globs = [each for last, each in self._resolver.exports(module) if last == "*" and each]
        yield _bare(name, "module", module.path)._replace(
            documentation=module.documentation.strip(), bases=tuple(self._named(globs))
        )
        if module.has_generated_items:
            yield undeclared(name, "has items that macros generate", "rust", module.path)

    def _item(self, item: Item, name: str) -> Iterator[Symbol]:
        symbol = self._symbol(item, name)
        bases = [*symbol.bases, *self._named(self._extensions.get(item, []))]
        if bounds := item.node.child_by_field_name("bounds"):
            bases += self._named(
                [t for each in bounds.named_children for t in self._type(each, item.module)]
            )
        traits = re.findall(r"\w+", "".join(a for a in item.attributes if "derive(" in a))
        members = [
            m for m in self._members(item) if m.is_public or symbol.kind in ("trait", "enum")
        ]
        bare: list[str] = []
        for block in self._implementations.get(item, ()):
            inner, trait = self._members(block), block.node.child_by_field_name("trait")
            members += [each for each in inner if each.is_public or (trait and each.documentation)]
            if trait:
                bare += [field_text(each.node, "name") for each in inner]
                bases += self._inherited(block, inner)
                traits.append(text(trait).partition("<")[0].rpartition("::")[2])
        yield symbol._replace(bases=tuple(dict.fromkeys(bases)))
        written = set()
        for member in members:
            written.add(last := field_text(member.node, "name"))
            found = self._symbol(member, f"{name}::{last}")
            yield found._replace(kind="method") if found.kind == "function" else found
        bare += [method for trait in traits for method in _DERIVED_METHODS.get(trait, "").split()]
        for last in dict.fromkeys(each for each in bare if each not in written):
            yield _bare(f"{name}::{last}", "method", item.path, line(item.node))

    def _inherited(self, block: Item, inner: list[Item]) -> list[str]:
        """What an `impl Trait for` block gives its type the members of."""
        traits = self._type(block.node.child_by_field_name("trait"), block.module)
        last = field_text(block.node, "trait").rpartition("::")[2]
        if last == "Deref":
            types = [each.node.child_by_field_name("type") for each in inner]
            return self._named([t for each in types for t in self._type(each, block.module)])
        is_standard = ("std::", "core::", "alloc::")
        return [
            each
            for each in self._named(traits)
            if last in _RICH_TRAITS or ("::" in each and not each.startswith(is_standard))
        ]

    def _members(self, item: Item) -> list[Item]:
        body = item.node.child_by_field_name("body")
        if body is None or "function" in item.node.type:
            return []
        found = self._crate.items(body, item.path, item.source, item.module)
        return [each for each in found if field_text(each.node, "name")]

    def _symbol(self, item: Item, name: str) -> Symbol:
        node = item.node
        kind = _KINDS.get(node.type, node.type.removesuffix("_item"))
        if any(each.startswith("#[proc_macro") for each in item.attributes):
            kind = "macro"
        typed = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        types = self._named(self._type(typed, item.module, unwrap=True))
        symbol = _bare(name, kind, item.path, line(node))._replace(
            bases=tuple(name.rpartition("::")[0] if each == "Self" else each for each in types)
        )
        if item.is_hidden:
            return symbol
        shown = [each for each in item.attributes if each.startswith(_SHOWN_ATTRIBUTES)]
        signature = "\n".join([*shown, _signature(item)])
        return symbol._replace(signatures=(signature,), documentation=item.documentation)


def _signature(item: Item) -> str:
    node = item.node
    if node.type == "macro_definition":
        rules = [
            field_text(rule, "left") for rule in node.named_children if rule.type == "macro_rule"
        ]
        lines = [
            f"    {' '.join(rule.split())} => {{ … }};"
            for rule in rules
            if not re.match(r".\s*@", rule)
        ]
        return shortened(
            "\n".join([f"macro_rules! {field_text(node, 'name')} {{", *lines, "}"]), 1500
        )
    body = node.child_by_field_name("body")
    if node.type == "enum_variant" or (body and body.type == "ordered_field_declaration_list"):
        return shortened(excerpt(item.source, node), 1500)
    written = header(item.source, node)
    return shortened(written, 300) if node.type in ("const_item", "static_item") else written


def _bare(name: str, kind: str, path: str, number: int = 1) -> Symbol:
    """A symbol with no text."""
    parent = name.rpartition("::")[0] or None
    return Symbol(name, kind, (), "", "rust", path, number, parent, documentation_format="rust")
