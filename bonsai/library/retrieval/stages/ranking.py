"""Stage three: the features of each candidate, and their order."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from math import log, sqrt
from typing import NamedTuple

from bonsai.library.retrieval.meaning.rankers import Similarity
from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.questions.term_weights import weighted
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.features import Features, score, score_with_meaning
from bonsai.library.retrieval.stages.suggestions import suggestion_shares
from bonsai.library.retrieval.stages.symbol_features import (
    defines,
    internal,
    is_aside,
    is_migration_guide,
    named,
)
from bonsai.markdown.records import is_prose
from bonsai.store.index.passage_fields import CODE_WEIGHT, HEADING_WEIGHT, Fields, dilution, stub
from bonsai.store.index.shortlist import Corpus
from bonsai.store.index.titles import subject
from bonsai.text.terms import is_dotted, terms

K1 = 1.0
USUAL_PAGE = 10
"""In passages."""
_IN_A_SENTENCE = 0.25
"""What a name counts for if the question has other words too."""
_PARAGRAPH = 200
"""Characters of terms."""
_USUAL_LENGTH = 550
_BACK_MATTER = {f"{terms(each)} " for each in ("compatibility", "history", "authors", "copyright")}
_USUAL_NAME = 2
"""In terms."""
_USUAL_SHARE = 0.42
"""The BM25 of a section or page, as a rule, for each part of the question that is covered."""


class _Variant(NamedTuple):
    """A query term or one of its synonyms."""

    spaced: str
    """Between spaces, as it stands in a passage's fields."""
    place: int
    """The place in the question of the term that it stands for."""
    share: float


_Mention = tuple[_Variant, float, bool, bool]
"""A term, its count in a text of average length, and whether the heading and context have it."""


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    features: Features
    mentions: Sequence[_Mention]
    similarity: float | None = None
    """How near in meaning a ranker found it."""
    block_similarities: Sequence[float] = ()


def rank(question: Question, candidates: Sequence[Candidate], corpus: Corpus) -> list[Hit]:
    """The candidates, best first, by their words."""
    weights = weighted(question.terms, corpus)
    variants = [
        _Variant(f" {term} ", place, share)
        for place, each in enumerate(weights)
        for term, share in each.items()
        if corpus.frequency[term]
    ]
    shares = [each[term.term] for term, each in zip(question.terms, weights, strict=True)]
    own = {f" {each.term} ": share for each, share in zip(question.terms, shares, strict=True)}
    phrases = [first + second[1:] for first, second in pairwise(own)]
    dotted = [term for term in own if is_dotted(term.strip())]
    average = max(corpus.length, 1) / max(corpus.size, 1)
    mentions = [_mentions(variants, each.fields, average) for each in candidates]
    sections, pages = _group_scores(candidates, mentions)
    suggestions = suggestion_shares(question.suggested, candidates)
    titles = {(each.title, each.fields.product) for each in candidates if each.kind != "api"}
    is_keywords = question.is_few_keywords
    first = question.text.partition(" ")[0]
    may_be_command = is_keywords and (first.isupper() or is_identifier(first))
    titled = {each: _titled(own, *each, may_be_command) for each in titles}
    is_name, names = question.is_name, question.names
    message, top_level = question.message, question.top_level_names
    typed = names[0] if is_name and names and "." not in question.text else ""
    name_worth = 1 if is_name else _IN_A_SENTENCE
    hits = []
    for each, found, (in_text, in_heading) in zip(candidates, mentions, suggestions, strict=True):
        heading, _, product, body, code = each.fields
        opens = each.passage.opens
        coverage = sum(shares[place] for place in {variant.place for variant, _, _, _ in found})
        # Other terms matter most where the question's own are lacking.
        lacking = 1 - coverage / 2
        section, page = sections[each.section], pages[each.page]
        is_symbol = each.kind == "api"
        # The entry for the very name that was asked may be a private base class's.
        is_public = each.is_meant and bool(body.strip())
        stub_share = 0 if is_public else stub(each.kind, each.passage, each.fields)
        in_code = long_name = 0.0
        if is_symbol and not is_name:
            # A source file is no chapter on one subject, and a name in it no heading.
            section = page = _USUAL_SHARE * coverage
            in_code = _share([variant for variant, *_ in found if variant.spaced in code])
            long_name = log(max(heading.count(" ") - 1, 1) / _USUAL_NAME)
        counts = {variant: n + HEADING_WEIGHT * head + above for variant, n, head, above in found}
        features = Features(
            passage=_bm25(counts),
            section=section,
            page=page,
            coverage=coverage,
            missing=(1 - coverage) ** 2,
            suggested=lacking * in_text,
            suggested_heading=lacking * in_heading,
            phrases=sum(map((heading + body).__contains__, phrases)) / (len(phrases) or 1),
            verbatim=bool(message) and message in " ".join(each.passage.piece.text.lower().split()),
            entry=_entry(own, heading) if opens else 0,
            titled=titled[each.title, product] if not is_symbol else 0,
            addressed=is_keywords and _is_addressed(own, each),
            product=any(map(product.__contains__, own)),
            opening=opens,
            example=question.wants_code and each.passage.piece.has_code,
            noise=each.kind not in question.kinds,
            history=0 if "changes" in question.kinds else each.history,
            stub=stub_share,
            internal=is_symbol and not is_public and internal(each.passage),
            documented=is_symbol and log(each.in_section),
            long_name=long_name,
            in_code=in_code,
            named=named(each, typed, names, top_level, stub_share) * name_worth if names else 0,
            short=not is_symbol and max(log(_PARAGRAPH / (len(body) + 20)), 0),
            aside=is_aside(each) or (heading in _BACK_MATTER and heading not in own),
            together=_share_in_a_sentence(body, found),
            length=log(len(each.passage.piece.text) / _USUAL_LENGTH + 0.05),
            qualified=(each.is_meant or any(map(heading.__contains__, dotted)))
            and not is_prose(each.passage.path[-1] if each.passage.path else each.title),
            defined=defines(each, names) if names else 0,
            migration="changes" not in question.kinds and is_migration_guide(each.address),
        )
        hits.append(Hit(each, score(features), features, found))
    return best_first(hits)


