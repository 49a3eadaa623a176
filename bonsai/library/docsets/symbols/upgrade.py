"""The upgrade report: the symbols that differ between two versions, and the changelog between."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Literal, NamedTuple

from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import DocsetIndex
from bonsai.library.docsets.symbols import changelog, signatures, table, usage
from bonsai.library.docsets.symbols.graph import Found, Graph
from bonsai.library.docsets.symbols.table import key, split_name
from bonsai.markdown.deprecation import is_deprecated

_MOST_LISTED = 150
"""Of each kind of change, apart from those that the project uses."""


class _Change(NamedTuple):
    name: str
    kind: Literal["removed", "changed", "retyped", "added"]
    detail: str
    is_member: bool


def report(available: Available, old: list[DocsetIndex], new: list[DocsetIndex]) -> str:
    """Markdown, which is empty if the versions have neither symbols nor a changelog."""
    if not old or not new:
        return ""
    blocks: list[str] = []
    before, after = (
        next((i for i in side if not table.is_empty(i.db)), None) for side in (old, new)
    )
    if before and after:
        with ExitStack() as stack:
            changes = _changes(Graph(available, stack), before, after)
        roots = [last for last, _ in table.members(before.db, "")]
        uses = usage.uses(available.project, {before.docset.name, *roots})
        blocks += _blocks(changes, uses, before, after)
    versions = old[0].docset.version, new[0].docset.version
    if all(map(names.is_numbered, versions)):
        newer = new if names.newest(versions) == versions[1] else old
        notes = list(changelog.between(*versions, newer))
        # Where there are no symbols, the lack of a changelog is not worth a section.
        blocks += notes if blocks or len(notes) > 2 else []
    return "\n\n".join(blocks)


def _public(index: DocsetIndex) -> dict[str, Found]:
    """Each symbol under its public name, and under any other name that is as short."""
    found: dict[str, Found] = {}
    for owner, last, symbol in table.every_name(index.db):
        alias = f"{owner}.{last}".lstrip(".")
        is_own = alias == key(symbol.name)
        is_short = alias.count(".") <= key(symbol.name).count(".") and not owner.count(".")
        if symbol.kind not in ("import", "built-in") and (is_own or is_short) and "._" not in alias:
            name = symbol.name if is_own else alias
            if name not in found or found[name].symbol.kind == "module":
                found[name] = Found(index, symbol)
    return found


def _changes(graph: Graph, before: DocsetIndex, after: DocsetIndex) -> list[_Change]:
    old, new = _public(before), _public(after)
    homes: dict[str, list[str]] = {}
    for name, found in new.items():
        if not found.symbol.is_member and found.symbol.kind != "module":
            homes.setdefault(split_name(name)[-1], []).append(name)
    changes = []
    removed = _absent(graph, old, new, after)
    for name, found in old.items():
        is_member = found.symbol.is_member
        if key(name) in removed:
            moved = [] if is_member else homes.get(split_name(name)[-1], [])
            detail = f"the name is now at `{moved[0]}`" if len(moved) == 1 else ""
            changes.append(_Change(name, "removed", detail, is_member))
        elif current := new.get(name) or next(iter(graph.local(after, name)), None):
            changes += _compared(graph, name, found, current)
    added = _absent(graph, new, old, before)
    changes += (
        _Change(n, "added", "", f.symbol.is_member) for n, f in new.items() if key(n) in added
    )
    return sorted(
        changes,
        key=lambda each: (len(split_name(each.name)) - each.is_member, each.is_member, each.name),
    )


def _absent(
    graph: Graph, names: dict[str, Found], others: dict[str, Found], other: DocsetIndex
) -> set[str]:
    """A name that is now inherited, or is an alias, is still there."""
    return {key(name) for name in names if name not in others and not graph.local(other, name)}


def _compared(graph: Graph, name: str, old: Found, new: Found) -> Iterator[_Change]:
    old_text, new_text = graph.text(old), graph.text(new)
    before, after = old_text[0], new_text[0]
    phrases = signatures.differences(before, after)
    was, is_now = (is_deprecated("".join(each[:1]), text) for each, text in (old_text, new_text))
    if is_now and not was:
        phrases.insert(0, "deprecated")
    if phrases:
        yield _Change(name, "changed", "; ".join(phrases), old.symbol.is_member)
    elif before and after and "".join(before).split() != "".join(after).split():
        yield _Change(name, "retyped", "its types or declaration differ", old.symbol.is_member)


def _blocks(
    changes: list[_Change], uses: usage.Uses, old: DocsetIndex, new: DocsetIndex
) -> Iterator[str]:
    whole = {
        (key(change.name), change.kind) for change in changes if change.kind in ("removed", "added")
    }
    outermost = [c for c in changes if (key(c.name).rpartition(".")[0], c.kind) not in whole]
    kept = set(outermost)
    groups = {
        kind: [c for c in outermost if c.kind == kind] for kind in ("removed", "changed", "added")
    }
    counts = ", ".join(f"{len(group):,} {kind}" for kind, group in groups.items())
    yield f"## Symbols from {old.docset.label} to {new.docset.label}: {counts}"
    # The members of a class that is gone would only repeat that.
    used = _used([c for c in changes if not c.is_member or c in kept], uses, old)
    if used:
        yield "### Names that this project's code has"
        yield "\n".join(f"- `{c.name}` ({place}): {_described(c)}" for c, place in used)
    listed = {change for change, _ in used}
    for kind, group in groups.items():
        if rest := [change for change in group if change not in listed]:
            yield f"### {kind.capitalize()}"
            shown, more = rest[:_MOST_LISTED], len(rest) - _MOST_LISTED
            plain = ", ".join(f"`{change.name}`" for change in shown if not change.detail)
            detailed = "\n".join(f"- `{c.name}`: {c.detail}" for c in shown if c.detail)
            yield from filter(
                None, [plain, detailed, f"And {more:,} more, in deeper modules." * (more > 0)]
            )


def _described(change: _Change) -> str:
    return "; ".join(filter(None, ["removed" * (change.kind == "removed"), change.detail]))


def _used(changes: list[_Change], uses: usage.Uses, old: DocsetIndex) -> list[tuple[_Change, str]]:
    """A member of a class that the code never names is the least certain, and comes last."""
    found: dict[tuple[bool, str, str], tuple[_Change, str]] = {}
    for change in (each for each in changes if each.kind != "added"):
        *_, owner, last = ["", *split_name(change.name)]
        is_named = owner in uses.words or key(change.name) == key(f"{old.docset.name}.{last}")
        if not change.is_member:
            place = uses.words.get(last) if is_named else None
        else:
            place = uses.attributes.get(last) or (
                uses.attributes_elsewhere.get(last) if is_named else None
            )
        if place and (is_named or change.kind != "retyped"):
            found.setdefault((not is_named, owner * is_named, last), (change, place))
    certain = {last for is_doubtful, _, last in found if not is_doubtful}
    kept = [(name, each) for name, each in found.items() if not name[0] or name[2] not in certain]
    order = ("removed", "changed", "retyped")
    kept.sort(
        key=lambda each: (each[1][0].kind == "retyped", each[0][0], order.index(each[1][0].kind))
    )
    return [each for _, each in kept]
