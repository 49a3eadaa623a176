"""Stage five: the kept passages as one text, within the budget and with the way to the rest."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from bonsai.library.reading import budget
from bonsai.library.reading.budget import Continuation
from bonsai.library.reading.selection import Reading
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.cutoff import Kept
from bonsai.library.retrieval.stages.excerpts import Excerpt, hits_of
from bonsai.library.retrieval.stages.further import further_entries, further_sections
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.render import Style, pointers, render
from bonsai.markdown.records import Piece, join
from bonsai.markdown.units import is_clean_break
from bonsai.text import plurals
from bonsai.text.terms import terms
from bonsai.text.tokens import length

_LEAST_PART, _LEAST_FIRST_PART = 100, 20
_LOOK_AHEAD = 8
"""How many passages after one that does not fit are tried in the room that it leaves."""
_SHARE_FOR_ENTRIES, _LEAST_FOR_PASSAGES = 0.4, 1450
"""The most that an answer spends on listing further entries, and the characters that it keeps."""
_SEE_ALSO = "\n\nSee also:"


class PackOptions(NamedTuple):
    question: Question
    budget: int
    offset: int
    continuation: Continuation
    style: Style
    nothing: str
    """What to say if no passage is kept."""
    remarks: Sequence[str] = ()
    """Lines to put first, most important first. Those that leave too little room are dropped."""
    links: Sequence[str] = ()
    """Lines that lead elsewhere, to put last."""


class Answer(NamedTuple):
    reading: Reading
    shown: list[Hit]


def pack(kept: Kept, options: PackOptions) -> Answer:
    room = budget.room(options.budget)
    if options.offset and options.offset >= len(kept.parts):
        return Answer(Reading("No more passages."), [])
    remarks = () if options.offset else [f"[{remark}]" for remark in options.remarks]
    spare = room // 3 if kept.parts else room - length(options.nothing) - 2
    preface = _extended("", remarks, spare).lstrip()
    preface += "\n\n" * bool(preface)
    if not kept.parts:
        text = budget.clip(preface + options.nothing, room)
        return Answer(Reading(_extended(text, options.links, room, _SEE_ALSO)), [])
    reading, parts = _passages(kept.parts, options, room - length(preface))
    text = preface + reading.content
    if reading.omitted is None:
        spare = min(_for_entries(length(text)), room - length(text))
        entries = "" if options.question.is_name else further_entries(parts, kept.further, spare)
        lines = [*options.links, *pointers(parts, [] if entries else kept.further, options.style)]
        text = _extended(text + entries, lines, room, _SEE_ALSO)
    hits = hits_of(parts)
    anchors = tuple(filter(None, dict.fromkeys(hit.candidate.passage.anchor for hit in hits)))
    return Answer(reading._replace(content=text, anchors=anchors), hits)


def _extended(text: str, lines: Sequence[str], room: int, heading: str = "") -> str:
    """`text`, and then under `heading` each of the lines that still fits."""
    for line in lines:
        if length(longer := f"{text}{heading}\n{line}") <= room:
            text, heading = longer, ""
    return text


def _passages(
    kept: list[Excerpt], options: PackOptions, room: int
) -> tuple[Reading, list[Excerpt]]:
    """As many as fit, in order. The first that does not is shown in part, or smaller ones are."""
    waiting, style, continuation = kept[options.offset :], options.style, options.continuation
    parts = _fill(waiting, style, room)
    if len(parts) == len(waiting):
        return Reading(render(parts, style)), parts
    widest = continuation.footer(_more(len(waiting)), len(kept), room)
    space = room - length(widest) - 2
    left_out = hits_of(waiting[len(parts) :])
    for_text = space - length(further_entries(parts, left_out, _for_entries(room)))
    if not _fill(waiting[:1], style, for_text):
        for_text = space  # The list must not be what cuts the first passage.
    parts = _fill(waiting, style, for_text)
    # What is shown in part or out of turn comes again, unless it will never fit.
    count = len(parts)
    offset = options.offset + max(count, 1)
    parts += _partial(waiting[count], options, parts, for_text)
    if not parts:
        return Reading("[… Raise --budget for more]", None, _more(len(waiting))), []
    for extra in waiting[count + 1 :][:_LOOK_AHEAD]:
        if length(render([*parts, extra], style)) <= for_text:
            parts.append(extra)
    text = render(parts, style)
    if offset == len(kept):
        return Reading(text, None, "the rest of the passage"), parts
    later, spare = hits_of(kept[offset:]), space - length(text)
    text += further_entries(parts, later, spare) or further_sections(parts, later, spare)
    omitted = _more(len(kept) - offset)
    footer = continuation.footer(omitted, offset, room, within=widest)
    return continuation.reading(f"{text}\n\n{footer}", omitted, offset), parts


def _for_entries(size: int) -> int:
    return min(int(size * _SHARE_FOR_ENTRIES), size - _LEAST_FOR_PASSAGES)


def _more(count: int) -> str:
    return plurals.count(count, "more passage")


def _fill(parts: list[Excerpt], style: Style, room: int) -> list[Excerpt]:
    groups: dict[object, list[Excerpt]] = {}
    sizes: dict[object, int] = {}
    for count, part in enumerate(parts):
        group = groups.setdefault(part.candidate.section, [])
        group.append(part)
        sizes[part.candidate.section] = length(render(group, style)) + 2
        if sum(sizes.values()) - 2 > room:
            return parts[:count]
    return parts


def _partial(long: Excerpt, options: PackOptions, parts: list[Excerpt], room: int) -> list[Excerpt]:
    """The longest stretch around an excerpt's best piece that fits, ending whole if it can."""

    def spare(part: Excerpt) -> int:
        return room - length(render([*parts, part], options.style))

    text, opener, closer = long.piece
    space = spare(long._replace(piece=Piece("", opener, closer), is_adrift=True))
    if space < (_LEAST_PART if parts else _LEAST_FIRST_PART):
        return []
    from bonsai.markdown.split import pieces  # Most answers need no parser.

    found = list(pieces(opener + text, space * 2 // 3, space, len(opener)))
    found[-1] = found[-1]._replace(closer=closer)
    starts = [*accumulate((len(piece.text) for piece in found), initial=long.start)]
    wanted = set(options.question.all_terms)
    best = max(range(len(found)), key=lambda n: len(wanted & set(terms(found[n].text).split())))
    onward = [(best, end + 1) for end in range(best, len(found))]
    least = long._replace(piece=found[best], start=starts[best], is_adrift=True)
    is_whole = _is_clean_cut(found, best) and _is_clean_cut(found, best + 1)
    fitting = [least] if spare(least) >= 0 and (is_whole or not parts) else []
    end = best + 1
    for start, stop in [*onward, *((start, None) for start in reversed(range(best)))]:
        stop = stop or end
        part = long._replace(piece=join(found[start:stop]), start=starts[start])
        if (
            spare(part) >= 0
            and _is_clean_cut(found, stop)
            and (_is_clean_cut(found, start) or not parts)
        ):
            fitting, end = [part], stop
    return fitting


def _is_clean_cut(found: list[Piece], place: int) -> bool:
    return place in (0, len(found)) or is_clean_break(found[place - 1], found[place])