def with_similarities(
    hits: Sequence[Hit], similarities: Sequence[Similarity], implied: Iterable[float]
) -> list[Hit]:
    """The hits, best first, by their words and their meaning."""
    pages: dict[object, float] = {}
    for hit, each in zip(hits, similarities, strict=True):
        pages[hit.candidate.page] = max(pages.get(hit.candidate.page, 0), each.passage)
    found = []
    for hit, each, in_other_terms in zip(hits, similarities, implied, strict=True):
        candidate, _, features, mentions, *_ = hit
        new_score = score_with_meaning(features, each, in_other_terms, pages[candidate.page])
        found.append(Hit(candidate, new_score, features, mentions, each.passage, each.blocks))
    return best_first(found)


def share_of_question(hit: Hit, text: str) -> float:
    """Roughly how much of it a part of the hit mentions. Finding the terms would take too long."""
    text = text.lower()
    return _share([variant for variant, *_ in hit.mentions if variant.spaced.strip() in text])


def best_first(hits: list[Hit]) -> list[Hit]:
    """Equal scores are ordered by id, so that a rebuilt index gives the same answer."""
    return sorted(hits, key=lambda hit: (-hit.score, hit.candidate.id))


def _mentions(variants: list[_Variant], fields: Fields, average: float) -> list[_Mention]:
    heading, context, product, body, code = fields
    context += product
    everything = heading + context + body + code
    diluted = dilution(len(body) / average)
    return [
        (
            variant,
            body.count(term) / diluted + CODE_WEIGHT * code.count(term),
            term in heading,
            term in context,
        )
        for variant in variants
        if (term := variant.spaced) in everything
    ]


def _group_scores(
    candidates: Sequence[Candidate], mentions: list[list[_Mention]]
) -> tuple[dict[object, float], dict[object, float]]:
    """The BM25 of each section and of each page. To a page, a section's heading is only text."""
    sections: dict[object, dict[_Variant, float]] = {}
    pages: dict[object, dict[_Variant, float]] = {}
    in_context = set()
    for each, found in zip(candidates, mentions, strict=True):
        section, page = sections.setdefault(each.section, {}), pages.setdefault(each.page, {})
        in_section, in_page = sqrt(each.in_section), dilution(each.in_page / USUAL_PAGE)
        for variant, times, in_heading, above in found:
            section[variant] = (
                section.get(variant, HEADING_WEIGHT * in_heading + above) + times / in_section
            )
            page[variant] = page.get(variant, 0) + (times + in_heading) / in_page
            if above:
                in_context.add((each.page, variant))
    for page_id, variant in in_context:
        pages[page_id][variant] += 1
    return (
        {section: _bm25(counts) for section, counts in sections.items()},
        {page: _bm25(counts) for page, counts in pages.items()},
    )


def _bm25(counts: dict[_Variant, float]) -> float:
    """Each term of the question counts once, by itself or by whichever synonym does best."""
    best: dict[int, float] = {}
    for (_, place, share), count in counts.items():
        if (earned := share * count / (count + K1)) > best.get(place, 0):
            best[place] = earned
    return sum(best.values())


def _share(variants: list[_Variant]) -> float:
    """How much of the question these are. Each of its terms counts once."""
    best: dict[int, float] = {}
    for _, place, share in variants:
        if share > best.get(place, 0):
            best[place] = share
    return sum(best.values())


def _share_in_a_sentence(body: str, found: list[_Mention]) -> float:
    """The most of the question that one sentence mentions, with the headings above it."""
    above = [variant for variant, _, in_heading, in_context in found if in_heading or in_context]
    others = [variant for variant, *_ in found if variant not in above and variant.spaced in body]
    if len(others) < 2:
        return _share(above + others)
    sentences = ([each for each in others if each.spaced in line] for line in body.split("\n"))
    return max(_share(above + each) for each in sentences if each)


def _titled(own: dict[str, float], title: str, product: str, may_be_command: bool) -> float:
    """Either may leave out the product's name. A partial match says little, and a full one much."""
    named = {f" {term} " for term in subject(title, product)}
    if not (shared := len(named.intersection(own))):
        return 0
    share = shared / len(named) * shared / sum(term not in product for term in own)
    leads = may_be_command and named == {*islice(own, len(named))}
    return max(share**2 + (share == 1), leads)


def _is_addressed(own: dict[str, float], candidate: Candidate) -> bool:
    """A page's title counts for `titled` instead. The heading for `__in` may be just `in`."""
    fields = candidate.fields
    heading = fields.heading.split() if candidate.passage.path[1:] else []
    if not heading or any(f" {term} " not in own for term in heading):
        return False
    path = fields.heading + fields.context + fields.product
    return all(term in path or term.startswith(" _") for term in own)


def _entry(own: dict[str, float], heading: str) -> float:
    shared = [term for term in own if term in heading]
    if not shared:
        return 0
    of_question = sum(own[term] for term in shared)
    if any("_" in term for term in shared):
        return of_question  # A heading that names a flag or a qualified name is its entry.
    size = max(heading.count(" ") - 1, 1)
    return of_question * sum(map(heading.count, shared)) / size
