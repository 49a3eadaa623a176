"""The index behind `query`: every passage, and the terms by which it is found.

A passage is stored once, compressed, with its terms. The full-text table holds no text and no
positions: only which passages have a term, and a mark where the term matters much to one.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import chain
from sqlite3 import Connection, DatabaseError
from typing import NamedTuple, cast

from bonsai.markdown.records import Passage, Piece
from bonsai.store.entry import Entry
from bonsai.store.index.compression import compress, decompress
from bonsai.store.index.page_kinds import REFERENCE, PageKind
from bonsai.store.index.passage_fields import (
    CODE_WEIGHT,
    HEADING_WEIGHT,
    Fields,
    IndexedPassage,
    dilution,
    stub,
    with_fields,
)
from bonsai.store.index.ranker_text import ranker_text
from bonsai.store.index.sync import IndexSpec
from bonsai.store.index.titles import title_terms

Condition = tuple[str, list[object]]
"""SQL on the columns of `entries`, and its parameters."""
EVERYTHING: Condition = ("1", [])

ENTRY_SHIFT = 24
"""A passage's row is its entry's row, shifted by this, plus its place in the page."""
REPEATED, PROMINENT = "+", "!"
"""Marks that follow a term which counts for at least 1.5 mentions, and for at least 3."""
_USUAL_BODY = 330
"""Characters of terms in a passage's prose."""

_SCHEMA = f"""
CREATE TABLE passages (id INTEGER PRIMARY KEY, record BLOB);
CREATE TABLE digests (id INTEGER PRIMARY KEY, digest BLOB);
CREATE VIRTUAL TABLE terms USING fts5 (
    tokens, content = '', detail = none, columnsize = 0,
    tokenize = "ascii tokenchars '_{REPEATED}{PROMINENT}'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (terms, row);
CREATE TABLE totals AS SELECT 0 AS passages, 0 AS length
"""


class PreparedPage(NamedTuple):
    """What the index stores of a page. Making it is most of the work, and needs no database."""

    records: list[bytes]
    tokens: list[str]
    length: int
    digest: bytes
    """Of its passages as rankers read them. It names the page in what they store."""


def prepare(entry: Entry) -> PreparedPage:
    from bonsai.markdown.passages import page_passages  # A question needs no parser.

    found = list(with_fields(entry, page_passages(entry.detailed, entry.meta.url or "")))
    tokens = [_tokens(each) for each in found]
    texts = (ranker_text(entry.meta.url, entry.title, each.kind, each.passage) for each in found)
    digest = sha256(b"\0\0".join(map(bytes, texts))).digest()[:16]
    return PreparedPage([_encode(each) for each in found], tokens, _length(found), digest)


def insert(db: Connection, row: int, page: PreparedPage) -> None:
    first = row << ENTRY_SHIFT
    db.executemany("INSERT INTO passages VALUES (?, ?)", enumerate(page.records, first))
    db.executemany("INSERT INTO terms (rowid, tokens) VALUES (?, ?)", enumerate(page.tokens, first))
    db.execute("INSERT INTO digests VALUES (?, ?)", [row, page.digest])
    _count(db, len(page.records), page.length)


def _add(db: Connection, row: int, entry: Entry) -> None:
    insert(db, row, prepare(entry))


def _remove(db: Connection, row: int) -> None:
    found = of_page(db, row)
    first = row << ENTRY_SHIFT
    db.executemany(
        "INSERT INTO terms (terms, rowid, tokens) VALUES ('delete', ?, ?)",
        ((first + p.number, _tokens(p)) for p in found),
    )
    db.execute("DELETE FROM passages WHERE id >= ? AND id < ?", [first, row + 1 << ENTRY_SHIFT])
    db.execute("DELETE FROM digests WHERE id = ?", [row])
    _count(db, -len(found), -_length(found))


def _length(found: Sequence[IndexedPassage]) -> int:
    return sum(len(each.fields.body) for each in found)


def _count(db: Connection, size: int, length: int) -> None:
    db.execute("UPDATE totals SET passages = passages + ?, length = length + ?", [size, length])


PASSAGES = IndexSpec("passages", 28, _SCHEMA, _add, _remove, full_text="terms")
"""Raise the version with any change to passages, terms or marks: removing a page repeats them."""


