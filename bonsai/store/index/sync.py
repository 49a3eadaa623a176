"""Bringing an index in step with the files, reading only those that changed."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from sqlite3 import Connection
from typing import Any, NamedTuple

from bonsai import debug, files, urls
from bonsai.store.entry import Entry
from bonsai.store.folder import CacheFolder
from bonsai.store.format.frontmatter import Damaged
from bonsai.store.index import entries_table
from bonsai.store.index.snapshot import KEY_LENGTH

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a label and a total, a context whose value is called with each step's size."""

BATCH = 250
"""Files to a transaction: readers wait only briefly, and a killed build keeps its work."""
MERGED_AT_ONCE = 1000
"""Pages of a full-text table to a transaction, for the same reasons."""


class IndexSpec(NamedTuple):
    """One index. Each is its own file, built when first asked, so `list` never pays for `query`.

    `add` and `remove` keep the spec's tables in step for one live entry, given its row's id.
    """

    name: str
    version: int
    schema: str = ""
    add: Callable[[Connection, int, Entry], None] = lambda db, row, entry: None
    remove: Callable[[Connection, int], None] = lambda db, row: None
    full_text: str = ""
    """The name of its FTS5 table, if it has one."""


class _Known(NamedTuple):
    """What the index has of a file."""

    stamp: int
    id: int
    indexed: str | None


def sync(
    db: Connection,
    spec: IndexSpec,
    folder: CacheFolder,
    stamps: Mapping[str, int],
    progress: Progress,
) -> None:
    """Make the folder's rows match `stamps`. The last transaction is left open for the caller."""
    rows = db.execute("SELECT name, stamp, id, indexed FROM entries WHERE root = ?", [folder.name])
    known = {name: _Known(*rest) for name, *rest in rows}
    gone = [name for name in known if name not in stamps]
    new = [
        name
        for name, stamp in stamps.items()
        if (name not in known or known[name].stamp != stamp) and _is_entry(name)
    ]
    debug.log(
        "index", f"{spec.name}: reading {len(new)} of {len(stamps)} files in {folder.directory}"
    )
    db.execute("BEGIN IMMEDIATE")
    # With no fingerprint until the caller sets it, a build that is cut short is taken up again.
    db.execute(
        "REPLACE INTO roots (name, folder) VALUES (?, ?)",
        [folder.name, os.fsencode(folder.directory)],
    )
    for name in gone:
        _remove(db, spec, "root = ? AND name = ?", folder.name, name)
    with progress("Indexing", len(new)) as advance:
        for batch in _batches(db, sorted(new)):
            for name in batch:
                _index_file(db, spec, folder, name, stamps[name], known.get(name))
                advance(1)
    # Merging rewrites the whole table, which is worth it only after a large part has changed.
    if 2 * len(new) > _row_count(db):
        db.execute("COMMIT")
        merge_segments(db, spec)
        db.execute("BEGIN IMMEDIATE")


def merge_segments(db: Connection, spec: IndexSpec) -> None:
    """Make one segment of the full-text table's many, which is smaller and quicker to search.

    As FTS5 documents it, a negative size starts a merge of them all, a positive one goes on with
    it, and a step that changes fewer than two rows found nothing left to do.
    """
    table, size = spec.full_text, -MERGED_AT_ONCE
    while table:
        before = db.total_changes
        db.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', ?)", [size])
        if db.total_changes - before < 2:
            return
        size = MERGED_AT_ONCE


def _is_entry(name: str) -> bool:
    """Old copies that the TypeScript Bonsai left count too, so that `prune` finds them."""
    return urls.is_key(name[:KEY_LENGTH]) and name.endswith(".md") and name.isascii()


def _batches(db: Connection, names: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(0, len(names), BATCH):
        if start:
            db.execute("COMMIT")
            db.execute("BEGIN IMMEDIATE")
        yield names[start : start + BATCH]


def drop_vanished(db: Connection, spec: IndexSpec, keep: Sequence[str]) -> None:
    """Forget projects whose cache folder is gone."""
    for name, folder in db.execute("SELECT name, folder FROM roots").fetchall():
        if name not in keep and not os.path.isdir(folder):
            _remove(db, spec, "root = ?", name)
            db.execute("DELETE FROM roots WHERE name = ?", [name])


def drop_deleted(db: Connection, spec: IndexSpec, folders: Sequence[CacheFolder]) -> bool:
    """Remove the rows of deleted files. False if most are, so that starting again is quicker.

    An index that other projects' pages are in is always kept: it is the only record that their
    vectors are in use.
    """
    gone, own = [], 0
    for folder in folders:
        present = set(files.names_in(folder.directory))
        known = db.execute("SELECT name FROM entries WHERE root = ?", [folder.name]).fetchall()
        gone += [(folder.name, name) for (name,) in known if name not in present]
        own += len(known)
    if 2 * len(gone) >= own == _row_count(db):
        return False
    db.execute("BEGIN IMMEDIATE")
    for where in gone:
        _remove(db, spec, "root = ? AND name = ?", *where)
    db.execute("COMMIT")
    return True


def _row_count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM entries").fetchone()[0])


def _remove(db: Connection, spec: IndexSpec, where: str, *values: str) -> None:
    for (row,) in db.execute(f"SELECT id FROM entries WHERE live AND {where}", values).fetchall():
        spec.remove(db, row)
    db.execute(f"DELETE FROM entries WHERE {where}", values)


def _index_file(
    db: Connection,
    spec: IndexSpec,
    folder: CacheFolder,
    name: str,
    stamp: int,
    known: _Known | None,
) -> None:
    key = name[:KEY_LENGTH]
    is_current = name == f"{key}.md"
    row: dict[str, Any] = {"root": folder.name, "name": name, "stamp": stamp, "key": key}
    try:
        entry = (
            folder.read(key)
            if is_current
            else folder.read_file(os.path.join(folder.directory, name), key)
        )
    except Damaged as error:
        entry = None
        row["problem"] = str(error) if is_current else None
    if entry:
        row |= entries_table.values(entry) | {"live": is_current and entry.meta.is_content}
    if entry and row["live"]:
        meta = entry.meta
        searchable = [meta.url, meta.topic, meta.tags, entry.title, entry.detailed]
        row["indexed"] = urls.digest(json.dumps(searchable))[:16]
    # A check that found the text unchanged has only changed the times in the row.
    is_same = known and known.indexed and known.indexed == row.get("indexed")
    if known and is_same:
        row["id"] = known.id
    elif known:
        _remove(db, spec, "root = ? AND name = ?", folder.name, name)
    insert = f"REPLACE INTO entries ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    row_id = db.execute(insert, [*row.values()]).lastrowid
    if entry and row["live"] and row_id and not is_same:
        spec.add(db, row_id, entry)
