"""Following a name through members, base classes and re-exports, from one library to the next."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from sqlite3 import Connection
from typing import NamedTuple

from bonsai.errors import BonsaiError
from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import Docset, DocsetIndex
from bonsai.library.docsets.storage import database
from bonsai.library.docsets.storage.opening import opened
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.table import IMPORTS, WILDCARD, StoredSymbol, key, split_name

VALUES = ("attribute", "property", "variable", "constant", "field")
CALLABLES = ("function", "method")
CALL = "__call__"
"""The member that stands for calling an object, in any language."""
_MAX_ANCESTORS = 200


class Found(NamedTuple):
    source: DocsetIndex
    symbol: StoredSymbol

    def __hash__(self) -> int:
        return self.symbol.id

    @property
    def citation(self) -> str:
        docset, symbol = self.source.docset, self.symbol
        page = symbol.path if docset.kind == "site" else docset.citation(symbol.path)
        return f"{page}#{symbol.anchor}" if symbol.anchor else page


class Miss(NamedTuple):
    searched: list[DocsetIndex]
    owners: list[Found]
    """The symbols for as much of the name as was found."""
    part: str
    """The first part that was not."""
    doubts: list[str]


class Resolution(NamedTuple):
    matches: list[list[Found]]
    """For each meaning, best first, the symbols that share its name."""
    variable: str = ""
    """The first part of the name, if it was taken for a variable and its type was guessed."""


class LocalGraph:
    """It follows a name only among docsets that are open, so nothing is opened or built."""

    def __init__(self, indexes: Sequence[DocsetIndex] = ()) -> None:
        self._indexes = indexes
        self.doubts: list[str] = []
        """Why a member that was not found may exist all the same."""
        self._pages: dict[tuple[Connection, str], str] = {}
        self._resolving: set[tuple[Connection, str]] = set()

    def text(self, found: Found) -> tuple[list[str], str]:
        """A symbol's signatures and documentation."""
        index, symbol = found
        if not symbol.end:
            return [], ""
        if (index.db, symbol.path) not in self._pages:
            self._pages[index.db, symbol.path] = database.text(index.db, symbol.path) or ""
        return symbol.text(self._pages[index.db, symbol.path])

    def exact(self, index: DocsetIndex, parts: Sequence[str]) -> tuple[list[Found], int]:
        """The symbols for the longest start of `parts` that exists, and the length of that."""
        for size in range(len(parts), 0, -1):
            if symbols := table.member(index.db, ".".join(parts[: size - 1]), parts[size - 1]):
                found, taken = self.walk([Found(index, each) for each in symbols], parts[size:])
                return found, size + taken
        return [], 0

    def walk(self, found: list[Found], parts: Sequence[str]) -> tuple[list[Found], int]:
        """As far as the members named by `parts` lead, and how many of them that is."""
        for taken, part in enumerate(parts):
            self.doubts = []
            members = [each for owner in found for each in self.member(owner, part)]
            if not members:
                return found, taken
            found = list(dict.fromkeys(members))
        return found, len(parts)

    def member(self, owner: Found, name: str) -> list[Found]:
        """The symbols for a member of `owner`, inherited ones included.

        A callable object also has the members of its result, as `expect(x).toBe` shows.
        """
        placeholder: list[Found] = []
        calls: list[Found] = []
        for index, symbol in self.lineage(owner):
            members = [Found(index, s) for s in table.member(index.db, key(symbol.name), name)]
            if any(each.symbol.end or each.symbol.bases for each in members):
                return members
            # A bare name, such as `self.x = x`, says less than a base class may.
            placeholder = placeholder or members
            if placeholder and index != owner.source:
                break
            calls += (
                Found(index, s)
                for s in table.member(index.db, key(symbol.name), CALL)
                if s.bases and s.kind in CALLABLES
            )
            if symbol.kind in (*VALUES, *CALLABLES) and not symbol.bases:
                self._doubt(f"`{symbol.name}` has no declared type")
            for mark in table.member(index.db, key(symbol.name), WILDCARD):
                self._doubt(f"`{symbol.name}` {mark.kind}")
        for call in () if placeholder or owner.symbol.kind in CALLABLES else calls:
            placeholder = placeholder or self.member(call, name)
        return placeholder

    def lineage(self, found: Found, *, foreign: bool = True) -> Iterator[Found]:
        """A symbol and all whose members it has, in the order in which they are searched."""
        waiting, seen = [found], {found}
        while waiting:
            outside: list[str] = []
            yield from self._local_lineage(waiting.pop(0), outside)
            for name in dict.fromkeys(outside) if foreign else ():
                if not (bases := self.foreign(name)):
                    self._doubt(f"it inherits from `{name}`, which could not be read")
                waiting += [base for base in bases if base not in seen]
                seen.update(bases)

    def local(self, index: DocsetIndex, name: str) -> list[Found]:
        """The symbols with exactly this name in one docset."""
        if (attempt := (index.db, name)) in self._resolving:
            return []
        self._resolving.add(attempt)
        doubts, parts = self.doubts, split_name(name)
        found, size = self.exact(index, parts)
        self.doubts = doubts
        self._resolving.remove(attempt)
        return found if size == len(parts) else []

    def foreign(self, name: str) -> list[Found]:
        """The symbols with exactly this name in whichever library it starts with."""
        return next(filter(None, (self.local(index, name) for index in self._indexes)), [])

    def definition(self, found: Found) -> list[Found]:
        """What a re-exported name stands for, or else the name itself."""
        results = [found]
        for _ in range(8):
            index, symbol = results[0]
            if symbol.kind not in IMPORTS or not symbol.bases:
                break
            targets = self.foreign(symbol.bases[0]) or self.local(index, symbol.bases[0])
            results = targets or results
        return results

    def _local_lineage(self, found: Found, outside: list[str]) -> list[Found]:
        """Depth first, but with a shared base after all that derive from it."""
        order: dict[Found, None] = {}
        seen = {found}

        def visit(each: Found) -> None:
            for name in reversed(each.symbol.bases):
                if not (bases := self.local(each.source, name)):
                    outside.insert(0, name)
                for base in bases:
                    if base not in seen and len(seen) < _MAX_ANCESTORS:
                        seen.add(base)
                        visit(base)
            order[each] = None

        visit(found)
        return list(reversed(order))

    def _doubt(self, reason: str) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)


