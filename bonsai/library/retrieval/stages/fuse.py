"""Stage two: what the indexes and rankers retrieved, as one list of candidates."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from sqlite3 import Connection

from bonsai import freshness
from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.retrieve import Place
from bonsai.store.index import catalog, passages

_NEAR = 2


def fuse(indexes: Sequence[PassageIndex], *retrieved: Sequence[Place]) -> list[Candidate]:
    """Each passage once, whether it was found by its words, its name or its meaning."""
    wanted: dict[int, list[tuple[int, int]]] = {}
    for index, row, number in dict.fromkeys(chain(*retrieved)):
        wanted.setdefault(index, []).append((row, number))
    return [found for index, places in wanted.items() for found in _load(indexes, index, places)]


def around(indexes: Sequence[PassageIndex], hits: Sequence[Hit]) -> list[Candidate]:
    """The passages near the best hit, in its section, that are not among the hits."""
    best = hits[0].candidate
    assert best.entry, "A candidate from an index has its entry."
    known = {hit.candidate.number for hit in hits if hit.candidate.page == best.page}
    steps = range(0 if best.passage.opens else -_NEAR, 1 if best.passage.closes else _NEAR + 1)
    numbers = {max(best.number + step, 0) for step in steps} - known
    places = [(best.entry.id, number) for number in sorted(numbers)]
    near = indexes[best.index_number].read(partial(passages.load, places=places))
    return [
        Candidate(best.page, *each, best.address, best.title, best.entry, best.index_number)
        for _, each in near
        if each.passage.anchor == best.passage.anchor
    ]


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
