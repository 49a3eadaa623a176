"""The stored vectors. They are derived: deleting the file loses only time."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from bonsai.plugin import RankerText
from bonsai_semantic import model_files

KEY_SIZE = 8
VERSION = 3
"""Raise it with any change to how a text becomes a vector."""
_WAIT = 2
"""Seconds for another process's transaction to end."""
_MOST_PARAMETERS = 900
_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB);
CREATE TABLE IF NOT EXISTS pages (digest BLOB PRIMARY KEY, keys BLOB, signs BLOB);
"""


class PageVectors(NamedTuple):
    """For each passage of a page in turn, the key of its vector, and the vector's signs."""

    keys: bytes = b""
    signs: bytes = b""


def key_of(text: RankerText) -> bytes:
    return sha256(bytes(text)).digest()[:KEY_SIZE]


def path(version: int = VERSION) -> str:
    return os.path.join(model_files.own_folder(), f"vectors-{version}.sqlite")


def vectors(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """Those that are stored, by key."""
    rows = _select("SELECT key, vector FROM vectors WHERE key IN", [*map(_row_id, keys)])
    return {key.to_bytes(KEY_SIZE, signed=True): vector for key, vector in rows}


def pages(digests: Sequence[bytes]) -> dict[bytes, PageVectors]:
    rows = _select("SELECT digest, keys, signs FROM pages WHERE digest IN", digests)
    return {digest: PageVectors(keys, signs) for digest, keys, signs in rows}


def known_pages(digests: Sequence[bytes]) -> set[bytes]:
    return {digest for (digest,) in _select("SELECT digest FROM pages WHERE digest IN", digests)}


def save(found: Mapping[bytes, bytes], page: tuple[bytes, PageVectors] | None = None) -> None:
    """Store vectors by key, and with them the page that they complete."""
    with _writing() as db:
        rows = ((_row_id(key), vector) for key, vector in found.items())
        db.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)
        if page:
            db.execute("REPLACE INTO pages VALUES (?, ?, ?)", [page[0], *page[1]])


def keep_only(digests: Collection[bytes]) -> int:
    """Delete every other page, each vector that no page uses, and the files of earlier versions.

    Gives the bytes freed.
    """
    before = 0
    for version in range(VERSION):
        with suppress(OSError):
            size = os.path.getsize(path(version))
            os.remove(path(version))
            before += size
    if not os.path.exists(path()):
        return before
    before += os.path.getsize(path())
    with _writing() as db:
        unused = {digest for (digest,) in db.execute("SELECT digest FROM pages")} - set(digests)
        db.executemany("DELETE FROM pages WHERE digest = ?", zip(unused))
        used = {
            _row_id(keys[start : start + KEY_SIZE])
            for (keys,) in db.execute("SELECT keys FROM pages")
            for start in range(0, len(keys), KEY_SIZE)
        }
        stored = {key for (key,) in db.execute("SELECT key FROM vectors")}
        db.executemany("DELETE FROM vectors WHERE key = ?", zip(stored - used))
        db.commit()
        if db.total_changes:
            db.execute("VACUUM")
    return before - os.path.getsize(path())


def stamp() -> tuple[object, ...]:
    """It changes whenever the file does."""
    try:
        status = os.stat(path())
    except OSError:
        return ()
    return path(), status.st_size, status.st_mtime_ns


def _row_id(key: bytes) -> int:
    return int.from_bytes(key, signed=True)


def _select(query: str, values: Sequence[object]) -> list[Any]:
    """The rows of `query (values)`. A file that is absent, busy or damaged has none."""
    rows = []
    uri = f"{Path(path()).as_uri()}?mode=ro"
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(uri, timeout=_WAIT, uri=True)) as db,
    ):
        for start in range(0, len(values), _MOST_PARAMETERS):
            batch = values[start : start + _MOST_PARAMETERS]
            rows += db.execute(f"{query} ({','.join('?' * len(batch))})", batch).fetchall()
    return rows


@contextmanager
def _writing() -> Iterator[sqlite3.Connection]:
    """A transaction. A file that turns out to be damaged is deleted, so the next one succeeds."""
    os.makedirs(model_files.own_folder(), 0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(path(), timeout=_WAIT)) as db, db:
            # Waiting for the disk after each page would double the time, to save derived data.
            db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
            yield db
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            os.remove(path())
        raise
