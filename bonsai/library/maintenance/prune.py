"""Deleting entries, with all that they own."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from sqlite3 import Connection, DatabaseError
from typing import NamedTuple

from bonsai import files, freshness
from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.maintenance.indexes import indexes
from bonsai.library.notes.recording import record_before_pruning
from bonsai.store.entry import IMPORTED
from bonsai.store.folder import CacheFolder
from bonsai.store.index import snapshot
from bonsai.store.index.catalog import CATALOG
from bonsai.store.index.entries_table import Filters
from bonsai.store.index.snapshot import KEY_LENGTH
from bonsai.store.writer import editing, sweep

_IS_SECTION = "artifact_type = 'section' AND name = key || '.md'"
_WITH_KEYS = """SELECT named.id FROM json_each(?) AS start CROSS JOIN entries AS named
    WHERE named.key BETWEEN start.value AND start.value || 'g'"""


class Criteria(NamedTuple):
    filters: Filters = Filters()
    older_than: str | None = None
    inactive: str | None = None
    keys: tuple[str, ...] = ()
    """Whole keys, or the start of each."""
    imported: bool = False
    """Only imported text."""

    @property
    def takes_imported(self) -> bool:
        """Imported text cannot be fetched again, so a broad filter never deletes it."""
        return bool(self.imported or self.keys or self.filters.artifact_type == "research_note")


class Prunable(NamedTuple):
    folder: CacheFolder
    name: str
    stamp: int
    url: str | None
    label: str
    sections: tuple[str, ...]
    """The keys of the section files that the TypeScript Bonsai made from it."""
    imported: bool

    @property
    def key(self) -> str:
        return self.name[:KEY_LENGTH]

    @property
    def path(self) -> str:
        return os.path.join(self.folder.directory, self.name)

    def is_rewritten(self) -> bool:
        """Whether its key has been written or checked since it was found to match."""
        return snapshot.stamp(self.folder, self.key) not in (None, self.stamp)


class Pruned(NamedTuple):
    candidates: list[Prunable]
    failures: list[tuple[Prunable, OSError]]
    spared: int = 0
    """Entries that matched, and stay because they hold imported text."""


def prune(cache: Cache, criteria: Criteria) -> Pruned:
    """Delete what matches, in every cache that is read. In read-only mode, only find it."""
    folders = cache.store.folders
    found = cache.read_index(
        CATALOG, lambda db: [c for r in folders for c in _matching(db, r, criteria)]
    )
    matched = len(found)
    if criteria.imported or not criteria.takes_imported:
        found = [
            each
            for each in found
            if (each.imported or _has_imported_version(cache, each)) == criteria.imported
        ]
    spared = 0 if criteria.imported else matched - len(found)
    if cache.store.read_only:
        return Pruned(found, [], spared)
    record_before_pruning(cache, {candidate.key for candidate in found})
    outcomes = [outcome for folder in folders for outcome in _delete(cache, folder, found)]
    for index in indexes(cache) if found else []:
        index.shrink()
    if any(error is None for _, error in outcomes):
        _free_vectors(cache)
    failures = [(candidate, error) for candidate, error in outcomes if error]
    return Pruned([candidate for candidate, _ in outcomes], failures, spared)


def _free_vectors(cache: Cache) -> None:
    """The entries are deleted by now, so a failure here is only a warning."""
    from bonsai.library.docsets.operations.prune import stored  # A dry run needs neither.
    from bonsai.library.retrieval.meaning.prepare import forget_unused

    try:
        forget_unused(cache, stored(cache))
    except (BonsaiError, DatabaseError, OSError) as error:
        cache.reporter.warn(f"The vectors of the deleted pages were kept: {error}")


def _matching(db: Connection, folder: CacheFolder, criteria: Criteria) -> list[Prunable]:
    now = freshness.now()
    where, values = criteria.filters.where(now)
    for column, age in (("fetched", criteria.older_than), ("checked", criteria.inactive)):
        if age:
            where += f" AND {column} < {now - freshness.duration(age)}"
    if criteria.keys:
        where += f" AND id IN ({_WITH_KEYS})"
        values.append(json.dumps(criteria.keys))
    children = defaultdict(list)
    query = f"SELECT parent, key FROM entries WHERE root = ? AND {_IS_SECTION}"
    for parent, key in db.execute(query, [folder.name]):
        children[parent].append(key)
    # A section file or an old copy goes with its owner, and is judged alone only if it has none.
    alone = criteria.keys or criteria.filters.artifact_type == "section"
    owner = "key" if alone else f"iif({_IS_SECTION}, parent, key)"
    rows = db.execute(
        f"""SELECT name, stamp, url, coalesce(topic, title, problem, ''),
            capture_method = '{IMPORTED}' OR artifact_type = 'research_note'
        FROM entries AS file
        WHERE root = ? AND {where} AND NOT EXISTS (
            SELECT 1 FROM entries AS owner
            WHERE owner.root = file.root AND owner.id != file.id
            AND owner.name = (SELECT {owner} FROM entries WHERE id = file.id) || '.md'
        ) ORDER BY checked, name""",
        [folder.name, *values],
    )
    return [
        Prunable(
            folder,
            name,
            stamp,
            url,
            label,
            tuple(children[name[:KEY_LENGTH]]),
            bool(imported),
        )
        for name, stamp, url, label, imported in rows
    ]


def _has_imported_version(cache: Cache, candidate: Prunable) -> bool:
    folders = (
        each for each in cache.store.history_folders if each.storage == candidate.folder.storage
    )
    names = (
        name for each in folders for name in files.names_in(each.kept("history", candidate.key))
    )
    return any(name.endswith(".import.md") for name in names)


def _delete(
    cache: Cache, folder: CacheFolder, found: list[Prunable]
) -> Iterator[tuple[Prunable, OSError | None]]:
    """Each candidate that still matched, with what stopped its deletion."""
    owned = defaultdict(list)
    for name in files.names_in(folder.directory):
        owned[name[:KEY_LENGTH]].append(name)
    for candidate in (candidate for candidate in found if candidate.folder == folder):
        names = [name for key in (*candidate.sections, candidate.key) for name in owned[key]]
        try:
            with editing(cache.store, candidate.key) as slot:
                if candidate.is_rewritten():
                    continue
                # The entry goes last: if a delete fails, the next prune still finds the rest.
                slot.delete(folder, sorted(names, key=candidate.name.__eq__))
                slot.forget(folder, candidate.url)
        except OSError as error:
            yield candidate, error
        else:
            yield candidate, None
    sweep(cache.store, folder)
