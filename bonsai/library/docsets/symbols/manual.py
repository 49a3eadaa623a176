"""The section of a library's manual that is about a symbol."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.docsets.records import DocsetIndex
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.graph import Found
from bonsai.library.docsets.symbols.table import StoredSymbol, split_name
from bonsai.markdown.records import Passage, Piece, join
from bonsai.steps import Step
from bonsai.store.index import passages
from bonsai.store.index.passage_fields import IndexedPassage
from bonsai.text.terms import analyse

_RELEASE_NOTES = re.compile(r"change(?:s|log)|history|release|news|migration.guide", re.IGNORECASE)
_MOST_CANDIDATES, _BATCH = 120, 12
_MOST_STACKED = 4
_CERTAIN = 4
"""The score of a section whose anchor is the symbol's name. A heading scores less."""
_HEADING_NAME = re.compile(
    r"(?:(?:class|async|static|new|def|function|method|property|exception):? )*"
    r"[.@<]?([\w$.:#]+)(?:$|[(<>:=]| [(=:⇒-])"
)
_CANDIDATES = f"""
SELECT terms.rowid, path
FROM terms CROSS JOIN pages ON pages.id = terms.rowid >> {passages.ENTRY_SHIFT}
WHERE terms MATCH ? AND NOT is_api
"""


class ManualSection(NamedTuple):
    citation: str
    text: str


class _Candidate(NamedTuple):
    source: DocsetIndex
    path: str
    row: int
    first: IndexedPassage


def find(cache: Cache, indexes: list[DocsetIndex], found: Found) -> ManualSection | None:
    """`indexes` are the docsets of the symbol's library."""
    symbol = found.symbol
    *_, outer, name = ["", *split_name(symbol.name)]
    owner = outer if symbol.is_member else ""
    for index in (each for each in indexes if each.docset.kind == "site"):
        for *_, listed in table.ending_in(index.db, name):
            if _is_same(listed.name, symbol):
                return of_site(cache, Found(index, listed))
    is_rare = len(table.ending_in(found.source.db, name)) <= 2
    best, highest = None, 0
    for candidate in (c for index in indexes for c in _candidates(index, name, owner)):
        passage = candidate.first.passage
        if "." in passage.anchor and passage.anchor.endswith(f".{name}"):
            score = _CERTAIN * _is_same(passage.anchor, symbol)
        else:
            score = _score(passage, candidate.path, owner, name, is_rare)
        if score > highest:
            best, highest = candidate, score
        if score == _CERTAIN:
            break
    return _read(best) if best else None


def _is_same(written: str, symbol: StoredSymbol) -> bool:
    """A manual may name more or fewer of the modules that lead to it, but no other ones."""
    theirs, ours = split_name(written), split_name(symbol.name)
    tail = -2 if symbol.is_member else -1
    is_related = {*ours} <= {*theirs} or {*theirs} <= {*ours, *split_name(symbol.path)}
    is_member = len(theirs) > 1 and theirs[-2][0].isupper() and theirs[-2] not in ours
    return theirs[tail:] == ours[tail:] and is_related and not is_member


def _read(candidate: _Candidate) -> ManualSection:
    index, path, row, first = candidate
    pieces: list[Piece] = []
    opening = [first]
    for _ in range(_MOST_STACKED):
        for each in opening:
            start = first.number + len(pieces)
            section = passages.load(index.db, ((row, start + n) for n in range(each.in_section)))
            pieces += (loaded.passage.piece for _, loaded in section)
        # Signatures that are stacked, such as `get` and `aget`, share the text under the last.
        if any(line[:1] not in "#" for piece in pieces for line in piece.text.split("\n")):
            break
        opening = [each for _, each in passages.load(index.db, [(row, first.number + len(pieces))])]
    citation = f"{index.docset.citation(path)}#{first.passage.anchor}"
    return ManualSection(citation, join(pieces).framed)


def of_site(cache: Cache, found: Found) -> ManualSection:
    """The section that a site's inventory points to, if its page is cached."""
    from bonsai.library.reading.selection import Selection
    from bonsai.library.reading.show import show

    try:
        shown = show(cache, found.citation, Selection(), "compressed", 0)
    except BonsaiError:
        step = Step("fetch", found.symbol.path, section=found.symbol.anchor)
        return ManualSection(found.citation, f"To read it: {cache.reporter.word(step)}")
    return ManualSection(found.citation, shown.reading.content)


def _candidates(index: DocsetIndex, name: str, owner: str) -> Iterator[_Candidate]:
    """The first passages of the manual's sections in which the name is prominent."""
    if not (terms := analyse(name)):
        return
    query = f'"{terms[0][0]}{passages.PROMINENT}"'
    rows = _rows(index, query)
    if len(rows) > _BATCH and (owner_terms := analyse(owner)):
        rows = _rows(index, f'{query} AND "{owner_terms[0][0]}"') | rows
    ids = list(rows)[:_MOST_CANDIDATES]
    for start in range(0, len(ids), _BATCH):
        paths = {
            divmod(id, 1 << passages.ENTRY_SHIFT): rows[id] for id in ids[start : start + _BATCH]
        }
        for row, each in passages.load(index.db, paths):
            if each.passage.opens:
                yield _Candidate(index, paths[row, each.number], row, each)


def _rows(index: DocsetIndex, query: str) -> dict[int, str]:
    rows = index.db.execute(_CANDIDATES, [query])
    return {id: path for id, path in rows if not _RELEASE_NOTES.search(path)}


def _score(passage: Passage, path: str, owner: str, name: str, is_rare: bool) -> int:
    """How surely a section is about the symbol, and not about another with the same name."""
    heading = _HEADING_NAME.match(passage.heading)
    written = split_name(heading[1].rstrip(":")) if heading else []
    if not written or written[-1] != name:
        return 0
    if not owner:
        return 3 if is_rare or len(written) == 1 else 1
    word = (re.findall(r"[A-Z]?[a-z]+", owner) or [owner])[-1].lower()
    if word in " ".join([path, *passage.path]).lower():
        return 3 if word in f"{path} {passage.heading}".lower() else 2
    return int(is_rare)
