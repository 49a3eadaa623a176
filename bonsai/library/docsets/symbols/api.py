"""Look up one symbol, in the version of its library that the project has."""

import json
import re
from collections.abc import Sequence
from contextlib import ExitStack

from bonsai.errors import BonsaiError, ask
from bonsai.library.cache import Cache
from bonsai.library.citation import warn_if_suspicious
from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import Docset
from bonsai.library.docsets.symbols import manual
from bonsai.library.docsets.symbols.answer import describe
from bonsai.library.docsets.symbols.graph import Found, Graph, Resolution
from bonsai.library.docsets.symbols.records import ApiAnswer
from bonsai.library.docsets.symbols.search import search
from bonsai.library.docsets.symbols.table import bare_name, key, split_name
from bonsai.library.reading.budget import Continuation, room
from bonsai.library.reading.selection import QUERY_BUDGET, Reading
from bonsai.steps import Step
from bonsai.text.sanitize import one_line
from bonsai.text.tokens import length

MAX_NAME_LENGTH = 300
_MOST_ALTERNATIVES = 6


def look_up(
    cache: Cache, name: str, libs: Sequence[str] = (), budget: int | None = None, offset: int = 0
) -> ApiAnswer:
    """Raises SYMBOL_NOT_FOUND, with the version and the nearest names."""
    name = _plain(name)
    available = Available(cache)
    chosen = [docset for label in libs for docset in available.find(label)]
    with ExitStack() as stack:
        graph = Graph(available, stack, chosen)
        try:
            result = search(graph, name, chosen)
            if not isinstance(result, Resolution):
                from bonsai.library.docsets.symbols.missing import not_found

                raise not_found(graph, name, tuple(libs), result)
            answer = _answer(graph, name, result, chosen)
        finally:
            for sentence in available.remarks:
                cache.reporter.warn(sentence)
    text, tokens = answer.reading.content, budget or QUERY_BUDGET
    if offset or length(text) > room(tokens):
        from bonsai.library.reading.paging import page  # It loads the Markdown parser.

        step = Step("api", name, lib=tuple(libs), budget=budget)
        return answer._replace(
            reading=page(text, tokens, offset, Continuation(step, cache.reporter))
        )
    return answer


def _plain(written: str) -> str:
    name = one_line(written, MAX_NAME_LENGTH + 1).strip("`'\" ")
    is_too_long = len(name) > MAX_NAME_LENGTH
    name = bare_name(name)
    if is_too_long or not split_name(name) or not re.fullmatch(r"[\w$@:][\w$@.:/#~-]*", name):
        raise BonsaiError(
            "INVALID_FLAG_VALUE",
            f"{one_line(written, 80)!r} is not the name of a symbol, such as httpx.Client.get.",
            Step("query", one_line(written, 200)) if " " in name else ask("Give one name."),
        )
    return name


def _answer(graph: Graph, typed: str, hit: Resolution, chosen: list[Docset]) -> ApiAnswer:
    cache = graph.available.cache
    meant = list(
        dict.fromkeys(each for found in hit.matches[0] for each in graph.definition(found))
    )
    # A function hides the module of the same name, as `tenacity.retry` does.
    meant.sort(key=lambda each: (each.symbol.kind == "module", not each.symbol.end))
    best = meant[0]
    shown = [
        best,
        *(each for each in meant[1:4] if each.symbol.end and each.symbol.kind != "module"),
    ]
    descriptions = [describe(graph, each) for each in shown]
    section = _manual(graph, best, chosen)
    others = (group[0].symbol.name for group in hit.matches[1:])
    alternatives = [each for each in dict.fromkeys(others) if each != best.symbol.name]
    alternatives = alternatives[:_MOST_ALTERNATIVES]
    notes = []
    if hit.variable:
        notes.append(f"`{hit.variable}` was taken for a variable, and its type is a guess.")
    elif not key(best.symbol.name).endswith(key(typed).partition(".")[2] or typed):
        notes.append(f"`{typed}` leads here.")
    if "._internal" in best.symbol.name:
        notes.append("`_internal` holds the types that the package uses but does not export.")
    if alternatives:
        notes.append(f"It could also mean `{'`, `'.join(alternatives)}`.")
    if section and section.citation != best.citation:
        notes.append(f"Manual: {section.citation}")
    blocks = []
    for found, description in zip(shown, descriptions, strict=True):
        _warn_if_suspicious(cache, found)
        lines = [_heading(found), *notes] if found is best else [_heading(found)]
        blocks += ["\n".join(lines), *description.blocks]
    if section:
        blocks += ["## From the manual", section.text]
    docset, symbol = best.source.docset, best.symbol
    return ApiAnswer(
        Reading("\n\n".join(blocks)),
        symbol.name,
        symbol.kind,
        docset.name,
        docset.version,
        best.citation,
        symbol.path,
        symbol.line or None,
        tuple(descriptions[0].signatures),
        tuple(descriptions[0].members),
        section.citation if section else None,
        tuple(alternatives),
    )


def _heading(found: Found) -> str:
    docset, symbol = found.source.docset, found.symbol
    place = (
        f"{found.citation}, line {symbol.line}"
        if symbol.line
        else f"{docset.label}: {found.citation}"
    )
    return f"## `{symbol.name}` ({symbol.kind})" + f"\n{one_line(place)}" * bool(symbol.path)


def _manual(graph: Graph, found: Found, chosen: list[Docset]) -> manual.ManualSection | None:
    available, docset = graph.available, found.source.docset
    if docset.kind == "site":
        return manual.of_site(available.cache, found)
    library = names.key(docset.name)
    docsets = [each for each in chosen if names.key(each.name) == library]
    return manual.find(available.cache, graph.open(docsets or available.current(library)), found)


def _warn_if_suspicious(cache: Cache, found: Found) -> None:
    query = "SELECT notes FROM pages WHERE path = ?"
    for (notes,) in found.source.db.execute(query, [found.symbol.path]):
        warn_if_suspicious(cache, found.citation, json.loads(notes))
