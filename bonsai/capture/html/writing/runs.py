"""Tidies a line's runs until Markdown can say each of them."""

import re
from itertools import groupby
from operator import attrgetter

from bonsai.capture.html.blocks import BREAK, Run
from bonsai.capture.html.writing.escapes import can_open

_SPACE = Run("text", " ")
_MARK = attrgetter("mark")
_STYLE = attrgetter("kind", "mark", "href")


def tidied(runs: list[Run]) -> list[Run]:
    runs = _merged(_spaced(runs))
    if any(map(_MARK, runs)):
        runs = _merged(_with_sayable_marks(_with_one_mark_per_link(runs)))
    return runs


def _merged(runs: list[Run]) -> list[Run]:
    if len(runs) == 1:
        return runs
    merged: list[Run] = []
    for (kind, mark, href), group in groupby(runs, _STYLE):
        same = [*group]
        if len(same) > 1 and kind in ("text", "code"):
            merged.append(Run(kind, "".join([run[1] for run in same]), mark, href))
        else:
            merged += same
    return merged


def _spaced(runs: list[Run]) -> list[Run]:
    """Fold white space as a browser does, and keep it off the edges of links, marks and code."""
    spaced: list[Run] = []
    gap: Run | None = None
    for run in runs:
        kind, text, mark, href, source = run
        if kind == "break":
            gap = BREAK
            continue
        if not gap and text[:1].isspace():
            gap = _SPACE
        core = _with_strings_whole(text) if kind == "code" else " ".join(text.split())
        if core or source:
            if gap and spaced:
                spaced.append(
                    _space_between(spaced[-1], run) if gap is _SPACE and (mark or href) else gap
                )
            spaced.append(run if core == text else Run(kind, core, mark, href, source))
            gap = _SPACE if text[-1:].isspace() else None
    return spaced


def _with_strings_whole(code: str) -> str:
    """No-break spaces mostly lay code out, but those in a string are part of its value."""
    if "\xa0" not in code or not ("'" in code or '"' in code):
        return " ".join(code.split())
    return re.sub(r"[^\S\xa0]+", " ", code).replace("\xa0", " ").strip()


def _space_between(left: Run, right: Run) -> Run:
    mark = left.mark if left.mark == right.mark else ""
    href = left.href if left.href == right.href else ""
    return Run("text", " ", mark, href) if mark or href else _SPACE


def _with_one_mark_per_link(runs: list[Run]) -> list[Run]:
    result: list[Run] = []
    for href, group in groupby(runs, attrgetter("href")):
        same = list(group)
        is_mixed = href and len({run.mark for run in same}) > 1
        if is_mixed and any(run.mark == "del" for run in same):
            # That some of it is struck out matters more than where it leads.
            result += [run._replace(href="") for run in same]
        else:
            result += _unmarked(same) if is_mixed else same
    return result


def _with_sayable_marks(runs: list[Run]) -> list[Run]:
    """Drop emphasis that would leave stray asterisks, as it does beside CJK punctuation."""
    groups = [list(group) for _, group in groupby(runs, _MARK)]
    result: list[Run] = []
    for group, following in zip(groups, [*groups[1:], [_SPACE]], strict=True):
        before, mark = result[-1] if result else _SPACE, group[0].mark
        is_sayable = (
            not before.mark
            and can_open(_edge(before, -1), _edge(group[0], 0))
            and can_open(_edge(following[0], 0), _edge(group[-1], -1))
        )
        if mark == "del":
            opening, closing = ("~~", "~~") if is_sayable else ("<del>", "</del>")
            result += [Run("markdown", opening), *_unmarked(group), Run("markdown", closing)]
        elif mark and not (is_sayable and any(map(_is_words, group))):
            result += _unmarked(group)
        else:
            result += group
    return result


def _is_words(run: Run) -> bool:
    return run.kind == "text" and any(map(str.isalnum, run.text))


def _edge(run: Run, side: int) -> str:
    """The first or last character of the run as written. All markup ends in punctuation."""
    return run.text[side] if run.kind in ("text", "break") and not run.href else "."


def _unmarked(runs: list[Run]) -> list[Run]:
    return [run._replace(mark="") for run in runs]
