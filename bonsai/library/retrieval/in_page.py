"""A question about one page. It needs no index, and goes through the last three stages."""

from collections.abc import Iterable
from heapq import nlargest

from bonsai.library.cache import Cache
from bonsai.library.reading.budget import Continuation
from bonsai.library.reading.selection import QUERY_BUDGET, Reading, Selection
from bonsai.library.retrieval.confidence.remarks import not_mentioned
from bonsai.library.retrieval.confidence.strength import judge
from bonsai.library.retrieval.meaning.similarity import Meaning
from bonsai.library.retrieval.questions.question import Question, parse_question
from bonsai.library.retrieval.questions.term_weights import weighted
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.cutoff import Kept, cut_off
from bonsai.library.retrieval.stages.excerpts import whole
from bonsai.library.retrieval.stages.packing import PackOptions, pack
from bonsai.library.retrieval.stages.ranking import rank
from bonsai.library.retrieval.stages.render import MOST_POINTERS, Style
from bonsai.markdown.links import links, resolve
from bonsai.markdown.records import Passage
from bonsai.store.entry import Entry
from bonsai.store.index.passage_fields import with_fields
from bonsai.store.index.shortlist import Corpus
from bonsai.text.terms import terms

_LEAST_LINK_SHARE = 0.15
"""Of the question, which a link's label and address must have for it to be worth naming."""
_WEAK = "Weak match: the answer may not be on this page."


def ask_page(
    entry: Entry,
    passages: Iterable[Passage],
    selection: Selection,
    continuation: Continuation,
    cache: Cache | None,
) -> Reading:
    """Answer `selection.query` from these passages of the entry. Rankers need the `cache`."""
    question = parse_question(selection.query or "", code=selection.code)
    candidates, corpus = _candidates(entry, passages, question)
    hits = Meaning(cache, question, corpus).rescore(rank(question, candidates, corpus))
    budget = selection.budget or QUERY_BUDGET
    options = PackOptions(
        question, budget, selection.offset, continuation, Style(_cite), "No passage matches."
    )
    if question.is_prompt and not question.terms and hits:
        # "Summarize this page" asks for all of it.
        in_order = sorted(map(whole, hits), key=lambda part: part.candidate.number)
        return pack(Kept(in_order, []), options).reading._replace(match="strong")
    confidence = judge(question, hits, corpus, chosen=True)
    options = options._replace(
        remarks=[*[_WEAK] * (confidence.match == "weak"), *not_mentioned(confidence.absent)],
        links=[] if confidence.match == "strong" else _likely_links(entry, question, corpus),
    )
    kept = cut_off(question, hits, confidence, brief=selection.budget is None)
    return pack(kept, options).reading._replace(match=confidence.match)


def closest_passage(entry: Entry, passages: Iterable[Passage], text: str) -> Passage | None:
    """The passage that has the most of `text`, if any has some."""
    question = parse_question(text)
    hits = rank(question, *_candidates(entry, passages, question))
    closest = max(hits, key=lambda hit: hit.features.coverage, default=None)
    return closest.candidate.passage if closest and closest.features.coverage else None


def _candidates(
    entry: Entry, passages: Iterable[Passage], question: Question
) -> tuple[list[Candidate], Corpus]:
    found = [
        Candidate(("", entry.key), *each, entry.meta.url, entry.title)
        for each in with_fields(entry, passages)
    ]
    texts = ["".join(candidate.fields) for candidate in found]
    frequency = {term: sum(f" {term} " in text for text in texts) for term in question.all_terms}
    length = sum(len(candidate.fields.body) for candidate in found)
    return found, Corpus(len(found), length, frequency)


def _cite(candidate: Candidate) -> str:
    anchor = candidate.passage.anchor
    return f"#{anchor}" if anchor else "(before the first heading)"


def _likely_links(entry: Entry, question: Question, corpus: Corpus) -> list[str]:
    """The links to other pages whose label and address have the most of the question."""
    weights = weighted(question.terms, corpus)
    own = entry.meta.url or ""
    everywhere = set(terms(own.replace("/", " ")).split())
    found: dict[str, tuple[float, str]] = {}
    for _, label, target in links(entry.detailed):
        address = resolve(target, own)
        if address and (page := address.partition("#")[0]) != own:
            words = set(terms(f"{label} {address.replace('/', ' ')}").split()) - everywhere
            share = sum(max((each[t] for t in each.keys() & words), default=0) for each in weights)
            if share > found.get(page, (_LEAST_LINK_SHARE, ""))[0]:
                found[page] = share, f"- {label}: {address}"
    return [line for _, line in nlargest(MOST_POINTERS, found.values(), key=lambda each: each[0])]
