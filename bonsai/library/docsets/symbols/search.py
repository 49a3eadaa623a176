"""Find the symbols that a name means, written as it is in code: `pd.DataFrame`, `reply.send`."""

from collections.abc import Iterator, Sequence

from bonsai.library.docsets import names
from bonsai.library.docsets.records import Docset, DocsetIndex
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.graph import Found, Graph, LocalGraph, Miss, Resolution
from bonsai.library.docsets.symbols.table import split_name
from bonsai.library.docsets.symbols.unqualified import SHORT_VARIABLE, any_variable, unqualified

STANDARD = "stdlib"
"""The alias of a language's standard library."""


def search(graph: Graph, name: str, chosen: Sequence[Docset]) -> Resolution | Miss:
    """`chosen` are the docsets that the user named, if any."""
    available, parts = graph.available, split_name(name)
    miss, without_symbols, is_final = None, None, False
    for docsets, rest in _libraries(graph, name, chosen):
        is_direct = bool(chosen) or names.key(docsets[0].name) in available.keys
        if not is_direct and not rest and (hit := _top_level(graph, parts)):
            return hit
        available.explain(() if chosen else docsets)
        result = _qualified(graph, graph.open(docsets, required=is_direct), parts, rest)
        if isinstance(result, Resolution):
            return result
        if is_direct and result.searched and all(table.is_empty(i.db) for i in result.searched):
            without_symbols = without_symbols or result
        if result.owners and rest:
            miss = miss._replace(searched=[*miss.searched, *result.searched]) if miss else result
            # `router.get` may be a variable, although an indirect package is called router.
            is_final |= not parts[0][0].isupper() and (is_direct or STANDARD in docsets[0].aliases)
    if miss and is_final:
        return miss
    result = _anywhere(graph, parts, chosen)
    return (miss or without_symbols or result) if isinstance(result, Miss) else result


def search_in(indexes: list[DocsetIndex], name: str) -> list[Found]:
    """The likeliest meaning of a name in these docsets alone, or nothing."""
    graph, parts = LocalGraph(indexes), split_name(name)
    results = (
        _qualified(graph, [index], parts, split_name(name[len(prefix) :]))
        for index in indexes
        for prefix in table.prefixes(name)
        if _is_called(index.docset, prefix)
    )
    result = next(results, None) or unqualified(graph, indexes, parts, guess=True)
    matches = result.matches[0] if isinstance(result, Resolution) else []
    return [each for found in matches for each in graph.definition(found)]


def _is_called(docset: Docset, name: str) -> bool:
    return names.key(name) in map(names.key, (docset.name, *docset.aliases))


def _anywhere(graph: Graph, parts: list[str], chosen: Sequence[Docset]) -> Resolution | Miss:
    """Look for a name that does not start with its library.

    The search widens in steps, since each may have to build libraries.
    """
    docsets = list(chosen) or graph.available.default()
    built = list(chosen) or [each for each in docsets if graph.available.registry.build(each)]
    indexes = graph.open(built, required=bool(chosen))
    result = unqualified(graph, indexes, parts, guess=built == docsets)
    if isinstance(result, Miss) and built != docsets:
        result = unqualified(graph, graph.open(docsets), parts, guess=True)
    if isinstance(result, Miss) and not chosen and (standard := graph.available.named(STANDARD)):
        found = unqualified(graph, graph.open(standard), parts, guess=False)
        result = found if isinstance(found, Resolution) and not found.variable else result
    may_be_anything = chosen or len(parts[0]) <= SHORT_VARIABLE
    if isinstance(result, Miss) and not result.owners and may_be_anything:
        return any_variable(graph, result.searched, parts, minimum=0) or result
    return result


def _top_level(graph: Graph, parts: list[str]) -> Resolution | None:
    """The top-level symbol of a direct dependency that a lone word names, if any.

    A lone word means a name in a direct dependency sooner than an indirect package.
    """
    available = graph.available
    built = [each for each in available.default() if available.registry.build(each)]
    result = unqualified(graph, graph.open(built), parts, guess=False)
    return (
        result
        if isinstance(result, Resolution) and not result.matches[0][0].symbol.is_member
        else None
    )


def _libraries(
    graph: Graph, name: str, chosen: Sequence[Docset]
) -> Iterator[tuple[list[Docset], list[str]]]:
    """The docsets of each library that the name may start with, and the parts that follow."""
    available, seen = graph.available, set()
    # `pydantic.core` is a name in pydantic sooner than the package pydantic-core.
    spelled = name.replace("_", "-").lower()
    for library, rest in sorted(
        () if chosen else graph.libraries(name),
        key=lambda each: each[0].partition("-")[0] + "." in spelled and "-" in each[0],
    ):
        seen.add(library)
        if docsets := available.current(library):
            yield docsets, rest
    # Libraries of two languages may share an alias, as with `os`.
    others = chosen or [*available.default(), *available.named(STANDARD)]
    for prefix in table.prefixes(name):
        for docset in others:
            library = names.key(docset.name)
            if library not in seen and _is_called(docset, prefix):
                seen.add(library)
                yield (
                    [d for d in others if names.key(d.name) == library],
                    split_name(name[len(prefix) :]),
                )


def _qualified(
    graph: LocalGraph, indexes: list[DocsetIndex], parts: list[str], rest: list[str]
) -> Resolution | Miss:
    """The name must be right from its library on: a class is not found in the wrong module."""
    miss, fewest = Miss(indexes, [], (rest or parts)[0], []), len(rest) + 1
    for index in indexes:
        for written in _spellings(index, parts, rest):
            found, size = graph.exact(index, written)
            if size == len(written):
                return Resolution([found])
            if found and len(written) - size < fewest:
                fewest = len(written) - size
                miss = Miss(indexes, found, written[size], graph.doubts)
    return miss


def _spellings(index: DocsetIndex, parts: list[str], rest: list[str]) -> list[list[str]]:
    """The full names that could be meant by one that starts with a library's name or alias."""
    prefix = parts[: len(parts) - len(rest)]
    roots = [[part.lower() for part in prefix]]
    if not table.has_members(index.db, ".".join(roots[0])):
        # `pd` only stands for pandas.
        roots = [split_name(each) for each in (index.docset.name, *index.docset.aliases)]
    in_root = [[*root, *rest] for root in roots]
    # `Celery.task` and `datetime.now` start with a class that is named after its module.
    in_class = [[*root, prefix[-1], *rest] for root in roots]
    return [parts, *in_class, *in_root] if prefix[-1][0].isupper() else [parts, *in_root, *in_class]
