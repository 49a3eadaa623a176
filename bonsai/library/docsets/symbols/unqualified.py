"""Find a name that does not start with its library: `Session.merge`, or `reply.send`."""

import re
from collections.abc import Iterable
from sqlite3 import Connection

from bonsai.library.docsets.records import DocsetIndex
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.graph import (
    CALLABLES,
    VALUES,
    Found,
    LocalGraph,
    Miss,
    Resolution,
)
from bonsai.library.docsets.symbols.table import IMPORTS, key, split_name

SHORT_VARIABLE = 3
"""A variable with a name this short, such as `db`, may be of any type."""


def unqualified(
    graph: LocalGraph, indexes: list[DocsetIndex], parts: list[str], *, guess: bool
) -> Resolution | Miss:
    first, *rest = parts
    named = [
        (Found(i, s), last)
        for i in indexes
        for _, last, s in table.ending_in(i.db, first)
        if s.kind != "import"
    ]
    exact = _grouped(found for found, last in named if last == first)
    # A lower-case word before a dot may also be a variable, named after its class.
    is_variable = bool(rest) and not first[0].isupper()
    types = _grouped(
        found for found, last in named if is_variable and last != first and _is_type(found)
    )
    outer = [group for group in exact if not rest or not group[0].symbol.is_member]
    members = [group for group in exact if group not in outer]
    result = _walk_each(graph, indexes, [*outer, *types, *members], parts)
    if isinstance(result, Resolution):
        return result
    if not is_variable:
        return result
    if hit := any_variable(graph, indexes, parts, minimum=2):
        return hit
    is_owner = any(group[0].symbol.kind not in CALLABLES for group in outer)
    types = types or _types_named_like(indexes, first)
    if types:
        typed = _walk_each(graph, indexes, types[:20], parts)
        if isinstance(typed, Resolution):
            return typed._replace(variable=first)
        doubts = [f"the type of `{first}` is a guess", *typed.doubts]
        return result if is_owner else typed._replace(doubts=doubts)
    guessed = any_variable(graph, indexes, parts, minimum=1) if guess else None
    return guessed or (result if is_owner else Miss(indexes, [], first, []))


def _types_named_like(indexes: list[DocsetIndex], variable: str) -> list[list[Found]]:
    """FastifyReply for `reply`, and DataFrame for `df`."""
    if not variable.isalpha() or len(variable) in (1, SHORT_VARIABLE):
        return []
    initials = "".join(f"{letter.upper()}[a-z]*" for letter in variable)
    pattern = initials if len(variable) < SHORT_VARIABLE else f"*{variable.capitalize()}"
    found = [Found(index, each) for index in indexes for each in table.matching(index.db, pattern)]
    if len(variable) < SHORT_VARIABLE:
        found = [e for e in found if len(re.findall("[A-Z]", e.symbol.name)) == len(variable)]
    return _grouped(filter(_is_type, found))


def _walk_each(
    graph: LocalGraph, indexes: list[DocsetIndex], groups: list[list[Found]], parts: list[str]
) -> Resolution | Miss:
    matches, miss, furthest = [], Miss(indexes, [], parts[0], []), -1
    for group in groups:
        found, taken = graph.walk(group, parts[1:])
        if taken == len(parts) - 1:
            matches += [found] * (found not in matches)
        elif taken > furthest:
            furthest, miss = taken, Miss(indexes, found, parts[taken + 1], graph.doubts)
    return Resolution(matches) if matches else miss


def any_variable(
    graph: LocalGraph, indexes: list[DocsetIndex], parts: list[str], minimum: int
) -> Resolution | None:
    """The members named by the second part, in types that the first could be a variable of."""
    if len(parts) < 2 or parts[0][0].isupper():
        return None
    rated = []
    for index in indexes:
        for owner, last, symbol in table.ending_in(index.db, parts[1]):
            found = Found(index, symbol)
            likeness = _likeness(parts[0], owner.rpartition(".")[2])
            if last == parts[1] and found.symbol.is_member and likeness >= minimum:
                members, taken = graph.walk([found], parts[2:])
                if taken == len(parts) - 2:
                    rated.append((-likeness, rank(found), members))
    rated.sort(key=lambda each: each[:2])
    return Resolution([members for *_, members in rated], parts[0]) if rated else None


def _likeness(variable: str, type_name: str) -> int:
    """2 for `reply` and FastifyReply, and 1 for an abbreviation such as `res`, `ctx` or `df`."""
    variable, words = (
        variable.lower().replace("_", ""),
        re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", type_name),
    )
    endings = ["".join(words[start:]).lower() for start in range(len(words))]
    if variable in endings:
        return 2
    for ending in endings:
        letters = iter(ending)
        is_short_for = len(variable) <= SHORT_VARIABLE and all(each in letters for each in variable)
        if variable and ending[0] == variable[0] and (is_short_for or ending.startswith(variable)):
            return 1
    return 0


def _is_type(found: Found) -> bool:
    return found.symbol.kind not in (*VALUES, *CALLABLES, "module", "built-in")


def rank(found: Found) -> tuple[object, ...]:
    """Exported before internal, top level before member, then the shorter and better documented."""
    symbol = found.symbol
    is_documented = symbol.end > symbol.documentation_start
    is_internal = "._" in symbol.name or symbol.kind in ("built-in", "module")
    library = found.source.docset.name
    # A library's own name counts as one part, and a module named otherwise as a little more.
    is_own = symbol.name.startswith(library)
    size = len(split_name(symbol.name.removeprefix(library))) - (0 if is_own else 0.5)
    return (
        found.symbol.is_member,
        is_internal,
        not symbol.end and symbol.kind not in IMPORTS,
        size,
        not is_documented,
    )


def _grouped(candidates: Iterable[Found]) -> list[list[Found]]:
    groups: dict[tuple[Connection, str], list[Found]] = {}
    for found in sorted(dict.fromkeys(candidates), key=rank):
        groups.setdefault((found.source.db, key(found.symbol.name)), []).append(found)
    return list(groups.values())
