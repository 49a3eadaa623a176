"""The passages that answer a question, from all that is in scope."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from bonsai.errors import BonsaiError, ask
from bonsai.freshness import Freshness
from bonsai.library import listing
from bonsai.library.cache import Cache
from bonsai.library.citation import citation, warn_if_suspicious
from bonsai.library.docsets.choosing.scope import Scope, scope
from bonsai.library.docsets.records import split_citation
from bonsai.library.docsets.storage import database
from bonsai.library.reading.budget import Continuation
from bonsai.library.reading.selection import QUERY_BUDGET, Reading
from bonsai.library.retrieval.confidence.remarks import remarks
from bonsai.library.retrieval.confidence.strength import judge
from bonsai.library.retrieval.indexes import open_indexes
from bonsai.library.retrieval.meaning.similarity import Meaning
from bonsai.library.retrieval.questions.question import Question, parse_question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.cutoff import cut_off
from bonsai.library.retrieval.stages.fuse import fuse
from bonsai.library.retrieval.stages.members import members_pointer, other_members
from bonsai.library.retrieval.stages.named_symbols import named_symbols
from bonsai.library.retrieval.stages.packing import PackOptions, pack
from bonsai.library.retrieval.stages.qualified_names import QualifiedNames
from bonsai.library.retrieval.stages.ranking import Hit, rank
from bonsai.library.retrieval.stages.related import (
    with_call,
    with_context,
    with_references,
    with_referred,
)
from bonsai.library.retrieval.stages.render import Style
from bonsai.library.retrieval.stages.retrieve import retrieve
from bonsai.library.retrieval.stages.titled_pages import titled_pages
from bonsai.secrets import redact
from bonsai.steps import Step
from bonsai.store.index import catalog
from bonsai.store.index.catalog import Listed
from bonsai.store.index.entries_table import Filters
from bonsai.store.index.shortlist import Corpus
from bonsai.text.sanitize import one_line

_SOURCES_NAMED = 3
_EXPLAINED = 5
"""The answer says why the versions of this many of its first passages were chosen."""


class CitedPassage(NamedTuple):
    """Where one passage of an answer is from."""

    entry: Listed
    citation: str
    anchor: str
    path: tuple[str, ...]
    score: float
    source: str | None = None
    """For a docset's page, the file, archive or commit that it was read from."""
    line: int | None = None
    """Of its section in that file."""


class Answered(NamedTuple):
    reading: Reading
    sources: list[CitedPassage]
    """One for each passage that is shown, best first."""
    counts: dict[Freshness, int]
    """Over every passage that is shown, or that continuing would show."""


def query(
    cache: Cache, text: str, filters: Filters, budget: int | None, offset: int, code: bool = False
) -> Answered:
    """With no `budget`, the answer stops once the question is likely to be answered."""
    if not text.strip():
        raise BonsaiError("MISSING_ARGUMENT", "The question is blank.", ask("Give some keywords."))
    request = Step("query", text, **filters._asdict(), budget=budget, code=code)
    brief = budget is None
    with scope(cache, text, filters) as in_scope:
        question = parse_question(in_scope.question, code=code)
        hits, corpus, near_filters = _ranked(cache, question, in_scope, filters, brief)
        confidence = judge(question, hits, corpus, has_library=bool(in_scope.named))
        kept = cut_off(question, hits, confidence, brief)
        in_scope.explain({hit.candidate.page[0] for hit in kept.hits[:_EXPLAINED]})
        said = remarks(cache, confidence, corpus, in_scope, near_filters)
        options = PackOptions(
            question,
            budget or QUERY_BUDGET,
            offset,
            Continuation(request, cache.reporter),
            Style(_cite, _describe, names_pages=True, can_open=partial(_can_open, in_scope)),
            said.nothing,
            said.lines,
            members_pointer(cache, question, kept, in_scope) or other_members(question, kept, hits),
        )
        reading, shown = pack(kept, options)
        sources = [_source(hit, in_scope) for hit in shown]
    for entry in {source.entry.key: source.entry for source in sources}.values():
        warn_if_suspicious(cache, citation(entry.url, entry.key), entry.quality_notes)
    counts = catalog.no_counts() | Counter(_entry(hit.candidate).freshness for hit in kept.hits)
    return Answered(reading._replace(match=confidence.match, advice=said.step), sources, counts)


def _ranked(
    cache: Cache, question: Question, in_scope: Scope, filters: Filters, brief: bool
) -> tuple[list[Hit], Corpus, list[str] | None]:
    """The first three stages. The last value is what `unmatched` says of the filters."""
    near_filters = None
    with open_indexes(cache, in_scope, filters) as indexes:
        corpus, by_words = retrieve(indexes, question, brief)
        qualified = QualifiedNames(question, indexes, in_scope.indexes)
        corpus = qualified.in_corpus(corpus)
        meaning = Meaning(cache, question, corpus)
        by_name = named_symbols(indexes, question.names) + titled_pages(indexes, question)
        fused = fuse(indexes, by_words, by_name, [*qualified.places], meaning.nearest(indexes))
        candidates = [*map(qualified.renamed, fused)]
        if not candidates and filters != Filters(lib=filters.lib):
            from bonsai.library.retrieval.confidence.unmatched_filters import (
                unmatched,  # Loads difflib.
            )

            near_filters = unmatched(indexes, filters)
        hits = meaning.rescore(rank(question, _with_flaws_confirmed(cache, candidates), corpus))
        if hits:
            hits = with_referred(question, with_call(question, with_references(hits)))
            hits = with_context(question, hits, indexes)
    return hits, corpus, near_filters


def _entry(candidate: Candidate) -> Listed:
    assert candidate.entry, "A candidate from an index has its entry."
    return candidate.entry


def _with_flaws_confirmed(cache: Cache, candidates: list[Candidate]) -> list[Candidate]:
    entries = listing.confirmed(cache, [*map(_entry, candidates)])
    return [
        each if each.entry is entry else each._replace(entry=entry)
        for each, entry in zip(candidates, entries, strict=True)
    ]


def _cite(candidate: Candidate) -> str:
    return citation(candidate.address, candidate.page[1], candidate.passage.anchor)


def _can_open(in_scope: Scope, address: str) -> bool:
    """A docstring may link to a page of a manual that its package does not hold."""
    label, path = split_citation(address)
    own = [db for docset, db in in_scope.indexes if docset.label == label]
    return not own or any(database.row_of(db, path) is not None for db in own)


def _describe(candidate: Candidate) -> str:
    """Its state, and for a note what it is about, when it was written and what it rests on."""
    entry = _entry(candidate)
    if candidate.page[0]:
        return ""  # A docset is of one version, which does not age.
    if entry.url:
        return f" ({entry.state})"
    topic = f' on "{entry.topic}"' if entry.topic and not entry.suspect_topic else ""
    date = (entry.fetched_at or entry.validated_at or "")[:10]
    more = len(entry.source_urls) - _SOURCES_NAMED
    sources = ", ".join(entry.source_urls[:_SOURCES_NAMED]) + f" and {more} more" * (more > 0)
    return f" ({entry.state})\n" + one_line(redact(f"Note{topic}, {date}, from {sources}"))


def _source(hit: Hit, in_scope: Scope) -> CitedPassage:
    candidate, entry = hit.candidate, _entry(hit.candidate)
    anchor, path, *_ = candidate.passage
    docsets = (each.db for each in in_scope.indexes if each.docset.id == entry.root)
    source, line = next((database.origin(db, entry.id, anchor) for db in docsets), (None, None))
    return CitedPassage(entry, _cite(candidate), anchor, path, hit.score, source, line)
