"""Part of stage four: each thing that a question names is shown, wherever it ranks."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, takewhile

from bonsai.library.retrieval.questions.question import Question, is_identifier
from bonsai.library.retrieval.stages.excerpts import Excerpt, by_unit, unique, whole
from bonsai.library.retrieval.stages.overloads import is_long_signature
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.subjects import names_page
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.markdown.records import split_signature

_MOST_NAMES, _MOST_OPTIONS = 4, 12
_VALUES = 10
"""The values that an option takes may be listed in this many passages after its entry."""
_LEAD = r"(?m)^\s*+(?:[-*+|] ++)?+((?:(?:`[^`\n]++`|\*\*?+[^*\n]++\*\*?+)(?:[,/ \n]|or )*+)++)"
"""The code or emphasis that starts an item, a table row or a signature line."""
_LIST_START = r":\n++(?= *+[-*+] )"
_NAME = r"(?<![\w$=<\[(-])(?:--?|\\)?[\w$][\w$-]*+"


def with_entries(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """Each of a few names gets its own entry, as both sides of a comparison must."""
    capitals = [word for word in question.text.split() if word[0].isupper()]
    names = list(dict.fromkeys([*question.names, *capitals]))[:_MOST_NAMES]
    if len(names) < 2 or not question.is_short:
        return shown
    best = shown[0].candidate
    own = [hit.candidate for hit in hits if hit.candidate.section == best.section]
    start = "".join(each.passage.piece.text for each in own if each.passage.opens)
    signature = best.passage.heading + start * (best.kind == "api")
    openings = [hit for hit in hits if hit.candidate.passage.opens and not hit.features.noise]
    entries = (
        next((hit for hit in openings if own_name(hit.candidate) == name), None)
        for name in names
        # Otherwise it is a parameter of the best entry.
        if name in question.compared or not re.search(rf"\b{re.escape(name)}\b", signature)
    )
    return unique([shown[0], *(whole(hit) for hit in entries if hit), *shown[1:]])


def with_definition(question: Question, shown: list[Excerpt], hits: Sequence[Hit]) -> list[Excerpt]:
    """A function may have only an item in a long list, which a chapter on its subject outranks."""
    if len(question.names) != 1 or not question.is_short:
        return shown
    (name,) = question.names
    is_mentioned = name in shown[0].candidate.passage.heading + shown[0].piece.text
    has_entry = any(own_name(part.candidate) == name for part in shown)
    if has_entry or (is_mentioned and any(name in _defined(part) for part in shown)):
        return shown
    found = _definition(name, [h for h in hits if h.features.defined and not h.features.noise])
    return unique([*shown[:is_mentioned], *found, *shown])


def options(question: Question, best: Hit, hits: Sequence[Hit]) -> list[Excerpt]:
    """The items and rows that explain the options or parameters which the question names."""
    symbol, signature = split_signature(best.candidate.passage.heading)
    title, parameters = (re.findall(r"[\w$-]+", each) for each in (symbol, signature))
    typed = (each.word for each in question.terms if each.weight == 1)
    words = (word.strip("`") for word in typed if question.is_short or is_identifier(word))
    names = (word.partition("=")[0].removesuffix("()") for word in words)
    wanted = [name for name in names if re.fullmatch(_NAME, name) and name not in title]
    own = [hit for hit in hits if hit.candidate.section == best.candidate.section]
    own.sort(key=lambda hit: hit.candidate.number)
    page = [hit for hit in hits if hit.candidate.page == best.candidate.page]
    below = [hit for hit in page if 0 < hit.candidate.number - best.candidate.number <= _VALUES]
    is_command = names_page(question, best.candidate)
    found = []
    for name in wanted[:_MOST_OPTIONS]:
        if parts := _definition(name, own):
            found += parts + _mention(name, own)
        elif is_identifier(name):
            others = _elsewhere(name, best, hits) + ([] if name in parameters else below)
            found += _definition(name, others) or _mention(name, own)
        elif name in parameters:
            found += _mention(name, own)
        elif (name.isupper() or is_command) and name.upper() not in best.candidate.title.upper():
            # A command's page lists its keywords and flags in a section of their own.
            found += _definition(name.upper(), page) or _definition(f"--{name}", page)
    return [*islice(_spelled_as_words(question, page), 1), *found]


def _spelled_as_words(question: Question, page: Sequence[Hit]) -> Iterator[Excerpt]:
    """The item for `--exclude-table-data` or `attach_file`, which was typed with spaces."""
    words = question.text.split() if question.is_short else []
    for size in (3, 2):
        for run in (words[start : start + size] for start in range(len(words) - size + 1)):
            if all(map(str.isalpha, run)):
                flag, name = "--" + "-".join(run), "_".join(run)
                yield from _definition(flag, page) or _definition(name, page)


def _elsewhere(name: str, best: Hit, hits: Sequence[Hit]) -> list[Hit]:
    """A flag may be listed on any page, and a parameter under the method that is overridden."""
    reference = [hit for hit in hits if not hit.features.noise]
    if name.startswith("-"):
        return reference
    symbol = own_name(best.candidate) if best.candidate.kind == "api" else None
    return [hit for hit in reference if own_name(hit.candidate) == symbol]


def with_options(question: Question, shown: list[Excerpt], found: list[Excerpt]) -> list[Excerpt]:
    """For a question with a name in it, they take the place of the options around them."""
    if not (found and question.names):
        return unique([shown[0], *found, *shown[1:]])
    section = shown[0].candidate.section
    lists = {part.candidate.id for part in found if _has_other_options(part)}

    def is_replaced(part: Excerpt) -> bool:
        one = part.candidate
        is_listing = not one.passage.opens and (one.id in lists or _is_item(part))
        return is_listing or is_long_signature(one)

    sections = {section, *(part.candidate.section for part in found)}
    rest = [p for p in shown if not (p.candidate.section in sections and is_replaced(p))]
    first = [part for part in rest[:1] if part.candidate.section == section]
    return unique([*first, *found, *rest])


def _has_other_options(part: Excerpt) -> bool:
    """Whether it is from a list of them. A paragraph may start with a name too."""
    names = set(_defined(part))
    others = (_defined(unit) for unit in by_unit(part.hit))
    return bool(names) and any(each and names.isdisjoint(each) for each in others)


def _definition(name: str, hits: Sequence[Hit]) -> list[Excerpt]:
    """The first items, rows or signature lines that start with the name, and what they hold."""
    for hit in hits:
        one = hit.candidate
        text = one.passage.piece.text
        if name not in text or name not in " ".join(re.findall(_LEAD, text)):
            continue  # Splitting a passage takes far longer than this test.
        units = by_unit(hit)
        for number, unit in enumerate(units):
            if name in _defined(unit):
                place = one.section, one.number + 1
                after = (h for h in hits if (h.candidate.section, h.candidate.number) == place)
                later = chain(units[number + 1 :], *map(by_unit, after))
                return [unit, *takewhile(partial(_goes_with, unit, name), later)]
    return []


def _mention(name: str, hits: Sequence[Hit]) -> list[Excerpt]:
    """The first paragraph that has the name as code. A list of options may say little of one."""
    marked = rf"[`*]{re.escape(name)}(?![\w-])"
    having = (hit for hit in hits if re.search(marked, hit.candidate.passage.piece.text))
    units = (unit for hit in having for unit in by_unit(hit) if not _is_item(unit))
    return [*islice((unit for unit in units if re.search(marked, unit.piece.text)), 1)]


def _defined(part: Excerpt) -> list[str]:
    """The first item of a list comes after the sentence that introduces it."""
    text = part.piece.text
    lead = re.match(_LEAD, text) or re.match(_LEAD, "".join(re.split(_LIST_START, text)[1:2]))
    return re.findall(_NAME, lead[1].partition("(")[0]) if lead else []


def _is_item(part: Excerpt) -> bool:
    return part.piece.text.lstrip().startswith(("- ", "* ", "| ")) and bool(_defined(part))


def _goes_with(item: Excerpt, name: str, later: Excerpt) -> bool:
    """Whether it is nested in the item, or is another form of the same option."""

    def indent(part: Excerpt) -> int:
        return len(part.piece.text) - len(part.piece.text.lstrip(" "))

    return indent(later) > indent(item) or name in _defined(later)
