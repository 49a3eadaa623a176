"""Part of stage four: an entry shows its first signatures, since the rest mostly repeat them."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.markdown.records import Piece
from bonsai.text.terms import terms

_FEW = 300
"""Characters of signatures that are always worth showing, and the fewest that are worth cutting."""
_LONG = 800
"""Characters of one signature."""
_CONSTRUCTORS = ("__init__", "__new__", "constructor")
_END = "\n```\n"


def is_long_signature(candidate: Candidate) -> bool:
    """Whether it is nothing else. That is not worth showing beside a part that was asked for."""
    is_bare = candidate.kind == "api" and not candidate.fields.body.strip()
    return is_bare and len(candidate.passage.piece.text.lstrip().partition("\n\n")[0]) > _LONG


def without_overloads(
    question: Question, shown: list[Excerpt], hits: Sequence[Hit]
) -> list[Excerpt]:
    return [each for part in shown for each in _shortened(question, part, hits)] or shown


def _shortened(question: Question, part: Excerpt, hits: Sequence[Hit]) -> Iterator[Excerpt]:
    code, end, rest = part.piece.text.partition(_END)
    above = _code_above(part, hits)
    block = (above or "") + code
    if above is None or len(block) < 2 * _FEW:
        yield part
        return
    # The ranges are in the whole block, of which this part may have only the end.
    ranges = [
        (max(start - len(above), 0), stop - len(above))
        for start, stop in _worth_showing(question, part.candidate, block)
        if stop > len(above)
    ]
    if ranges == [(0, len(code))]:
        yield part
        return
    fence = block.lstrip().partition("\n")[0] + "\n"
    for start, stop in ranges:
        if text := code[start:stop].rstrip():
            opener = fence if start else part.piece.opener
            yield part._replace(piece=Piece(text, opener, "```"), start=start)
    if rest.strip():
        yield part._replace(piece=Piece(rest, closer=part.piece.closer), start=len(code + end))


def _code_above(part: Excerpt, hits: Sequence[Hit]) -> str | None:
    """If it starts in the code block that opens an API entry, what comes before it in that."""
    one = part.candidate
    if one.kind != "api" or part.start:
        return None
    if not (part.piece.opener or part.piece.text.lstrip()).startswith("```"):
        return None
    own = {h.candidate.number: h.candidate for h in hits if h.candidate.section == one.section}
    above = ""
    while not one.passage.opens:
        if one.number - 1 not in own:
            return None
        one = own[one.number - 1]
        above = one.passage.piece.text + above
    return None if _END in above or (above and above.lstrip()[:3] != "```") else above


def _worth_showing(question: Question, entry: Candidate, block: str) -> Iterator[tuple[int, int]]:
    """The ranges of the first signatures, and of those with a word that the question asks for."""
    signatures = re.split(r"(?<=.\n\n)", block)
    ends = [*accumulate(map(len, signatures))]
    asked = question.terms if question.is_short else ()
    lacking = {each.term for each in asked if each.weight == 1}
    names = "|".join(map(re.escape, [own_name(entry), *_CONSTRUCTORS]))
    are_kept = []
    for number, (text, end) in enumerate(zip(signatures, ends, strict=True)):
        # A module has no signature, and its text may start with an example.
        is_overload = number and re.search(rf"(?:{names}|\A)\??[(<\[]", text)
        is_constructor = number == 1 and end <= _LONG and "class " in signatures[0]
        found = lacking.intersection(terms(text).split()) if lacking else set()
        are_kept.append(bool(not is_overload or is_constructor or found or end <= _FEW))
        lacking -= found
    if sum(len(text) for text, kept in zip(signatures, are_kept, strict=True) if not kept) < _FEW:
        are_kept = [True] * len(signatures)
    starts = [0, *ends]
    for is_kept, run in groupby(range(len(signatures)), are_kept.__getitem__):
        if is_kept:
            numbers = list(run)
            yield starts[numbers[0]], ends[numbers[-1]]
