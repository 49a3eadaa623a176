"""The passage indexes that a question is put to: the cache's own, and those of docsets."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from bonsai import freshness
from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import Scope
from bonsai.library.docsets.records import DocsetIndex
from bonsai.library.listing import warn_of_damage
from bonsai.store.index.database import Reader
from bonsai.store.index.entries_table import Filters
from bonsai.store.index.passages import EVERYTHING, PASSAGES, Condition


class PassageIndex(NamedTuple):
    read: Reader
    where: Condition
    """Which of its entries are in scope."""
    library: str = ""
    """`name@version` for a docset's own index."""


@contextmanager
def open_indexes(cache: Cache, scope: Scope, filters: Filters) -> Iterator[list[PassageIndex]]:
    """The cache's own index is in a read transaction meanwhile, so embed no whole pages in it."""

    def condition(db: Connection) -> Condition:
        warn_of_damage(cache, db)
        return cached_in_scope(db, scope, filters)

    with cache.index(PASSAGES) as own:
        cached = [PassageIndex(read, read(condition)) for read in own.parts()]
        yield cached + docset_indexes(scope, filters)


def cached_in_scope(db: Connection, scope: Scope, filters: Filters) -> Condition:
    """Which entries of one of the cache's own indexes are in scope and pass the filters."""
    first, second = scope.cached(db), filters.where(freshness.now())
    if first == second == EVERYTHING:
        return EVERYTHING
    return f"({first[0]}) AND ({second[0]})", first[1] + second[1]


def docset_indexes(scope: Scope, filters: Filters) -> list[PassageIndex]:
    where = filters.where(freshness.now())
    return [PassageIndex(_reader(each), where, each.docset.label) for each in scope.indexes]


def _reader(index: DocsetIndex) -> Reader:
    return lambda question: question(index.db)
