"""Stage two: what the indexes and rankers retrieved, as one list of candidates."""

from collections.abc import Sequence
from itertools import chain
from sqlite3 import Connection

from bonsai import freshness
from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.retrieve import Place
from bonsai.store.index import catalog, passages


def fuse(indexes: Sequence[PassageIndex], *retrieved: Sequence[Place]) -> list[Candidate]:
    """Each passage once, whether it was found by its words, its name or its meaning."""
    wanted: dict[int, list[tuple[int, int]]] = {}
    for index, row, number in dict.fromkeys(chain(*retrieved)):
        wanted.setdefault(index, []).append((row, number))
    return [found for index, places in wanted.items() for found in _load(indexes, index, places)]


def _load(
    indexes: Sequence[PassageIndex], number: int, places: Sequence[tuple[int, int]]
) -> list[Candidate]:
    index = indexes[number]

    def read(db: Connection) -> list[Candidate]:
        rows = list({row for row, _ in places})
        entries = {entry.id: entry for entry in catalog.by_id(db, rows, freshness.now())}
        return [
            Candidate((index.library, entry.key), *found, entry.url, entry.title, entry, number)
            for row, found in passages.load(db, places)
            if (entry := entries[row])
        ]

    return index.read(read)
