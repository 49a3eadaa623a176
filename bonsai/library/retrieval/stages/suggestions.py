"""Part of stage three: how much each candidate has of the terms that the glossary suggests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log, sqrt

from bonsai.library.retrieval.questions.term_weights import PRIOR, USUAL_RARITY
from bonsai.library.retrieval.stages.candidates import Candidate


def suggestion_shares(
    suggested: Mapping[str, float], candidates: Sequence[Candidate]
) -> list[tuple[float, float]]:
    """For each candidate, the share in its text and the share in its heading.

    A term counts for less the more candidates have it, since it then tells none of them apart.
    """
    if not suggested:
        return [(0, 0)] * len(candidates)
    fields, has = [each.fields for each in candidates], suggested.__contains__
    texts = [[*filter(has, (each.body + each.code).split())] for each in fields]
    headings = [[*filter(has, each.heading.split())] for each in fields]
    counts = Counter(chain.from_iterable(map(set, map(list.__add__, texts, headings))))
    weights = {
        term: suggested[term] * sqrt(log((len(fields) + PRIOR) / (count + 1)) / USUAL_RARITY)
        for term, count in counts.items()
    }
    # Each further mention adds less, and a term says more of a short heading than of a long one.
    return [
        (
            sum(weights[term] / (text.count(term) + 1) for term in text),
            sum(map(weights.__getitem__, dict.fromkeys(heading)))
            / sqrt(max(each.heading.count(" ") - 1, 1)),
        )
        for each, text, heading in zip(fields, texts, headings, strict=True)
    ]
