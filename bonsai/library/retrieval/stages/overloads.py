"""Part of stage four: an entry shows its first signatures, since the rest mostly repeat them."""

import re
from collections.abc import Iterator, Sequence

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import Piece

_FEW = 300
"""Characters of signatures that are always worth showing, and the fewest that are worth cutting."""
_LONG = 800
"""Characters of one signature."""
_CLASS = r"(?m)^(?:\w++ )?class "
_END = "\n```\n"


def is_long_signature(candidate: Candidate) -> bool:
    """Whether it is nothing else. That is not worth showing beside a part that was asked for."""
    is_bare = candidate.kind == "api" and not candidate.fields.body.strip()
    return is_bare and len(candidate.passage.piece.text.lstrip().partition("\n\n")[0]) > _LONG


def without_overloads(shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    return [each for part in shown for each in _shortened(part, hits)] or shown


def _shortened(part: Excerpt, hits: Sequence[Hit]) -> Iterator[Excerpt]:
    code, end, rest = part.piece.text.partition(_END)
    cut = _end_of_first_signatures(code)
    opens = part.opens_section and code.lstrip().startswith("```")
    if part.candidate.kind == "api" and opens and 0 < cut < len(code) - _FEW:
        yield part._replace(piece=Piece(code[: cut + 1], closer="```"))
    elif not (part.candidate.kind == "api" and _continues_signatures(part, hits)):
        yield part
        return
    if rest.strip():
        yield part._replace(piece=Piece(rest, closer=part.piece.closer), start=len(code + end))


def _end_of_first_signatures(code: str) -> int:
    """A class says little without its constructor, unless that is too long to read."""
    ends = [found.start() for found in re.finditer(r"(?<=.)\n\n|\Z", code)]
    has_constructor = len(ends) > 1 and ends[1] <= _LONG and re.search(_CLASS, code[: ends[0]])
    return max(ends[bool(has_constructor)], code.rfind("\n\n", 1, _FEW))


def _continues_signatures(part: Excerpt, hits: Sequence[Hit]) -> bool:
    """Whether it starts inside the block that opens its entry."""
    if part.start or not part.piece.opener.startswith("```"):
        return False
    own = (hit.candidate for hit in hits if hit.candidate.section == part.candidate.section)
    above = [each for each in own if each.number < part.candidate.number]
    is_open = all(_END not in each.passage.piece.text for each in above)
    return is_open and any(
        e.passage.opens and e.number + len(above) == part.candidate.number for e in above
    )
