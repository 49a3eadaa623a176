"""One SQLite index over the files, kept in step with them. Deleting it loses nothing."""

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import cached_property
from sqlite3 import Connection
from typing import Protocol, Self, TypeVar

from bonsai import debug, files
from bonsai.errors import BonsaiError, ask
from bonsai.store import locks
from bonsai.store.index import connections, entries_table
from bonsai.store.index.snapshot import Snapshot
from bonsai.store.index.sync import IndexSpec, Progress, drop_deleted, drop_vanished, sync
from bonsai.store.store import Store

T = TypeVar("T")
IndexQuery = Callable[[Connection], T]
"""It may be run again, so it must only read. The view `visible` has the rows that a read serves."""
Stamps = Mapping[str, Mapping[str, int]]
"""For each cache folder's name, the stamp of each file."""

VERSION = 6
WRITE_WAIT = 4
"""Seconds for another's transaction to end."""
LOCK_WAIT = 2
"""Seconds for another Bonsai to finish an update. After that, what is missing is read in memory."""
_ROOTS = "CREATE TABLE roots (name TEXT PRIMARY KEY, folder BLOB, outline TEXT, fingerprint TEXT);"


class Reader(Protocol):
    def __call__(self, question: IndexQuery[T], /) -> T: ...


class Index:
    """Inside a `with` block, every question sees the files as they were at the first one."""

    def __init__(self, store: Store, spec: IndexSpec, progress: Progress) -> None:
        self._store = store
        self._spec = spec
        self._progress = progress
        self._version = VERSION * 1000 + spec.version
        self._open = ExitStack()
        self._db: Connection | None = None
        self.path = os.path.join(store.data, "index", f"{spec.name}.sqlite")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def _close(self) -> None:
        self._db = None
        self._open.close()

    @cached_property
    def _snapshots(self) -> list[Snapshot]:
        return [self._store.take_snapshot(folder) for folder in self._store.folders]

    @property
    def _stamps(self) -> Stamps:
        return {snapshot.folder.name: snapshot.stamps for snapshot in self._snapshots}

    # Questions

    def read(self, question: IndexQuery[T], *, quick: bool = False) -> T:
        """Put `question` to the whole index. `quick` misses files that were edited in place."""
        try:
            self._db = self._db or self._current(quick=quick) or self._updated_copy()
            return question(self._db)
        except sqlite3.DatabaseError as error:
            debug.log("index", f"rebuilding {self.path}: {error}")
            self._close()
            rebuilt = _is_damage(error) and self._update_on_disk(anew=True) and self._stored()
            self._db = rebuilt or self._in_memory(self._stamps)
            return question(self._db)

    def parts(self) -> list[Reader]:
        """Readers whose answers together cover the index, with each entry in one of them.

        If the stored index is behind and cannot be updated, it is not copied: a second part in
        memory holds just the files that have changed.
        """
        with suppress(sqlite3.DatabaseError):
            self._db = self._db or self._current()
            if self._db is None and (stored := self._stored()):
                return self._with_changes(stored)
        return [self.read]

    def _current(self, *, quick: bool = False) -> Connection | None:
        """The stored index, if it matches the files or can be brought to."""
        column = "outline" if quick else "fingerprint"
        now = {snapshot.folder.name: getattr(snapshot, column) for snapshot in self._snapshots}
        db = self._stored()
        if db and now.items() <= dict(db.execute(f"SELECT name, {column} FROM roots")).items():
            return db
        self._close()
        return self._stored() if self._update_on_disk() else None

    def _stored(self) -> Connection | None:
        """The file as it stands, in a read transaction. None if it is not one of this version."""
        with suppress(OSError, sqlite3.DatabaseError):
            db = self._open.enter_context(connections.reading(self.path, self._visible()))
            if _version_of(db) == self._version:
                return db
        self._close()
        return None

    def _visible(self, stale: Collection[int] = (), hiding: Collection[str] = ()) -> str:
        """The view of the rows to serve. An entry hides those with its key in later folders.

        `stale` rows are left out, and `hiding` has the keys of the first folder in another part.
        """
        shown: list[str] = []
        earlier: list[str] = []
        for folder in self._store.folders:
            hidden = f"SELECT key FROM entries WHERE root IN ({', '.join(earlier)}) AND live = 1"
            hidden += _none_of("id", stale)
            unhidden = f" AND key NOT IN ({hidden}){_none_of('key', hiding)}" if earlier else ""
            earlier.append(f"'{folder.name}'")
            shown.append(f"root = '{folder.name}'{unhidden}")
        where = (
            f"root IN ({', '.join(earlier)}) AND ({' OR '.join(shown)})" if shown[1:] else shown[0]
        )
        return f"SELECT * FROM entries WHERE live = 1 AND {where}{_none_of('id', stale)}"

    def _with_changes(self, stored: Connection) -> list[Reader]:
        stamps, first = self._stamps, self._store.folders[0].name
        same: dict[str, dict[str, int]] = {folder_name: {} for folder_name in stamps}
        stale, first_keys = [], []
        rows = stored.execute("SELECT id, root, name, stamp, key, live FROM entries")
        for id, folder_name, name, stamp, key, live in (row for row in rows if row[1] in stamps):
            if stamps[folder_name].get(name) != stamp:
                stale.append(id)
                continue
            same[folder_name][name] = stamp
            first_keys += [key] if live and folder_name == first and len(stamps) > 1 else []
        changed = {
            folder_name: dict(stamps[folder_name].items() - same[folder_name].items())
            for folder_name in stamps
        }
        changes = self._in_memory(changed, first_keys)
        query = "SELECT key FROM entries WHERE root = ? AND live = 1"
        new_keys = [key for (key,) in changes.execute(query, [first])]
        connections.define_visible(stored, self._visible(stale, new_keys))

        def read_stored(question: IndexQuery[T]) -> T:
            nonlocal stored
            try:
                return question(stored)
            except sqlite3.DatabaseError:
                stored = self._in_memory(same, new_keys)
                return question(stored)

        def read_changes(question: IndexQuery[T]) -> T:
            return question(changes)

        return [read_stored, read_changes]

    def _updated_copy(self) -> Connection:
        return self._in_memory(self._stamps, start=self._stored())

    def _in_memory(
        self, stamps: Stamps, hiding: Collection[str] = (), start: Connection | None = None
    ) -> Connection:
        """An index of these files that is thrown away, for when nothing may or can be written."""
        db = self._open.enter_context(closing(sqlite3.connect(":memory:", isolation_level=None)))
        if start:
            start.backup(db)
        self._fill(db, stamps)
        connections.define_visible(db, self._visible((), hiding))
        return db

    # Updates

    def update(self) -> None:
        """Bring the stored index in step now, so that the next question need not."""
        with suppress(sqlite3.DatabaseError), self:
            self._current()

    def _update_on_disk(self, *, anew: bool = False) -> bool:
        if self._store.read_only or not any(self._stamps.values()):
            return False
        with suppress(OSError, sqlite3.OperationalError), self._locked() as held:
            if not held:
                return False
            files.make_folder(os.path.dirname(self.path), private=True)
            try:
                self._fill_file(anew)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
                debug.log("index", f"rebuilding {self.path}: {error}")
                self._fill_file(anew=True)
            return True
        return False

    def _fill_file(self, anew: bool) -> None:
        if anew:
            self._delete()
        with closing(locks.connect(self.path, WRITE_WAIT)) as db:
            self._fill(db, self._stamps)

    def _fill(self, db: Connection, stamps: Stamps) -> None:
        version = _version_of(db)
        if version == 0:
            schema = f"{_ROOTS}{entries_table.SCHEMA}{self._spec.schema};"
            db.execute("PRAGMA auto_vacuum = FULL")  # The file shrinks after a merge or a prune.
            db.executescript(f"BEGIN; {schema} PRAGMA user_version = {self._version}; COMMIT")
        elif version != self._version:
            raise sqlite3.DatabaseError("it is of another version")
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")
        for snapshot in self._snapshots:
            sync(db, self._spec, snapshot.folder, stamps[snapshot.folder.name], self._progress)
            drop_vanished(db, self._spec, keep=list(stamps))
            marks = [snapshot.outline, snapshot.fingerprint, snapshot.folder.name]
            db.execute("UPDATE roots SET outline = ?, fingerprint = ? WHERE name = ?", marks)
            db.execute("COMMIT")

    def _locked(self) -> AbstractContextManager[bool]:
        return locks.holding(self._store.data, f"index-{self._spec.name}", LOCK_WAIT)

    # Maintenance

    def is_sound(self) -> bool:
        """Whether the file, if there is one, is whole and of this version."""
        try:
            with closing(connections.open_to_read(self.path)) as db:
                whole = db.execute("PRAGMA quick_check").fetchall() == [("ok",)]
                return whole and _version_of(db) in (0, self._version)
        except sqlite3.DatabaseError as error:
            return not _is_damage(error)

    def discard(self) -> None:
        if self._store.read_only:
            return
        with self._locked() as held:
            if not held:
                message = f"Another Bonsai is updating {self.path}."
                raise BonsaiError("IO_ERROR", message, ask("Let it finish, then try again."))
            self._delete()

    def shrink(self) -> None:
        """Drop what the index holds of deleted files, without reading any new ones."""
        if self._store.read_only or not os.path.exists(self.path):
            return
        with self._locked() as held, suppress(OSError, sqlite3.DatabaseError):
            if not held:
                return  # The next update drops them.
            with closing(locks.connect(self.path, WRITE_WAIT)) as db:
                sound = _version_of(db) == self._version
                if sound and drop_deleted(db, self._spec, self._store.folders):
                    return
            self._delete()

    def _delete(self) -> None:
        for path in (f"{self.path}-journal", self.path):
            files.remove(path)


def _none_of(column: str, values: Collection[int] | Collection[str]) -> str:
    """A view takes no parameters. These values are numbers or keys, which need no escaping."""
    listed = f"SELECT value FROM json_each('{json.dumps(list(values))}')"
    return f" AND {column} NOT IN ({listed})" if values else ""


def _version_of(db: Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether the file is at fault, and not the disk or another process."""
    transient = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOMEM")
    name: str = getattr(error, "sqlite_errorname", "")
    return not name.removeprefix("SQLITE_").startswith(transient)
