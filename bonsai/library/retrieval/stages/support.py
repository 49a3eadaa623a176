"""The end of stage three: what the best passages say about the others."""

import re
from collections.abc import Sequence
from math import inf

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit, best_first

_BESIDE_THE_BEST, _FOR_EACH_STEP = 2, 0.5
"""How far below the best passage another of its section may score."""
_REFERRING, _REFERRED = 5, 0.8
"""How many of the best passages are read for names, and what an entry gains by being named."""
_NAME_IN_CODE = r"`(?:[\w$]*+\.)*+([A-Za-z_]\w{3,}+)[`(]"


def with_references(hits: list[Hit]) -> list[Hit]:
    """A passage that is near the answer often names the entry that has it."""
    naming: dict[str, set[object]] = {}
    for hit in hits[:_REFERRING]:
        for name in re.findall(_NAME_IN_CODE, hit.candidate.passage.piece.text):
            naming.setdefault(name, set()).add(hit.candidate.section)

    def raised(hit: Hit) -> Hit:
        name = "".join(hit.candidate.passage.path[-1:]).partition("(")[0].rpartition(".")[2]
        is_named = name in naming and naming[name] != {hit.candidate.section}
        return hit._replace(score=hit.score + _REFERRED) if is_named else hit

    return best_first([*map(raised, hits)]) if naming else hits


def with_neighbours(hits: list[Hit], near: Sequence[Candidate]) -> list[Hit]:
    """What stands beside the best passage is likely too, though it may share no word."""
    best, *others = hits
    others += [best._replace(candidate=each, score=-inf, block_similarities=()) for each in near]
    raised = []
    for hit in others:
        distance = abs(hit.candidate.number - best.candidate.number)
        least = best.score - _BESIDE_THE_BEST - _FOR_EACH_STEP * distance
        is_raised = hit.candidate.section == best.candidate.section and hit.score < least
        raised.append(hit._replace(score=least) if is_raised else hit)
    return best_first([best, *raised])
