"""Ranked passages as one text: grouped by section, cited, marked where cut, and within budget."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bonsai.library import budget
from bonsai.library.retrieval.question import Want, all_terms
from bonsai.library.retrieval.ranking import Hit
from bonsai.library.selection import Reading
from bonsai.markdown.excerpt import CUT, Piece, join
from bonsai.markdown.terms import terms
from bonsai.markdown.tokens import length
from bonsai.store.passages import ENTRY_SHIFT

Cite = Callable[[Hit], str]
"""Gives the line that says where a passage is from."""

_LONGEST_PATH = 100
_SMALLEST_EXCERPT = 150


class Answer(NamedTuple):
    reading: Reading
    shown: list[Hit]


class _Shown(NamedTuple):
    hit: Hit
    piece: Piece
    from_start: bool = True
    to_end: bool = True


def answer(
    hits: Sequence[Hit], asked: list[Want], cite: Cite, tokens: int, offset: int, again: list[str]
) -> Answer:
    """As many of `hits[offset:]` as fit. The first that does not is shown in part."""
    room = budget.room(tokens)
    waiting = hits[offset:]
    if not waiting:
        nothing = "No more passages match." if hits else "No relevant passage is cached."
        return Answer(Reading(nothing), [])
    shown = _fill(waiting, cite, room)
    if len(shown) == len(waiting):
        return _answer(shown, _render(shown, cite), None, None)
    widest = budget.footer(_more(len(waiting)), again, len(hits), room)
    shown = _fill(waiting, cite, space := room - length(widest) - 2)
    # A passage that is shown in part comes again in full, unless it will never fit.
    offset += max(len(shown), 1)
    shown += _partial(waiting[len(shown)], asked, shown, cite, space)
    if not shown:
        return _answer([], "[… Raise --budget to see a passage]", _more(len(waiting)), None)
    text = _render(shown, cite)
    if offset == len(hits):
        return _answer(shown, text, "the rest of the passage", None)
    omitted = _more(len(hits) - offset)
    text += "\n\n" + min(budget.footer(omitted, again, offset, room), widest, key=length)
    return _answer(shown, text, omitted, budget.continuation(again, offset))


def _answer(shown: list[_Shown], text: str, omitted: str | None, command: str | None) -> Answer:
    hits = [each.hit for each in shown]
    anchors = dict.fromkeys(hit.candidate.passage.anchor for hit in hits)
    return Answer(Reading(text, command, omitted, tuple(filter(None, anchors))), hits)


def _more(count: int) -> str:
    return budget.counted(count, "more passage")


def _fill(hits: Sequence[Hit], cite: Cite, room: int) -> list[_Shown]:
    shown: list[_Shown] = []
    by_section: dict[tuple[int, str], list[_Shown]] = {}
    used = -2
    for hit in hits:
        group = by_section.setdefault(_section(hit), [])
        used -= length(_render(group, cite)) if group else -2
        group.append(_Shown(hit, hit.candidate.passage.piece))
        used += length(_render(group, cite))
        if used > room:
            break
        shown.append(group[-1])
    return shown


def _partial(
    hit: Hit, asked: list[Want], shown: list[_Shown], cite: Cite, room: int
) -> list[_Shown]:
    """The part of a passage around its best piece, as much as still fits."""
    from bonsai.markdown.pieces import pieces

    def spare(part: _Shown) -> int:
        return room - length(_render([*shown, part], cite))

    whole = hit.candidate.passage.piece
    space = spare(_Shown(hit, Piece("", whole.opener, whole.closer), False, False))
    if space < (_SMALLEST_EXCERPT if shown else 20):
        return []
    found = list(pieces(whole.opener + whole.text, space * 3 // 4, space, len(whole.opener)))
    found[-1] = found[-1]._replace(closer=whole.closer)
    wanted = set(all_terms(asked))
    start = max(range(len(found)), key=lambda n: len(wanted & set(terms(found[n].text).split())))
    fitting: list[_Shown] = []
    forward = [(start, end + 1) for end in range(start, len(found))]
    for first, end in [*forward, *((first, len(found)) for first in reversed(range(start)))]:
        part = _Shown(hit, join(found[first:end]), first == 0, end == len(found))
        if spare(part) < 0:
            break
        fitting = [part]
    return fitting


def _section(hit: Hit) -> tuple[int, str]:
    return hit.candidate.id >> ENTRY_SHIFT, hit.candidate.passage.anchor


def _render(shown: list[_Shown], cite: Cite) -> str:
    """Sections in the order of their best passages, and passages in the order of the page."""
    groups: dict[tuple[int, str], list[_Shown]] = {}
    for each in shown:
        groups.setdefault(_section(each.hit), []).append(each)
    return "\n\n".join(
        "\n".join([*_heading(group[0].hit), cite(group[0].hit), "\n\n".join(_body(group))])
        for group in groups.values()
    )


def _heading(hit: Hit) -> list[str]:
    path = hit.candidate.passage.path
    if len(path) > 2 and sum(map(len, path)) > _LONGEST_PATH:
        path = (path[0], "…", path[-1])
    return ["## " + " > ".join(path)] if path else []


def _body(group: list[_Shown]) -> Iterator[str]:
    group = sorted(group, key=lambda each: each.hit.candidate.id)
    runs = [[group[0]]]
    for each in group[1:]:
        last = runs[-1][-1]
        if last.to_end and each.from_start and each.hit.candidate.id == last.hit.candidate.id + 1:
            runs[-1].append(each)
        else:
            runs.append([each])
    for run in runs:
        if not (run[0].from_start and run[0].hit.candidate.passage.opens):
            yield CUT
        yield join([each.piece for each in run]).framed
    if not (group[-1].to_end and group[-1].hit.candidate.passage.closes):
        yield CUT
