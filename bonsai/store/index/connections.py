"""Read-only connections to an index. A server keeps one open, with its page cache warm."""

import atexit
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from threading import Lock

READ_WAIT = 1
"""Seconds for another's transaction to end. A hook has little time."""
_MOST_MAPPED = 1 << 24
"""Bytes of an index that are read through a memory map, which spares copying each page.

All that is mapped counts toward the process's memory, so of a large index only the start is.
"""

_idle: dict[str, tuple[object, Connection]] = {}
"""By file name, a connection that no thread is using, and what it was opened on."""
_lock = Lock()


def read_only_uri(path: str) -> str:
    escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return f"file:{escaped}?mode=ro"


def open_to_read(path: str) -> Connection:
    uri = read_only_uri(path)
    return sqlite3.connect(uri, READ_WAIT, isolation_level=None, check_same_thread=False, uri=True)


def define_visible(db: Connection, select: str) -> None:
    db.execute("DROP VIEW IF EXISTS temp.visible")
    db.execute(f"CREATE TEMP VIEW visible AS {select}")


def matching_rows(db: Connection, table: str, search: str) -> list[int]:
    """The ids that a full-text search finds. As JSON, they arrive in half the time of rows."""
    query = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ?"
    ids: list[int] = json.loads(db.execute(query, [search]).fetchone()[0])
    return ids


@contextmanager
def reading(path: str, visible: str) -> Iterator[Connection]:
    """A connection in a read transaction, with `visible` as its view of that name."""
    name, found = os.path.basename(path), os.stat(path)
    identity = path, visible, found.st_ino, found.st_ctime_ns
    with _lock:
        opened_on, db = _idle.pop(name, (None, None))
    if db is None or opened_on != identity:
        if db:
            db.close()
        db = open_to_read(path)
    try:
        if opened_on != identity:
            db.executescript(f"PRAGMA temp_store = MEMORY; PRAGMA mmap_size = {_MOST_MAPPED}")
            define_visible(db, visible)
        db.execute("BEGIN")
        yield db
        db.rollback()
    except BaseException:
        db.close()
        raise
    with _lock:
        # On Windows an open file cannot be deleted, so no other process could rebuild it.
        if os.name == "nt" or _idle.setdefault(name, (identity, db))[1] is not db:
            db.close()


@atexit.register
def _close_idle() -> None:
    for _, db in _idle.values():
        db.close()