class Graph(LocalGraph):
    """Libraries are opened, and built if need be, only when a name leads to them."""

    def __init__(
        self, available: Available, stack: ExitStack, chosen: Sequence[Docset] = ()
    ) -> None:
        """`chosen` are the docsets that the user named."""
        super().__init__()
        self._chosen = chosen
        self.available = available
        self._stack = stack
        self._open: dict[str, list[DocsetIndex]] = {}

    def open(self, docsets: Sequence[Docset], *, required: bool = False) -> list[DocsetIndex]:
        if new := [docset for docset in docsets if docset.id not in self._open]:
            indexes = self._stack.enter_context(opened(self.available, new, new * required))
            for docset in new:
                self._open[docset.id] = [each for each in indexes if each.docset == docset]
        return [index for docset in docsets for index in self._open[docset.id]]

    def libraries(self, name: str) -> Iterator[tuple[str, list[str]]]:
        """The key of each library that `name` may start with, and the parts that follow it."""
        for prefix in table.prefixes(name):
            if library := self.available.key_of(prefix):
                yield library, split_name(name[len(prefix) :])

    def foreign(self, name: str) -> list[Found]:
        is_current = all(map(self.available.is_current, self._chosen))
        for library, _ in self.libraries(name):
            named = [each for each in self._chosen if names.key(each.name) == library]
            try:
                indexes = self.open(self.available.current(library) if is_current else named)
            except BonsaiError as error:
                if error.code == "CANCELLED":
                    raise
                continue
            for index in indexes:
                if found := self.local(index, name):
                    return found
        return []
