"""Pages ranked by keyword."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from heapq import nsmallest
from sqlite3 import Connection
from typing import NamedTuple

from bonsai import freshness
from bonsai.errors import BonsaiError, ask
from bonsai.freshness import Freshness
from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import scope
from bonsai.library.listing import browse, completed, warn_of_damage
from bonsai.library.retrieval.indexes import PassageIndex, cached_in_scope, docset_indexes
from bonsai.secrets import redact
from bonsai.store.index import catalog, keywords, passages
from bonsai.store.index.catalog import Listed
from bonsai.store.index.entries_table import Filters, freshness_at
from bonsai.store.index.passage_keywords import page_matches
from bonsai.text.prefixes import bare, first_match
from bonsai.text.sanitize import clean, one_line

MAX_TERMS = 64
AROUND = 90
_MASKED_AROUND = 4000
"""A credential that a snippet cut in two would not be recognised, so masking comes first."""
_NAME_TO_VALUE = 300
"""How far before a credential, on an earlier line, the name that marks it as one may stand."""

Matcher = Callable[[Connection, str], Mapping[str, Iterable[int]]]
"""Gives, for each mark of `keywords.FIELDS`, the rows in which a term matches."""


class Match(NamedTuple):
    entry: Listed
    score: int = 0
    fields: tuple[str, ...] = ()
    snippet: str | None = None


class Matches(NamedTuple):
    matches: list[Match]
    counts: dict[Freshness, int]


def search(
    cache: Cache, query: str | None, filters: Filters, limit: int, *, match_any: bool
) -> Matches:
    if query is None and not filters.lib:
        entries, totals = browse(cache, filters, limit)
        return Matches([Match(entry) for entry in entries], totals)
    _terms(query or "")  # Too many are refused before any docset is built.
    with scope(cache, clean(query or ""), filters) as found:
        terms = _terms(found.question)
        counts = Counter[Freshness]()
        best: list[tuple[Match, PassageIndex]] = []
        with cache.index(keywords.KEYWORDS) as own:
            parts = own.parts()
            for read in parts:
                read(partial(warn_of_damage, cache))
            in_scope = partial(cached_in_scope, scope=found, filters=filters)
            cached = [PassageIndex(read, read(in_scope)) for read in parts]
            for index in cached + docset_indexes(found, filters):
                rank = partial(_rank, index=index, terms=terms, limit=limit, any_=match_any)
                matches, more = index.read(rank)
                best += [(match, index) for match in matches]
                counts.update(more)
        best = nsmallest(limit, best, key=lambda pair: _order(pair[0]))
        found.explain({index.library for _, index in best})
        for remark in found.remarks:
            cache.reporter.warn(remark)
        entries = completed(cache, [match.entry for match, _ in best])
        matches = [
            match._replace(entry=entry, snippet=_snippet(_matched_text(cache, match, index), terms))
            for (match, index), entry in zip(best, entries, strict=True)
        ]
    return Matches(sorted(matches, key=_order), catalog.no_counts() | counts)


def _terms(query: str) -> list[str]:
    terms = [*{term.lower(): term for term in map(bare, clean(query).split())}.values()]
    if len(terms) > MAX_TERMS:
        message = f"The query has {len(terms)} terms, and the most is {MAX_TERMS}."
        raise BonsaiError("INVALID_FLAG_VALUE", message, ask("Keep the words that matter most."))
    return terms


def _order(match: Match) -> tuple[bool, int, int, str]:
    """What is known to be wrong comes last. Until it has its path, a note is only suspected."""
    entry = match.entry
    is_flawed = entry.flaw == "gone" or bool(entry.flaw and entry.path)
    return is_flawed, -match.score, -entry.checked, entry.key


def _rank(db: Connection, index: PassageIndex, terms: list[str], limit: int, any_: bool) -> Matches:
    # A docset has no keyword index, which would double its size.
    matcher: Matcher = page_matches if index.library else keywords.matches
    scores: dict[int, int] = {}
    terms_met: Counter[int] = Counter()
    in_field: dict[str, set[int]] = {field: set() for field, _ in keywords.FIELDS.values()}
    for term in terms:
        found = matcher(db, term)
        terms_met.update(set[int]().union(*found.values()))
        for mark, rows in found.items():
            field, points = keywords.FIELDS[mark]
            in_field[field].update(rows)
            for row in rows:
                scores[row] = scores.get(row, 0) + points
    now = freshness.now()
    wanted = [row for row, met in terms_met.items() if any_ or met == len(terms)]
    if not terms:
        wanted = [row for (row,) in db.execute("SELECT id FROM visible")]
        scores = dict.fromkeys(wanted, 0)
    where, values = index.where
    passing = db.execute(
        f"SELECT id, checked, key, {freshness_at(now)}, gone FROM visible"
        f" WHERE id IN (SELECT value FROM json_each(?)) AND {where}",
        [str(wanted), *values],
    ).fetchall()
    best = nsmallest(limit, passing, key=lambda row: (row[4], -scores[row[0]], -row[1], row[2]))
    matches = [
        Match(entry, scores[entry.id], tuple(f for f in in_field if entry.id in in_field[f]))
        for entry in catalog.by_id(db, [row[0] for row in best], now)
    ]
    return Matches(matches, Counter(row[3] for row in passing))


def _matched_text(cache: Cache, match: Match, index: PassageIndex) -> str | None:
    if "compressed" in match.fields and index.library:
        found = index.read(partial(passages.of_page, row=match.entry.id))
        return "\n".join(each.passage.piece.text for each in found)
    if "compressed" in match.fields and (entry := cache.store.get(match.entry.key)):
        return cache.text(entry, "compressed")
    return match.entry.title if "summary" in match.fields else None


def _snippet(text: str | None, terms: list[str]) -> str | None:
    if text is None:
        return None
    at, length = _first_hit(text, terms)
    first, last = max(at - _MASKED_AROUND, 0), at + _MASKED_AROUND
    window = text[first:last]
    if _may_show_a_credential(window, at - first - AROUND, at - first + length + AROUND):
        window = redact(window)
    at, length = _first_hit(window, terms)
    start, end = max(at - AROUND, 0), at + length + AROUND
    before, after = first + start > 0, end < len(window) or last < len(text)
    return f"{'…' * before}{one_line(window[start:end])}{'…' * after}"


def _may_show_a_credential(text: str, start: int, end: int) -> bool:
    """A quick test of the lines from `start` to `end`. Only a private key runs over many lines."""
    first = text.rfind("\n", 0, max(start - _NAME_TO_VALUE, 0)) + 1
    lines = text[first:end] + text[end:].partition("\n")[0]
    return "BEGIN" in text or redact(lines) != lines


def _first_hit(text: str, terms: list[str]) -> tuple[int, int]:
    """Where the first of the terms occurs, and its length."""
    hits = [(at, len(term)) for term in terms if (at := first_match(text, term)) is not None]
    return min(hits, default=(0, 0))
