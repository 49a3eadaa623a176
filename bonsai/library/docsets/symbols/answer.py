"""The parts of a symbol's description, and their order in the answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.graph import CALL, CALLABLES, VALUES, Found, Graph
from bonsai.library.docsets.symbols.table import IMPORTS, key, split_name
from bonsai.markdown.fences import fenced
from bonsai.markdown.units import first_sentence

_LEADING_SIGNATURES = 1500
"""Characters of overloads that may come before the documentation. The rest follow it."""
_LONG_DOCUMENTATION = 2500
"""After this many characters, the members would be out of sight, so they come earlier."""
_MOST_DESCRIBED = 20
"""With more members than this, only their names are listed."""
_KIND_NOTES = {
    "built-in": "It is built into the language.",
    "internal": "The package marks it as internal.",
}


class SymbolDescription(NamedTuple):
    blocks: list[str]
    signatures: list[str]
    members: list[str]


def describe(graph: Graph, found: Found) -> SymbolDescription:
    symbol = found.symbol
    signatures, documentation = graph.text(found)
    if symbol.kind in IMPORTS and symbol.bases:
        documentation = (
            f"It is `{symbol.bases[0]}`, whose package is not here at a matching version."
        )
    documentation = documentation or _KIND_NOTES.get(symbol.kind, "")
    for origin in _called(graph, found):
        called_signatures, called_documentation = graph.text(origin)
        signatures += called_signatures
        documentation = documentation or called_documentation
    for origin in () if documentation else _overridden(graph, found):
        if inherited := graph.text(origin)[1]:
            documentation = f"From `{origin.symbol.name}`:\n\n{inherited}"
            break
    leading = sum(
        len("".join(signatures[: n + 1])) <= _LEADING_SIGNATURES for n in range(len(signatures))
    )
    leading = max(leading, 2 if symbol.kind == "class" else 1)
    first, later = (
        _fenced(part, symbol.language) for part in (signatures[:leading], signatures[leading:])
    )
    groups = _members(graph, found)
    members = list(_member_blocks(graph, found, groups))
    summary, rest = documentation, ""
    if (
        members
        and len(documentation) > _LONG_DOCUMENTATION
        and "```" not in documentation.partition("\n\n")[0]
    ):
        summary, _, rest = documentation.partition("\n\n")
    overloads = later and f"**More overloads**\n\n{later}"
    blocks = [first, summary, *members, rest and f"**Details**\n\n{rest}", overloads]
    names = [last for group in groups.values() for last in group]
    return SymbolDescription(list(filter(None, blocks)), signatures, names)


def _fenced(signatures: list[str], language: str) -> str:
    code = "\n".join(signatures)
    return code and fenced(code, language)


def _called(graph: Graph, found: Found) -> Iterator[Found]:
    """The function, or the type with call signatures, that a variable holds."""
    index, symbol = found
    for name in symbol.bases if symbol.kind in VALUES else ():
        for base in graph.local(index, name):
            calls = [Found(index, s) for s in table.member(index.db, key(base.symbol.name), CALL)]
            if calls or base.symbol.kind in CALLABLES:
                yield calls[0] if calls and calls[0].symbol.end else base


def _overridden(graph: Graph, found: Found) -> Iterator[Found]:
    index, symbol = found
    *owner, last = split_name(symbol.name)
    for parent in graph.local(index, ".".join(owner)) if symbol.is_member else ():
        for base in graph.lineage(parent, foreign=False):
            yield from (
                Found(index, s) for s in table.member(index.db, key(base.symbol.name), last)
            )


def _members(graph: Graph, found: Found) -> dict[str, dict[str, Found]]:
    """The members by the symbol that declares them. A function does not list its result's."""
    is_callable = found.symbol.kind in CALLABLES
    groups: dict[str, dict[str, Found]] = {}
    seen = set()
    for index, owner in [found] if is_callable else graph.lineage(found, foreign=False):
        if owner.kind == "built-in" or (owner.kind in CALLABLES and owner is not found.symbol):
            continue
        for last, member in table.members(index.db, key(owner.name)):
            if last not in seen and table.is_offered(last, member):
                seen.add(last)
                groups.setdefault(owner.name, {})[last] = Found(index, member)
    return groups


def _member_blocks(
    graph: Graph, found: Found, groups: dict[str, dict[str, Found]]
) -> Iterator[str]:
    described = 0
    for owner, members in groups.items():
        label = "**Members**" if owner == found.symbol.name else f"**Members from `{owner}`**"
        described += len(members)
        if described <= _MOST_DESCRIBED and found.symbol.kind != "module":
            lines = [_member_line(graph, *each) for each in members.items() if each[1].symbol.end]
            bare = ", ".join(last for last, each in members.items() if not each.symbol.end)
            yield "\n".join([label, "", *lines, *[f"- `{bare}`"] * bool(bare)])
        else:
            called = (
                last + "()" * (each.symbol.kind in CALLABLES) for last, each in members.items()
            )
            yield f"{label}: `{', '.join(called)}`"
    if found.symbol.kind not in (*CALLABLES, *VALUES, *IMPORTS):
        bases = [name for each in graph.lineage(found, foreign=False) for name in each.symbol.bases]
        if outside := [
            name for name in dict.fromkeys(bases) if not graph.local(found.source, name)
        ]:
            yield f"It also has the members of `{'`, `'.join(outside[:5])}`."


def _member_line(graph: Graph, name: str, member: Found) -> str:
    signatures, documentation = graph.text(member)
    lines = (signatures or [name])[0].split("\n")
    signature = " ".join(" ".join(line for line in lines if line[:1] not in "@#/").split())
    if len(signature) > 160 or "`" in signature or name not in signature:
        signature = name + "(…)" * (member.symbol.kind in CALLABLES)
    sentence = first_sentence(re.split(r"\n(?:\n|\*\*|```)", documentation, maxsplit=1)[0])
    return f"- `{signature}`" + f": {sentence}" * (0 < len(sentence) <= 240)
