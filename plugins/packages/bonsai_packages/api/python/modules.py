"""Parse the modules of a Python package with griffe, which reads source and imports nothing."""

import ast
import logging
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import griffe
from prune_source import prune_source

from bonsai_packages.api.common import MAX_SOURCE_BYTES, OLD_MAJOR

logging.getLogger("griffe").addHandler(logging.NullHandler())

_FILE = re.compile(r"(.+?)(?:\.(pyi?)|(?:\.[\w-]+)?\.(?:so|pyd))")
_NOT_API = re.compile(r"/(?:tests|_?vendor(?:ed)?|locale|idle_test)/|/(?:conftest|__main__)\.py$")
_TYPE_PARAMETERS = re.compile(
    r"^([ \t]*(?:class|def|async def|type) \w+)\[((?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+)\]",
    re.MULTILINE,
)


@dataclass(eq=False)
class Module:
    name: str
    paths: dict[str, str] = field(default_factory=dict)
    """Its files by kind: `py`, `pyi` or `compiled`."""
    trees: list[griffe.Module] = field(default_factory=list)
    """The source and then the stub, as far as they parse."""
    left_out: str = ""
    """Why its members are unknown, if they are."""

    @property
    def path(self) -> str:
        return min(self.paths.values(), key=len, default=self.name.replace(".", "/"))

    @property
    def is_package(self) -> bool:
        return not self.paths or "/__init__." in self.path


class _KeepFirstBinding(griffe.Extension):
    """A definition outlasts `name = wrap(name)`, and a conditional import of a copy in C."""

    def __init__(self) -> None:
        self._bound: dict[str, griffe.Object | griffe.Alias] = {}

    def on_module_members(self, *, mod: griffe.Module, **_: Any) -> None:
        for name, first in self._bound.items():
            last = mod.members[name]
            value = str(last.value) if isinstance(last, griffe.Attribute) else ""
            if last.is_alias or (
                not first.is_alias and re.search(rf"\({re.escape(name)}[,)]", value)
            ):
                mod.members[name] = first

    def on_class_instance(self, *, cls: griffe.Class, **_: Any) -> None:
        if cls.parent and cls.parent.is_module:
            self._bound[cls.name] = cls

    def on_function_instance(self, *, func: griffe.Function, agent: Any, **_: Any) -> None:
        if agent.current.is_module and func.name in agent.current.members:
            self._bound[func.name] = func

    def on_alias_instance(self, *, node: Any, alias: griffe.Alias, agent: Any, **_: Any) -> None:
        if agent.current.is_module and not (node.col_offset and alias.name in self._bound):
            self._bound[alias.name] = alias


class _KeepLiterals(griffe.Extension):
    """griffe takes a string for a type's name, unless `Literal` comes straight from `typing`."""

    def on_module_node(self, *, node: Any, **_: Any) -> None:
        for each in ast.walk(node):
            if isinstance(each, ast.Subscript) and ast.unparse(each.value).endswith("Literal"):
                each.slice = ast.Name(ast.unparse(each.slice).removeprefix("(").removesuffix(")"))


class Modules:
    """The modules under some import names. Each is parsed when it is first used."""

    def __init__(self, files: Mapping[str, bytes], roots: Iterable[str]) -> None:
        self._files = files
        self._parsed: set[str] = set()
        self.lines: dict[str, list[str]] = {}
        self.roots = tuple(roots)
        self.by_name: dict[str, Module] = {}
        for path in sorted(files):
            self._add(path)
        for name in self.roots:
            self.by_name.setdefault(name, Module(name, left_out="has no Python source"))
        for name in [name for name in self.by_name if self._is_old_major(name)]:
            self.by_name = {k: v for k, v in self.by_name.items() if not k.startswith(f"{name}.")}
            self.by_name[name].left_out = OLD_MAJOR

    def owns(self, name: str) -> bool:
        return any(name == root or name.startswith(f"{root}.") for root in self.roots)

    def get(self, name: str) -> Module | None:
        module = self.by_name.get(name)
        if module and name not in self._parsed and not module.left_out:
            self._parsed.add(name)
            for kind in ("py", "pyi"):
                if kind in module.paths and (tree := self._parse(name, module.paths[kind])):
                    module.trees.append(tree)
            if module.paths and not module.trees:
                compiled = "compiled" in module.paths
                module.left_out = "is compiled, with no stub" if compiled else "could not be parsed"
        return module

    def _add(self, path: str) -> None:
        if not (found := _FILE.fullmatch(path)) or _NOT_API.search(path):
            return
        parts = found[1].replace("-stubs/", "/", 1).removesuffix("/__init__").split("/")
        name = ".".join(parts)
        if all(part.isidentifier() for part in parts) and self.owns(name):
            self.by_name.setdefault(name, Module(name)).paths[found[2] or "compiled"] = path
            while self.owns(name := name.rpartition(".")[0]):
                self.by_name.setdefault(name, Module(name))

    def _is_old_major(self, name: str) -> bool:
        """Whether it is a copy of the whole package, as `pydantic.v1` is."""
        root, _, last = name.rpartition(".")
        if root not in self.roots or not re.fullmatch(r"v\d+", last):
            return False
        inner = [each[len(name) :] for each in self.by_name if each.startswith(f"{name}.")]
        repeated = sum(root + each in self.by_name for each in inner)
        top = self.get(root)
        imports = [path for tree in (top.trees if top else ()) for path in tree.imports.values()]
        return 2 * repeated > len(inner) and not any(p.startswith(f"{name}.") for p in imports)

    def _parse(self, name: str, path: str) -> griffe.Module | None:
        *packages, last = name.split(".")
        parent = None
        for package in packages:
            parent = griffe.Module(package, filepath=Path(package, "__init__.py"), parent=parent)
        try:
            data = self._files[path]
            if len(data) > MAX_SOURCE_BYTES:
                return None
            code = decode_source(data)
            with warnings.catch_warnings(action="ignore"):
                try:
                    tree = self._visit(last, path, code, parent)
                except SyntaxError:
                    tree = self._visit(last, path, _without_type_parameters(code), parent)
        except Exception:  # griffe raises many kinds of error on unusual code.
            return None
        self.lines[path] = code.split("\n")
        _adopt_overloads(tree)
        return tree

    def _visit(
        self, name: str, path: str, code: str, parent: griffe.Module | None
    ) -> griffe.Module:
        # Without the bodies of its functions, a file is parsed four times as fast.
        pruned = prune_source(code) or code
        extensions = griffe.Extensions(_KeepFirstBinding())
        if "Literal[" in pruned and "import annotations" not in pruned:
            extensions.add(_KeepLiterals())
        return griffe.visit(name, Path(path), pruned, parent=parent, extensions=extensions)


def file_of(member: griffe.Object) -> str:
    filepath = member.module.filepath
    return filepath.as_posix() if isinstance(filepath, Path) else ""


def _without_type_parameters(code: str) -> str:
    """The code without the generics of Python 3.12, which an older parser refuses."""
    code = _TYPE_PARAMETERS.sub(lambda found: found[1] + " \\\n" * found[2].count("\n"), code)
    return re.sub(r"^([ \t]*)type (?=\w+ *=)", r"\1", code, flags=re.MULTILINE)


def _adopt_overloads(owner: griffe.Module | griffe.Class) -> None:
    """Make members of overloads that have no implementation, as in a stub."""
    for name, overloads in owner.overloads.items():
        if overloads and name not in owner.members:
            overloads[0].overloads = list(overloads)
            owner.members[name] = overloads[0]
    for member in owner.members.values():
        if isinstance(member, griffe.Class):
            _adopt_overloads(member)
