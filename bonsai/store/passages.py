"""The index behind `query`: every passage, and the terms by which it is found.

It only narrows the cache down to some candidates. Their order is the library's business.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import prod
from sqlite3 import Connection
from typing import NamedTuple

from bonsai.markdown.excerpt import Passage, Piece
from bonsai.markdown.terms import terms
from bonsai.store.entry import Entry
from bonsai.store.sync import Facet

ENTRY_SHIFT = 24
"""A passage's id is its entry's id, shifted by this, plus its place in the page."""
MOST_SCORED = 3000
"""Scoring costs 25 times as much as matching, so each gate lets this many rows through."""

_SCHEMA = """
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, anchor TEXT, path TEXT, text TEXT, opener TEXT, closer TEXT,
    opens INTEGER, closes INTEGER
);
CREATE VIRTUAL TABLE terms USING fts5 (
    heading, context, product, body, tokenize = "ascii tokenchars '_'"
);
CREATE TABLE totals AS SELECT 0 AS passages, 0 AS length
"""
_NO_PRODUCT = """
www doc docs documentation developer developers dev api reference guide guides manual book library
tutorial learn blog wiki help en en-us latest stable current readthedocs html
"""


class Fields(NamedTuple):
    """The terms of a passage, each between spaces."""

    heading: str
    context: str
    """From the page's title, topic and address, and the headings above."""
    product: str
    """What the site seems to document."""
    body: str


class Candidate(NamedTuple):
    id: int
    passage: Passage
    fields: Fields


class Corpus(NamedTuple):
    """What ranking needs to know of all the passages."""

    size: int
    length: int
    """Of all their `body` fields together."""
    frequency: Mapping[str, int]
    """For each term that was asked about, the number of passages that have it."""


def candidates(entry: Entry, found: Iterator[Passage], first_id: int = 0) -> Iterator[Candidate]:
    host, _, path = (entry.meta.url or "").partition("//")[2].partition("?")[0].partition("/")
    address = re.sub(r"/|\.\w+$", " ", path)
    page = terms(f"{entry.title} {entry.meta.topic or ''} {address}"[:500])
    product = terms(" ".join(_products(host, path)))
    for number, passage in enumerate(found, first_id):
        heading, above = " ".join(passage.path[-1:]), " ".join(passage.path[:-1])
        fields = terms(heading), page + terms(above), product, terms(passage.piece.text)
        yield Candidate(number, passage, Fields(*(field + " " for field in fields)))


def _products(host: str, path: str) -> Iterator[str]:
    """`nodejs.org` gives nodejs and node, and `docs.astral.sh/uv/` gives astral and uv."""
    folders = path.split("/")[:-1]
    for name in (*host.split(".")[:-1], *folders[:1]):
        if name.lower() not in _NO_PRODUCT.split() and name[:1].isalpha():
            yield from dict.fromkeys([name, re.sub(r"(?<=\w\w)-?(js|ql|lang)$", "", name)])


def _add(db: Connection, row: int, entry: Entry) -> None:
    from bonsai.markdown.markup import markup
    from bonsai.markdown.passages import passages
    from bonsai.markdown.sections import sections

    text = entry.detailed
    found = list(
        candidates(entry, passages(text, sections(text), markup(text)), row << ENTRY_SHIFT)
    )
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((id, p.anchor, "\n".join(p.path), *p.piece, p.opens, p.closes) for id, p, _ in found),
    )
    db.executemany(
        "INSERT INTO terms (rowid, heading, context, product, body) VALUES (?, ?, ?, ?, ?)",
        ((id, *fields) for id, _, fields in found),
    )
    _count(db, len(found), sum(len(each.fields.body) for each in found))


