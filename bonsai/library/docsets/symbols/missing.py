"""The error for a name that a version does not have, with the nearest names that it does."""

from difflib import get_close_matches

from bonsai.errors import BonsaiError
from bonsai.library.docsets.records import Docset
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.graph import Found, Graph, Miss
from bonsai.library.docsets.symbols.records import SYMBOL_NOT_FOUND
from bonsai.library.docsets.symbols.table import key, split_name
from bonsai.library.docsets.symbols.unqualified import rank
from bonsai.steps import Step

_MOST_NEAR = 6


def not_found(graph: Graph, name: str, libs: tuple[str, ...], miss: Miss) -> BonsaiError:
    doubts = list(miss.doubts)
    indexes = [index for index in miss.searched if not table.is_empty(index.db)]
    words = " ".join(split_name(name)[-2:])
    if not indexes:
        labels = " and ".join(dict.fromkeys(index.docset.label for index in miss.searched))
        message = f"No symbols are known for {labels or 'any library here'}."
        if any(_awaits_download(graph, index.docset) for index in miss.searched):
            message += " It is not installed or downloaded."
            syncing = graph.available.cache.storing(Step("sync"))
            return BonsaiError(SYMBOL_NOT_FOUND, message, syncing)
        step = Step("query", words, lib=libs) if labels else Step("libs")
        return BonsaiError(SYMBOL_NOT_FOUND, message, step)
    if miss.owners:
        home = miss.owners[0].source
        indexes = [*(each for each in indexes if len(indexes) <= 2 and each != home), home]
    labels = ", ".join(dict.fromkeys(index.docset.label for index in indexes))
    if miss.part.startswith("_"):
        doubts.insert(0, "private names are not indexed")
    if (
        not miss.owners
        and len(split_name(name)) > 1
        and name.startswith(miss.part)
        and name[0].islower()
    ):
        doubts.append(f"`{miss.part}` is no library here, and as a variable its type is unknown")
    if all(index.docset.kind == "site" for index in indexes):
        doubts.append("the site lists only the names that it documents")
    message = f"`{name}` is not {'declared ' * bool(doubts)}in {labels}."
    if miss.owners and not key(name).endswith(
        key(f"{miss.owners[0].symbol.name}.{miss.part}").partition(".")[2]
    ):
        message += f" `{miss.owners[0].symbol.name}` has no `{miss.part}`."
    near = _nearest(graph, miss._replace(searched=indexes), split_name(name))
    if near:
        message += f" Nearest: {', '.join(near)}."
    if doubts:
        message += f" This is not certain, because {' and '.join(doubts[:2])}."
    lib = libs or tuple(index.docset.name for index in indexes[: len(indexes) == 1])
    steps = [*(Step("api", each, lib=libs) for each in near[:1]), Step("query", words, lib=lib)]
    return BonsaiError(SYMBOL_NOT_FOUND, message, steps[0], steps)


def _awaits_download(graph: Graph, docset: Docset) -> bool:
    build = graph.available.registry.build(docset)
    return bool(docset.package and build and not build.pages and not build.is_complete)


def _nearest(graph: Graph, miss: Miss, parts: list[str]) -> list[str]:
    """Its owner's members that are spelled alike, and the same name elsewhere."""
    siblings: dict[str, str] = {}
    for owner in miss.owners:
        separator = "::" if owner.symbol.language == "rust" else "."
        for index, symbol in graph.lineage(owner, foreign=False):
            for last, member in table.members(index.db, key(symbol.name)):
                if member.kind != "import" and not last.startswith("__"):
                    siblings.setdefault(last, f"{owner.symbol.name}{separator}{last}")
    misspelled = [siblings[each] for each in _alike(miss.part, list(siblings), 0.8)]
    related = [siblings[each] for each in _alike(miss.part, list(siblings), 0.55)]
    wanted = miss.part if miss.owners else parts[-1]
    elsewhere = _named(miss, [wanted])
    if not related and not elsewhere:
        lasts = [last for index in miss.searched for last in table.last_parts(index.db)]
        elsewhere = _named(miss, _alike(wanted, lasts, 0.7))
    if not miss.owners and len(parts) > 1:
        owners = {each: split_name(each)[-2:][0] for each in elsewhere}
        alike = _alike(parts[-2], list(owners.values()), 0.7)
        elsewhere.sort(key=lambda each: owners[each] not in alike)
    # `redis.get` is probably a call on an instance of `redis.Redis`.
    in_class = [
        f"{name}.{miss.part}"
        for last, name in siblings.items()
        if last.lower() == parts[0] and graph.local(miss.owners[0].source, f"{name}.{miss.part}")
    ]
    near = [*in_class, *misspelled[:3], *elsewhere[:3], *related, *elsewhere]
    return list(dict.fromkeys(near))[:_MOST_NEAR]


def _named(miss: Miss, lasts: list[str]) -> list[str]:
    names = []
    for last in lasts:
        found = {
            Found(index, symbol): symbol.name if symbol.name.endswith(own) else f"{owner}.{own}"
            for index in miss.searched
            for owner, own, symbol in table.ending_in(index.db, last)
            if symbol.kind not in ("import", "built-in")
        }
        names += [found[each] for each in sorted(found, key=rank)]
    return list(dict.fromkeys(names))


def _alike(word: str, candidates: list[str], cutoff: float) -> list[str]:
    """Letter case and underscores count for nothing. At a low cut-off, containing it is enough."""
    folded: dict[str, list[str]] = {}
    for each in dict.fromkeys(candidates):
        folded.setdefault(each.lower().replace("_", ""), []).append(each)
    word = word.lower().replace("_", "")
    close = get_close_matches(word, folded, _MOST_NEAR, cutoff)
    if cutoff < 0.6:
        inside = [f for f in folded if min(len(f), len(word)) > 3 and (f in word or word in f)]
        close = list(
            dict.fromkeys([*sorted(inside, key=lambda f: abs(len(f) - len(word)))[:3], *close])
        )
    return [each for match in close for each in folded[match]]
