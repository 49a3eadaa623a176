"""Narrowing the passage index down to the passages that are worth ranking."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from bonsai.store.index.connections import matching_rows
from bonsai.store.index.passages import ENTRY_SHIFT, EVERYTHING, PROMINENT, REPEATED, Condition

MOST_SCORED = 30
"""Times the square of a question's length, this is about how many matches are read in full.

A long question gets more for each term, since its rarest words are often not the answer's.
"""

_PRESENT = 0.62
_MARK_WORTHS = {REPEATED: 0.22, PROMINENT: 0.16}
"""The parts of a term's weight that a passage earns by having it, and by each mark on it."""
_UNMARKED = 0.75
"""The part that it earns by a term whose marks are not worth the time to look up."""
_VERY_RARE = 12
"""A term in no more passages than this gets them all ranked, whatever their marks."""


class Corpus(NamedTuple):
    """What ranking needs to know of all the passages."""

    size: int
    length: int
    """Of all their `body` fields together."""
    frequency: Mapping[str, int]
    """For each term that was asked about, the number of passages that have it."""


class TermGroup(NamedTuple):
    """Terms of which a passage needs any one to earn `weight`."""

    terms: list[str]
    weight: float
    unless: str = ""
    """For synonyms, the word itself. A passage that has it earns nothing from them."""


class Shortlisted(NamedTuple):
    score: float
    row: int
    """Of its entry."""
    number: int


def corpus(db: Connection, terms: Sequence[str], where: Condition) -> Corpus:
    """A term that only the entries refused by `where` have counts as absent."""
    count = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value"
    condition, values = where
    if where != EVERYTHING:
        if not has_pages(db, where):
            return Corpus(0, 0, dict.fromkeys(terms, 0))
        rows = f"rowid >> {ENTRY_SHIFT} IN (SELECT id FROM visible WHERE {condition})"
        count += f""" WHERE EXISTS (SELECT 1 FROM terms('"' || value || '"') WHERE {rows})"""
    frequency = dict.fromkeys(terms, 0) | dict(db.execute(count, [json.dumps(terms), *values]))
    size, length = db.execute("SELECT passages, length FROM totals").fetchone()
    return Corpus(size, length, frequency)


def has_pages(db: Connection, where: Condition) -> bool:
    condition, values = where
    return bool(db.execute(f"SELECT 1 FROM visible WHERE {condition} LIMIT 1", values).fetchone())


def shortlist(
    db: Connection, groups: Sequence[TermGroup], known: Corpus, where: Condition, limit: int
) -> list[Shortlisted]:
    """The passages that earn the most, from entries that `where` accepts, best first."""
    sized = [(sum(known.frequency[term] for term in each.terms), each) for each in groups]
    sized = sorted((pair for pair in sized if pair[0]), key=lambda pair: pair[0] / pair[1].weight)
    allowance = MOST_SCORED * len(groups) * sum(not each.unless for each in groups)
    best = _best(db, _scores(db, _searches(sized, allowance)), where, limit)
    if len(best) < limit and (total := sum(size for size, _ in sized)) > allowance:
        best = _best(db, _scores(db, _searches(sized, total)), where, limit)
    return best


def having_any(db: Connection, terms: list[str], where: Condition, limit: int) -> list[Shortlisted]:
    """Some passages with one of these rare terms, from entries that `where` accepts."""
    return _best(db, _scores(db, [(_any(terms), 1)]), where, limit)


def _searches(sized: list[tuple[int, TermGroup]], allowance: int) -> Iterator[tuple[str, float]]:
    """Full-text queries, and what a passage earns by matching each.

    The rarest terms are read in full, and the next where it is prominent. The rest are too common
    for that, and count only in the passages that those found.
    """
    leading: list[str] = []
    for size, (terms, weight, unless) in sized:
        allowance -= size
        if unless:
            if allowance >= 0:
                yield f'{_any(terms)} NOT "{unless}"', weight * _UNMARKED
        elif size <= _VERY_RARE:
            leading += terms
            yield _any(terms), weight * _UNMARKED
        elif allowance >= 0 or not leading:
            leading += terms
            yield _any(terms), weight * _PRESENT
            for mark, worth in _MARK_WORTHS.items():
                yield _any(terms, mark), weight * worth
        elif not leading[-1].endswith(PROMINENT):
            leading += [term + PROMINENT for term in terms]
            yield _any(terms, PROMINENT), weight * (1 - _PRESENT)
            yield f"{_any(terms)} AND {_any(leading)}", weight * _PRESENT
        else:
            yield f"{_any(terms)} AND {_any(leading)}", weight * _UNMARKED


def _any(terms: Iterable[str], mark: str = "") -> str:
    # A term holds only letters, digits and underscores, so it needs no escapes.
    return "(" + " OR ".join(f'"{term}{mark}"' for term in terms) + ")"


def _scores(db: Connection, searches: Iterable[tuple[str, float]]) -> dict[int, float]:
    found = [(matching_rows(db, "terms", text), worth) for text, worth in searches]
    # The longest list can be taken in whole, with no loop.
    found.sort(key=lambda each: len(each[0]))
    scores: dict[int, float] = dict.fromkeys(*found.pop()) if found else {}
    earned = scores.get
    for ids, worth in found:
        for id in ids:
            scores[id] = earned(id, 0.0) + worth
    return scores


def _best(
    db: Connection, scores: dict[int, float], where: Condition, limit: int
) -> list[Shortlisted]:
    """Entries are tested against `where` a batch at a time, since the first is usually enough."""
    ordered = sorted(scores, key=scores.__getitem__, reverse=True)
    best: list[Shortlisted] = []
    start, end = 0, limit
    while len(best) < limit and (batch := ordered[start:end]):
        rows = allowed(db, {id >> ENTRY_SHIFT for id in batch}, where)
        best += [
            Shortlisted(scores[id], *divmod(id, 1 << ENTRY_SHIFT))
            for id in batch
            if id >> ENTRY_SHIFT in rows
        ]
        start, end = end, end * 4
    return best[:limit]


def allowed(db: Connection, rows: Iterable[int], where: Condition) -> set[int]:
    """Those of the entries' rows that may be served."""
    condition, values = where
    # Left to itself, SQLite would go through every entry and look for it among the rows.
    wanted = "(SELECT value AS wanted FROM json_each(?)) CROSS JOIN visible ON id = wanted"
    query = f"SELECT id FROM {wanted} WHERE {condition}"
    return {row for (row,) in db.execute(query, [str(list(rows)), *values])}
