"""The index behind `search`.

Each page is a bag of tokens, one for every place where a term may start, marked with the field
that it is in. So a term is a prefix look-up, and its score needs no positions and no text.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from sqlite3 import Connection

from bonsai.store.entry import Entry
from bonsai.store.index.connections import matching_rows
from bonsai.store.index.sync import IndexSpec
from bonsai.store.trust import compressed_text
from bonsai.text import prefixes

LONGEST = 24
"""Characters of a token that are kept. A longer term must match at each of its own starts."""
FIELDS = {
    "t": ("topic", 100),
    "g": ("tags", 50),
    "s": ("summary", 10),
    "c": ("compressed", 2),
    "r": ("compressed", 3),
    "o": ("compressed", 4),
}
"""Each mark's field and points. The most that a page's text earns is less than its title does."""
REPEATED, OFTEN = 3, 10

_SYMBOLS = "!\"\"#$%&''()*+,-./:;<=>?@[\\]^_`{|}~"
_SCHEMA = f"""CREATE VIRTUAL TABLE words USING fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '{_SYMBOLS}'"
);
CREATE TABLE packed_tokens (id INTEGER PRIMARY KEY, tokens BLOB)"""
"""A row leaves the full-text table only when its tokens are named, so they are kept, compressed."""


@lru_cache(maxsize=100_000)
def _endings(chunk: str) -> tuple[str, ...]:
    return tuple(prefixes.endings(chunk, LONGEST))


def _count(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    seen = counts.get
    for chunk, times in Counter(text.split()).items():
        for ending in _endings(chunk):
            counts[ending] = seen(ending, 0) + times
    return counts


def _add(db: Connection, row: int, entry: Entry) -> None:
    text = _count(compressed_text(entry, "conservative"))
    marked: dict[str, Iterable[str]] = {
        "t": _count(entry.meta.topic or ""),
        "g": _count(" ".join(entry.meta.tags)),
        "s": _count(entry.title),
        "c": text,
        "r": [token for token, times in text.items() if times >= REPEATED],
        "o": [token for token, times in text.items() if times >= OFTEN],
    }
    tokens = "".join(f" {mark}".join(["", *found]) for mark, found in marked.items())
    db.execute("INSERT INTO words (rowid, tokens) VALUES (?, ?)", [row, tokens])
    db.execute("INSERT INTO packed_tokens VALUES (?, ?)", [row, zlib.compress(tokens.encode(), 1)])


def _remove(db: Connection, row: int) -> None:
    for (packed,) in db.execute("SELECT tokens FROM packed_tokens WHERE id = ?", [row]).fetchall():
        delete = "INSERT INTO words (words, rowid, tokens) VALUES ('delete', ?, ?)"
        db.execute(delete, [row, zlib.decompress(packed).decode()])
    db.execute("DELETE FROM packed_tokens WHERE id = ?", [row])


KEYWORDS = IndexSpec("keywords", 2, _SCHEMA, _add, _remove, full_text="words")


def matches(db: Connection, term: str) -> dict[str, list[int]]:
    """For each mark, the rows in which `term` matches."""
    endings = _endings(term)
    whole = endings[0] == term.lower()
    needed = endings[:1] if whole else [e for e in endings if re.match(r"\w", e) or e == endings[0]]
    found = {}
    for mark in FIELDS:
        query = " ".join('"' + mark + ending.replace('"', '""') + '"*' for ending in needed)
        found[mark] = matching_rows(db, "words", query)
    return found