def _remove(db: Connection, row: int) -> None:
    owned = f"rowid >= {row << ENTRY_SHIFT} AND rowid < {row + 1 << ENTRY_SHIFT}"
    size, length = db.execute(
        f"SELECT count(*), total(length(body)) FROM terms WHERE {owned}"
    ).fetchone()
    _count(db, -size, -int(length))
    db.execute(f"DELETE FROM terms WHERE {owned}")
    db.execute(f"DELETE FROM passages WHERE {owned}")


def _count(db: Connection, size: int, length: int) -> None:
    db.execute("UPDATE totals SET passages = passages + ?, length = length + ?", [size, length])


PASSAGES = Facet("passages", 1, _SCHEMA, _add, _remove)


def corpus(db: Connection, asked: Sequence[str]) -> Corpus:
    count = "SELECT count(*) FROM terms WHERE terms MATCH ?"
    frequency = {term: db.execute(count, [_any([term])]).fetchone()[0] for term in asked}
    size, length = db.execute("SELECT passages, length FROM totals").fetchone()
    return Corpus(size, length, frequency)


def shortlist(
    db: Connection,
    asked: Sequence[str],
    known: Corpus,
    where: tuple[str, list[object]],
    limit: int,
) -> list[Candidate]:
    """The best `limit` passages by plain BM25, among the entries that `where` accepts."""
    present = sorted(filter(known.frequency.get, asked), key=known.frequency.__getitem__)
    if not present:
        return []
    best = (
        "SELECT rowid FROM terms WHERE terms MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"
        " ORDER BY bm25(terms, 3, 1, 1, 1) LIMIT ?"
    )
    gated = json.dumps(_gated(db, present, known, where, limit))
    rows = db.execute(
        f"SELECT passages.*, heading, context, product, body FROM ({best}) AS best"
        " CROSS JOIN passages ON id = best.rowid CROSS JOIN terms ON terms.rowid = id",
        [_any(present), gated, limit],
    )
    return [
        Candidate(id, Passage(anchor, (*path.splitlines(),), Piece(*rest[:3]), *rest[3:5]), fields)
        for id, anchor, path, *rest in rows
        for fields in [Fields(*rest[5:])]
    ]


def _gated(
    db: Connection, present: list[str], known: Corpus, where: tuple[str, list[object]], enough: int
) -> list[int]:
    """The ids of the passages that are worth scoring."""
    condition, values = where
    allowed = f"(SELECT 1 FROM visible WHERE id = terms.rowid >> {ENTRY_SHIFT} AND {condition})"
    if values:
        # A filter may refuse most rows, so it is tested once for each entry.
        allowed = f"rowid >> {ENTRY_SHIFT} IN (SELECT id FROM visible WHERE {condition})"
    passing = f"SELECT rowid FROM terms WHERE terms MATCH ? AND {allowed} LIMIT {MOST_SCORED}"

    def through(gate: str) -> set[int]:
        return {id for (id,) in db.execute(passing, [gate, *values])}

    found = set[int]().union(*map(through, _gates(present, known)))
    if values or len(found) < enough:
        found |= through(_any(present))
    return list(found)


def _gates(present: list[str], known: Corpus) -> Iterator[str]:
    """Queries for the passages with a rare term, or with several of the common ones."""
    rare, postings = 0, 0
    while rare < len(present) and (postings := postings + known.frequency[present[rare]]):
        if postings > MOST_SCORED:
            break
        rare += 1
    if rare:
        yield _any(present[:rare])
    common = present[rare:]
    for size in range(2, len(common) + 1):
        groups = list(combinations(common[: size + 2], size))
        shares = (prod(known.frequency[term] / known.size for term in group) for group in groups)
        if size == len(common) or sum(shares) * known.size < MOST_SCORED / 4:
            yield " OR ".join("(" + " ".join(map(_quoted, group)) + ")" for group in groups)
            break
    if common and not rare:
        yield f"heading: {_quoted(common[0])}"


def _any(asked: Sequence[str]) -> str:
    return " OR ".join(map(_quoted, asked))


def _quoted(term: str) -> str:
    return f'"{term}"'  # A term holds only letters, digits and underscores.
