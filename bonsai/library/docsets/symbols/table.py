"""The symbol tables in a docset's SQLite file, and the reads on them.

A symbol's signature and documentation are stored once, in the API page of its source file. Its
row says where in that page they are.
"""

import json
import re
from sqlite3 import Connection
from typing import NamedTuple

SCHEMA = (
    """CREATE TABLE IF NOT EXISTS symbols (
        id INTEGER PRIMARY KEY, name TEXT, kind TEXT, language TEXT, path TEXT, line INTEGER,
        anchor TEXT, is_member INTEGER, bases TEXT,
        start INTEGER, signatures_end INTEGER, documentation_start INTEGER, end INTEGER)""",
    """CREATE TABLE IF NOT EXISTS symbol_names (
        owner TEXT, last TEXT, symbol INTEGER, PRIMARY KEY (owner, last, symbol)) WITHOUT ROWID""",
    "CREATE INDEX IF NOT EXISTS symbol_names_by_last ON symbol_names (last COLLATE NOCASE)",
)

REEXPORT = "re-export"
IMPORTS = (REEXPORT, "import")
"""The kinds of a name that another package defines. Its one base is the name that it has there."""
WILDCARD = "*"
"""The last part of a symbol that says its parent has more members than the source declares."""

_SEPARATOR = re.compile(r"::|[./#]")


class StoredSymbol(NamedTuple):
    id: int
    name: str
    kind: str
    language: str
    path: str
    """Its source file, which is also the path of its page."""
    line: int
    anchor: str
    is_member: bool
    """Whether it belongs to a class or object, and not directly to a module."""
    base_lines: str
    start: int
    """Where its signatures start in the page. All four offsets are 0 if it has no text."""
    signatures_end: int
    documentation_start: int
    end: int

    @property
    def bases(self) -> list[str]:
        return self.base_lines.splitlines()

    def text(self, page: str) -> tuple[list[str], str]:
        """Its signatures and its documentation, given its page."""
        code = page[self.start : self.signatures_end]
        return code.split("\n\n") if code else [], page[self.documentation_start : self.end]


def split_name(name: str) -> list[str]:
    """The parts of a name, whichever language's separators it has."""
    return [part for part in _SEPARATOR.split(name) if part]


def bare_name(name: str) -> str:
    """The name without what surrounds it in code, as in `new Map<K>().get(key)` or `vec![]`."""
    name = re.sub(r"^<([\w.]+) ?/?>$", r"\1", name)
    name = re.sub(r"^(?:new |await |node:|[&*]|@(?![\w.-]+/))+", "", name)
    name = re.sub(r"\(\*(\w+)\)", r"\1", name)
    while (shorter := re.sub(r"\([^()]*\)|(?:::)?<[^<>]*>|\[[^\[\]]*\]", "", name)) != name:
        name = shorter
    return re.sub(r"[!?;]|\.prototype\b", "", name).strip(". ")


def key(name: str) -> str:
    return ".".join(split_name(name))


def prefixes(name: str) -> list[str]:
    """Each start of a name that ends with a whole part, the longest first."""
    return [name, *(name[: found.start()] for found in reversed(list(_SEPARATOR.finditer(name))))]


def is_empty(db: Connection) -> bool:
    return not db.execute("SELECT 1 FROM symbols LIMIT 1").fetchone()


def has_members(db: Connection, owner: str) -> bool:
    return bool(db.execute("SELECT 1 FROM symbol_names WHERE owner = ?", [owner]).fetchone())


def member(db: Connection, owner: str, last: str) -> list[StoredSymbol]:
    """The symbols with this name. A type and a value may share one."""
    return [symbol for *_, symbol in _named(db, "owner = ? AND last = ?", owner, last)]


def members(db: Connection, owner: str) -> list[tuple[str, StoredSymbol]]:
    """The names directly under `owner`, in the order in which they were declared."""
    found = _named(db, "owner = ? AND last != ?", owner, WILDCARD)
    found.sort(key=lambda each: (each[2].path, each[2].line))
    return [(last, symbol) for _, last, symbol in found]


def is_offered(last: str, member: StoredSymbol) -> bool:
    """Whether it is one to list, and not a special method or a name that its owner only uses."""
    return member.kind not in ("import", "internal") and not last.startswith(("__", "_internal"))


def ending_in(db: Connection, last: str) -> list[tuple[str, str, StoredSymbol]]:
    """The owner, last part and symbol of each name whose last part is this, in any letter case."""
    return _named(db, "last = ? COLLATE NOCASE", last)


def reexported(db: Connection, lasts: list[str]) -> list[str]:
    """The last parts of re-exported names that are among these, in any letter case."""
    query = """SELECT DISTINCT last FROM json_each(?) AS wanted
        CROSS JOIN symbol_names ON last = wanted.value COLLATE NOCASE
        CROSS JOIN symbols ON symbols.id = symbol WHERE kind = ? ORDER BY last"""
    return [last for (last,) in db.execute(query, [json.dumps(lasts), REEXPORT])]


def matching(db: Connection, pattern: str) -> list[StoredSymbol]:
    """The symbols with a name whose last part matches a glob pattern."""
    return [symbol for *_, symbol in _named(db, "last GLOB ?", pattern)]


def last_parts(db: Connection) -> list[str]:
    return [last for (last,) in db.execute("SELECT DISTINCT last FROM symbol_names")]


def every_name(db: Connection) -> list[tuple[str, str, StoredSymbol]]:
    return _named(db, "last != ?", WILDCARD)


def _named(db: Connection, condition: str, *values: str) -> list[tuple[str, str, StoredSymbol]]:
    query = "SELECT owner, last, symbols.* FROM symbol_names CROSS JOIN symbols ON id = symbol"
    rows = db.execute(f"{query} WHERE {condition} ORDER BY id", values)
    return [(row[0], row[1], StoredSymbol(*row[2:])) for row in rows]