def _tokens(indexed: IndexedPassage) -> str:
    """Each term, and again with its marks. The counts follow those of ranking, roughly."""
    fields = indexed.fields
    if indexed.kind not in REFERENCE or stub(indexed.kind, indexed.passage, fields) > 0.8:
        # With marks, these would crowd the manual out of the shortlist.
        return " ".join(dict.fromkeys("".join(fields).split()))
    once = 1 / dilution(len(fields.body) / _USUAL_BODY)
    counts = {term: times * once for term, times in Counter(fields.body.split()).items()}
    for weight, found in (
        (HEADING_WEIGHT, set(fields.heading.split())),
        (1, set((fields.context + fields.product).split())),
        (CODE_WEIGHT, fields.code.split()),
    ):
        for term in found:
            counts[term] = counts.get(term, 0) + weight
    repeated = [term for term, count in counts.items() if count >= 1.5]
    prominent = [term + PROMINENT for term in repeated if counts[term] >= 3]
    marked = [*(term + REPEATED for term in repeated), *prominent]
    return " ".join([*counts, *marked, *title_terms(indexed)])


def _encode(indexed: IndexedPassage) -> bytes:
    """Its strings between NULs, which is a tenth smaller than JSON and twice as quick to read."""
    number, (anchor, path, piece, opens, closes, links, breaks), fields, *rest = indexed
    figures = " ".join(map(str, [number, int(opens), int(closes), *rest, *breaks]))
    strings = [figures, anchor, "\n".join(path), "\n".join(chain(*links)), *piece, *fields]
    record = "\0".join(string.replace("\0", "\ufffd") for string in strings)
    return compress(record.encode(errors="surrogatepass"))


def _decode(record: bytes) -> IndexedPassage:
    try:
        strings = decompress(record).decode(errors="surrogatepass").split("\0")
    except (zlib.error, TypeError) as error:
        raise DatabaseError(f"a passage is damaged: {error}") from error
    figures, anchor, path, links = strings[:4]
    number, opens, closes, in_section, in_page, kind, history, *breaks = figures.split()
    lines = links.split("\n")
    passage = Passage(
        anchor,
        tuple(path.split("\n")) if anchor else (),
        Piece(*strings[4:7]),
        opens == "1",
        closes == "1",
        tuple(zip(lines[::2], lines[1::2], strict=False)) if links else (),
        tuple(map(int, breaks)),
    )
    sizes, fields = (int(in_section), int(in_page)), Fields(*strings[7:])
    return IndexedPassage(
        int(number), passage, fields, *sizes, cast(PageKind, kind), float(history)
    )


def load(db: Connection, places: Iterable[tuple[int, int]]) -> list[tuple[int, IndexedPassage]]:
    """The passages at these (entry's row, number) places, each with its entry's row."""
    ids = [(row << ENTRY_SHIFT) + number for row, number in places]
    query = "SELECT value, record FROM json_each(?) CROSS JOIN passages ON passages.id = value"
    return [(id >> ENTRY_SHIFT, _decode(record)) for id, record in db.execute(query, [str(ids)])]


def of_page(db: Connection, row: int) -> list[IndexedPassage]:
    query = "SELECT record FROM passages WHERE id >= ? AND id < ? ORDER BY id"
    bounds = [row << ENTRY_SHIFT, row + 1 << ENTRY_SHIFT]
    return [_decode(record) for (record,) in db.execute(query, bounds)]


def with_terms(db: Connection, row: int, terms: Sequence[str]) -> list[IndexedPassage]:
    """The passages of one page that have all of these terms."""
    query = """SELECT record FROM terms CROSS JOIN passages ON id = terms.rowid
        WHERE terms MATCH ? AND terms.rowid >= ? AND terms.rowid < ?"""
    match = " ".join(f'"{term}"' for term in terms) or '""'
    found = db.execute(query, [match, row << ENTRY_SHIFT, row + 1 << ENTRY_SHIFT])
    return [_decode(record) for (record,) in found]


def page_digests(db: Connection, where: Condition) -> list[tuple[int, bytes]]:
    """The row and digest of each entry that `where` accepts."""
    condition, values = where
    query = f"SELECT id, digest FROM digests WHERE id IN (SELECT id FROM visible WHERE {condition})"
    return db.execute(query, values).fetchall()


def all_digests(db: Connection) -> set[bytes]:
    """Of every page, those of other projects too."""
    return {digest for (digest,) in db.execute("SELECT digest FROM digests")}
