"""A docset's SQLite file: its tables, and reading pages from them."""

import json
import sqlite3
import zlib
from contextlib import suppress
from sqlite3 import Connection

from bonsai import urls
from bonsai.store.entry import Entry, Meta
from bonsai.store.index import database
from bonsai.store.index.connections import read_only_uri
from bonsai.store.index.passages import PASSAGES

FORMAT = 3
"""Of the pages and symbols. A file of another format is built again from its source."""
INDEX_VERSION = database.VERSION * 1000 + PASSAGES.version
"""A file with another index is indexed again from its own pages."""
NEVER_STALE = "1000y"
"""A version's documentation does not age, and local files are checked before each answer."""

PAGES_SCHEMA = """
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,  -- the same as in `entries`
    path TEXT UNIQUE, citation TEXT, library TEXT, title TEXT, built_at TEXT,
    is_api INTEGER,  -- whether it was made from symbols
    source TEXT,  -- the file, archive or commit that it was read from
    lines TEXT,  -- the line of each section in that file, by anchor
    notes TEXT,
    markdown BLOB  -- compressed
);
-- Each file that was converted, the paths that it asked to include, and why it gave no page.
CREATE TABLE conversions (path TEXT PRIMARY KEY, includes TEXT, problem TEXT) WITHOUT ROWID;
-- For a folder, every path that was looked at, as it was then.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
"""
VISIBLE = "CREATE VIEW visible AS SELECT * FROM entries;"
_PAGE = "SELECT citation, library, title, built_at, source, notes, markdown FROM pages"


def connect(path: str) -> Connection | None:
    """Open a docset to read it. None if it is absent, damaged or of another format."""
    with suppress(sqlite3.DatabaseError):
        # The file is never changed in place, so reading it needs no locks.
        db = sqlite3.connect(f"{read_only_uri(path)}&immutable=1", isolation_level=None, uri=True)
        with suppress(sqlite3.DatabaseError):
            db.execute("PRAGMA temp_store = MEMORY")
            if db.execute("PRAGMA application_id").fetchone()[0] == FORMAT:
                return db
        db.close()
    return None


def has_current_index(db: Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == INDEX_VERSION)


def is_sound(db: Connection) -> bool:
    with suppress(sqlite3.DatabaseError):
        return db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    return False


def as_entry(
    citation: str, library: str, title: str, built_at: str, source: str, notes: str, text: str
) -> Entry:
    """A page in the form of a cached one, so that all that reads those can read it."""
    meta = Meta(
        source_url=citation,
        source_urls=(citation,),
        normalized_url=citation,
        cache_key=urls.page_key(citation),
        topic=library,
        ttl=NEVER_STALE,
        fetched_at=built_at,
        validated_at=built_at,
        extraction_status="extracted",
        quality_notes=tuple(json.loads(notes)),
        content_hash=urls.digest(text),
        source_doc_url=source,
    )
    return Entry(meta, title, "", text, f"Read from {source} on {built_at}")


def entry(db: Connection, row: int) -> Entry:
    *fields, markdown = db.execute(f"{_PAGE} WHERE id = ?", [row]).fetchone()
    return as_entry(*fields, text=zlib.decompress(markdown).decode())  # type: ignore[misc]


def row_of(db: Connection, path: str) -> int | None:
    found = db.execute("SELECT id FROM pages WHERE path = ?", [path]).fetchone()
    return found[0] if found else None


def find(db: Connection, path: str) -> Entry | None:
    row = row_of(db, path)
    return None if row is None else entry(db, row)


def text(db: Connection, path: str) -> str | None:
    """A page's Markdown alone, which is quicker to get than its entry."""
    found = db.execute("SELECT markdown FROM pages WHERE path = ?", [path]).fetchone()
    return zlib.decompress(found[0]).decode() if found else None


def paths(db: Connection) -> list[str]:
    """Of the pages that were written as documentation, and not made from symbols."""
    return [path for (path,) in db.execute("SELECT path FROM pages WHERE NOT is_api ORDER BY 1")]


def origin(db: Connection, row: int, anchor: str = "") -> tuple[str, int | None]:
    """Where a page was read from, and the line there of one of its sections, if that is known."""
    source, lines = db.execute("SELECT source, lines FROM pages WHERE id = ?", [row]).fetchone()
    return source, json.loads(lines).get(anchor) if anchor else 1


def file_stamps(db: Connection) -> list[tuple[str, int]]:
    return db.execute("SELECT path, stamp FROM files").fetchall()
