"""What is in the cache, by metadata."""

from collections.abc import Collection
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from bonsai import freshness
from bonsai.freshness import Freshness
from bonsai.library.cache import Cache
from bonsai.store.index import catalog
from bonsai.store.index.catalog import CATALOG, Listed
from bonsai.store.index.entries_table import Filters

if TYPE_CHECKING:
    from bonsai.library.notes.outdated import OutdatedNote

NAMED_DAMAGED = 5


class Listing(NamedTuple):
    entries: list[Listed]
    counts: dict[Freshness, int]
    """Over every match, whatever the limit."""


def browse(cache: Cache, filters: Filters, limit: int | None) -> Listing:
    def question(db: Connection) -> Listing:
        warn_of_damage(cache, db)
        now = freshness.now()
        return Listing(catalog.newest(db, filters, now, limit), catalog.counts(db, filters, now))

    entries, counts = cache.read_index(CATALOG, question)
    return Listing(completed(cache, entries), counts)


def completed(cache: Cache, entries: list[Listed]) -> list[Listed]:
    """Rows of an index, confirmed and with their paths."""
    return [with_path(cache, each) for each in confirmed(cache, entries)]


def confirmed(cache: Cache, entries: list[Listed]) -> list[Listed]:
    """Rows of an index, called outdated only if their files bear that out."""
    suspects = {each.key for each in entries if each.flaw == "outdated"}
    cleared = suspects - outdated_among(cache, suspects)
    return [each._replace(flaw=None) if each.key in cleared else each for each in entries]


def outdated_among(cache: Cache, keys: Collection[str]) -> set[str]:
    if not keys:
        return set()
    from bonsai.library.notes.outdated import among

    return {found.note.key for found in among(cache, filter(None, map(cache.store.get, keys)))}


def citing(cache: Cache, url: str) -> Listed | None:
    """An entry that names `url` as a source, such as a note on several pages."""
    return cache.read_index(CATALOG, lambda db: catalog.citing(db, url, freshness.now()))


def possibly_outdated_keys(cache: Cache) -> list[str]:
    def question(db: Connection) -> list[str]:
        warn_of_damage(cache, db)
        return catalog.possibly_outdated_notes(db)

    return cache.read_index(CATALOG, question)


def known(cache: Cache, kind: str, prefix: str, limit: int) -> list[str]:
    return cache.read_index(CATALOG, lambda db: catalog.known(db, kind, prefix, limit), quick=True)


def with_path(cache: Cache, entry: Listed) -> Listed:
    paths = (folder.path(entry.key) for folder in cache.store.folders if folder.name == entry.root)
    return entry._replace(path=next(paths, entry.path))


def warn_of_damage(cache: Cache, db: Connection) -> None:
    """Name the files that an answer from this index leaves out."""
    for folder in cache.store.folders:
        damaged = catalog.damaged(db, folder.name)
        for key, problem in damaged[:NAMED_DAMAGED]:
            cache.store.warn_damaged(folder.path(key), problem)
        if more := damaged[NAMED_DAMAGED:]:
            cache.reporter.warn(f"Skipped {len(more)} more damaged files in {folder.directory}.")


def outdated_notes(cache: Cache) -> list["OutdatedNote"]:
    from bonsai.library.notes.outdated import among

    notes = filter(None, map(cache.store.get, possibly_outdated_keys(cache)))
    return among(cache, notes, with_git=True)
