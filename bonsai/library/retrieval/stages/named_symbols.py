"""Also stage one: the entries of the symbols that a question names.

A name such as `get` or `Field` is in too many passages for a shortlist by words to find its entry.
"""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection

from bonsai.library.docsets.symbols import table
from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.stages.retrieve import Place
from bonsai.store.index import passages
from bonsai.store.index.passage_fields import IndexedPassage, symbol_terms
from bonsai.store.index.shortlist import allowed

_MOST_SYMBOLS = 6
"""For each name, in each docset."""
MOST_NAMES, _MOST_DOCSETS = 3, 3
"""A question that is put to more docsets than this has not said which library it means."""


def named_symbols(indexes: Sequence[PassageIndex], names: Sequence[str]) -> list[Place]:
    docsets = [(number, index) for number, index in enumerate(indexes) if index.library]
    return [
        (number, *place)
        for number, index in (docsets if len(docsets) <= _MOST_DOCSETS else ())
        for name in names[:MOST_NAMES]
        for place in index.read(partial(_entries, name=name, where=index.where))
    ]


def _entries(db: Connection, name: str, where: passages.Condition) -> list[tuple[int, int]]:
    """Those nearest to the top of the package, and then those with the most documentation."""
    found = {symbol for _, last, symbol in table.ending_in(db, name) if last == name}
    symbols = sorted(
        (each for each in found if each.anchor and each.kind != "module"),
        key=lambda s: (len(table.split_name(s.name)), s.documentation_start - s.end, s.id),
    )
    places = [place for symbol in symbols[:_MOST_SYMBOLS] for place in _opening(db, symbol)]
    rows = allowed(db, {row for row, _ in places}, where)
    return [place for place in places if place[0] in rows]


def _opening(db: Connection, symbol: table.StoredSymbol) -> list[tuple[int, int]]:
    """The entry's first passage and, if overloads fill that, the first that explains it."""
    found = entry_passages(db, symbol)
    explained = [(row, each) for row, each in found if each.fields.body.strip()]
    return [(row, each.number) for row, each in found[:1] + explained[:1]]


def entry_passages(db: Connection, symbol: table.StoredSymbol) -> list[tuple[int, IndexedPassage]]:
    """Each with the row of its page."""
    return [
        (row, each)
        for (row,) in db.execute("SELECT id FROM pages WHERE path = ?", [symbol.path]).fetchall()
        for each in passages.with_terms(db, row, symbol_terms(symbol.name).split())
        if each.passage.anchor == symbol.anchor
    ]
