"""Writing a docset's database."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from sqlite3 import Connection
from typing import Any

from bonsai import freshness, urls
from bonsai.capture.workers import Workers
from bonsai.errors import BonsaiError, ask
from bonsai.library.cache import Cache
from bonsai.library.docsets.building.conversion import Converted, Converter, DocsetPage, Rows
from bonsai.library.docsets.ecosystem import Symbol
from bonsai.library.docsets.errors import BUILD_FAILED
from bonsai.library.docsets.records import Docset
from bonsai.library.docsets.sources.contents import Contents
from bonsai.library.docsets.storage import database
from bonsai.library.docsets.symbols.build import create_tables, write_symbols
from bonsai.store.index import entries_table, passages
from bonsai.store.index.sync import merge_segments
from bonsai.text.sanitize import one_line

WORTH_WORKERS = 400_000
"""Bytes of text. With fewer, starting worker processes takes longer than it saves."""
SECONDS_FOR_A_FILE = 120


class Writer:
    """Fills an empty database, or changes a copy of an earlier one."""

    def __init__(self, cache: Cache, docset: Docset, db: Connection, *, parallel: bool) -> None:
        self.db = db
        self._cache = cache
        self._docset = docset
        self._parallel = parallel

    def create(self) -> None:
        create_tables(self.db)
        self.db.executescript(f"{database.PAGES_SCHEMA} PRAGMA application_id = {database.FORMAT}")
        self._create_index()

    def copy(self, path: str) -> bool:
        """Start from an earlier build, if it can be read. An outdated index is made anew."""
        if not (old := database.connect(path)):
            return False
        with closing(old):
            if not database.is_sound(old):
                return False
            if database.has_current_index(old):
                old.backup(self.db)
            else:
                self._index_again(old)
        return True

    def _index_again(self, old: Connection) -> None:
        self.create()
        self.db.execute("BEGIN")
        for table in _tables_beside_the_index():
            for row in old.execute(f"SELECT * FROM {table}"):
                self.db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        self.db.execute("COMMIT")
        stored = "SELECT path, title, markdown, source, lines, is_api FROM pages"
        pages = [
            DocsetPage(
                path, title, zlib.decompress(markdown).decode(), source, json.loads(lines), is_api
            )
            for path, title, markdown, source, lines, is_api in old.execute(stored)
        ]
        with self._converting(len(pages), sum(len(page.markdown) for page in pages)) as converter:
            self._store(map(self._indexed, converter.pages(pages)), len(pages))

    def _indexed(self, stored: Converted) -> Converted:
        """A stored page may be the only copy, so the old file stays unless every page is kept."""
        if not stored.problem:
            return stored
        label = self._docset.label
        message = one_line(f"{label} could not be indexed again. {stored.problem}", 400)
        step = ask(f"Try again. If it still fails, remove {label} with `bonsai prune`, and add it.")
        raise BonsaiError(BUILD_FAILED, message, step)

    def add(self, contents: Contents) -> None:
        """Convert and store files and symbols. A file that cannot be converted is noted."""
        paths = {file.path for file in contents.files}
        size = sum(len(file.data) for file in contents.files)
        size += sum(len(s.documentation) + sum(map(len, s.signatures)) for s in contents.symbols)
        total = len(paths | {symbol.path for symbol in contents.symbols})
        with self._converting(total, size) as converter:
            api = converter.pages(
                p for p in self._api_pages(contents.symbols) if p.path not in paths
            )
            files = converter.files(contents.files, contents.read_includes, self.conversions())
            self._store(chain(files, api), total)

    def remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.db.execute("DELETE FROM conversions WHERE path = ?", [path])
            if (row := database.row_of(self.db, path)) is not None:
                passages.PASSAGES.remove(self.db, row)
                self.db.execute("DELETE FROM entries WHERE id = ?", [row])
                self.db.execute("DELETE FROM pages WHERE id = ?", [row])

    def conversions(self) -> dict[str, list[str]]:
        """Each file that has been converted, with the paths that it asked to include."""
        rows = self.db.execute("SELECT path, includes FROM conversions")
        return {path: json.loads(includes) for path, includes in rows}

    def problems(self) -> list[str]:
        query = "SELECT problem FROM conversions WHERE problem NOTNULL ORDER BY path"
        return [problem for (problem,) in self.db.execute(query)]

    def set_stamps(self, stamps: dict[str, int]) -> None:
        self.db.execute("BEGIN").execute("DELETE FROM files")
        self.db.executemany("INSERT INTO files VALUES (?, ?)", stamps.items())
        self.db.execute("COMMIT")

    def compact(self) -> None:
        merge_segments(self.db, passages.PASSAGES)
        self.db.executescript("PRAGMA temp_store = MEMORY; VACUUM")

    def count(self, table: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def _create_index(self) -> None:
        schema = f"{entries_table.SCHEMA} {passages.PASSAGES.schema}; {database.VISIBLE}"
        self.db.executescript(f"{schema} PRAGMA user_version = {database.INDEX_VERSION}")

    def _api_pages(self, symbols: Sequence[Symbol]) -> Iterator[DocsetPage]:
        self.db.execute("BEGIN")
        last = 0
        for path, title, markdown in write_symbols(self.db, symbols):
            query = "SELECT rowid, anchor, line FROM symbols WHERE rowid > ? AND path = ?"
            rows = self.db.execute(f"{query} ORDER BY rowid", [last, path]).fetchall()
            last = rows[-1][0]
            yield DocsetPage(
                path, title, markdown, path, {anchor: n for _, anchor, n in rows}, True
            )
        self.db.execute("COMMIT")

    @contextmanager
    def _converting(self, count: int, size: int) -> Iterator[Converter]:
        with ExitStack() as stack:
            workers = None
            if self._parallel and count > 1 and size > WORTH_WORKERS:
                workers = stack.enter_context(Workers(SECONDS_FOR_A_FILE))
            yield Converter(self._docset, freshness.to_stamp(freshness.now()), workers)

    def _store(self, converted: Iterable[Converted], total: int) -> None:
        self.db.execute("BEGIN")
        with self._cache.reporter.progress(f"Reading {self._docset.label}", total) as advance:
            for path, rows, includes, problem, _ in converted:
                self._cache.check_not_cancelled()
                record = [path, json.dumps(includes), problem]
                self.db.execute("INSERT OR IGNORE INTO conversions VALUES (?, ?, ?)", record)
                if rows:
                    self._insert(rows)
                advance(1)
        self.db.execute("COMMIT")

    def _insert(self, rows: Rows) -> None:
        key = urls.page_key(rows.page["citation"])
        place = {"root": self._docset.id, "name": rows.page["path"], "key": key, "live": 1}
        row = self._insert_into("entries", rows.entry | place)
        self._insert_into("pages", rows.page | {"id": row})
        passages.insert(self.db, row, rows.passages)

    def _insert_into(self, table: str, values: dict[str, Any]) -> int:
        insert = (
            f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        )
        return self.db.execute(insert, [*values.values()]).lastrowid or 0


def _tables_beside_the_index() -> list[str]:
    """Those that indexing again leaves as they are."""
    with closing(sqlite3.connect(":memory:")) as db:
        create_tables(db)
        found = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return ["files", "conversions", *(name for (name,) in found)]
