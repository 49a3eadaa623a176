"""Removing docsets: those that are named, or those that no project uses any more."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from sqlite3 import Connection
from typing import NamedTuple

from bonsai import files, freshness
from bonsai.library.cache import Cache
from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.operations import wording
from bonsai.library.docsets.records import Docset, distinct
from bonsai.library.docsets.storage import database, registry
from bonsai.library.docsets.storage.registry import DocsetRegistry
from bonsai.library.retrieval.meaning.prepare import forget_unused
from bonsai.steps import Step
from bonsai.text import plurals


class Removed(NamedTuple):
    docsets: list[Docset]
    size: int
    """Bytes freed. A file that another project shares is kept."""
    text: str


def prune(cache: Cache, labels: Sequence[str] = (), *, unused: bool = False) -> Removed:
    """A name with no version stands for every version. Read-only mode only finds them."""
    available = Available(cache)
    named = [docset for label in labels for docset in _named(available, label)]
    with registry.editing(cache) as current:
        removed = _remove(current, available.project, named)
        removed += _remove_unused(current, available) if unused else []
        dropped = {docset.id for docset in removed} - current.wanted_ids()
        paths = [registry.file_of(cache, docset_id) for docset_id in dropped]
        strays = _strays(cache, current.wanted_ids() | dropped) if unused else []
        size = sum(os.path.getsize(path) for path in (*paths, *strays) if os.path.exists(path))
        for path in [] if cache.store.read_only else strays:
            files.remove(path)
    if (unused or dropped) and not cache.store.read_only:
        size += forget_unused(cache, stored(cache))
    removed = distinct(removed)
    return Removed(removed, size, "\n".join(_lines(available, removed, named, size)))


def stored(cache: Cache) -> Iterator[Connection]:
    """Every docset on this machine that can be opened, one at a time."""
    for docset_id in DocsetRegistry(cache).wanted_ids():
        if db := database.connect(registry.file_of(cache, docset_id)):
            with closing(db):
                yield db


def _named(available: Available, label: str) -> list[Docset]:
    name, version = names.split(label)
    every = available.versions(available.key_of(name) or names.key(name))
    found = [docset for docset in every if not version or names.matches(version, docset.version)]
    # `4` means the docset that was added as 4, if there is one, and not 4.28 with it.
    exact = [docset for docset in found if docset.version == version]
    return exact or found or available.find(label)


def _remove(current: DocsetRegistry, project: str, docsets: list[Docset]) -> list[Docset]:
    ids, used = {docset.id for docset in docsets}, current.used_by(project)
    removed = [docset for docset in (*current.added, *used) if docset.id in ids]
    current.added = [docset for docset in current.added if docset.id not in ids]
    current.set_used(project, [docset for docset in used if docset.id not in ids])
    return removed


def _remove_unused(current: DocsetRegistry, available: Available) -> list[Docset]:
    """Those of projects that are gone, and the versions from before an upgrade."""
    removed = [d for d in current.added if d.confined_to and not os.path.isdir(d.confined_to)]
    current.added = [docset for docset in current.added if docset not in removed]
    for project in current.projects:
        used = current.used_by(project)
        if project == available.project:
            own = {each.id for docset in used for each in available.own(names.key(docset.name))}
            kept = [docset for docset in used if docset.id in own]
        else:
            latest = {(names.key(d.name), d.kind, d.source): d for d in used}
            kept = list(latest.values()) if os.path.isdir(project) else []
        removed += [docset for docset in used if docset not in kept]
        current.set_used(project, kept)
    wanted = current.wanted_ids()
    return [docset for docset in removed if docset.id not in wanted]


def _strays(cache: Cache, known: set[str]) -> list[str]:
    """Files that a killed build left. A recent one may be that of a build which is running."""
    found = []
    for name in files.names_in(registry.folder(cache)):
        path = os.path.join(registry.folder(cache), name)
        if ".sqlite" in name and name.removesuffix(".sqlite") not in known:
            with suppress(OSError):
                if freshness.now() - os.path.getmtime(path) * 1000 > freshness.HOUR:
                    found.append(path)
    return found


def _lines(
    available: Available, removed: list[Docset], named: list[Docset], size: int
) -> Iterator[str]:
    is_dry = available.cache.store.read_only
    for docset in removed:
        build = available.registry.build(docset)
        yield f"- {docset.label} from {wording.source(docset, build)}"
        if build and docset.kind == "site":
            step = Step("prune", url=f"{build.prefix}*", dry_run=True)
            yield f"  Its pages stay cached. To see them: {available.cache.reporter.word(step)}"
    verb = "[dry-run] Would remove" if is_dry else "Removed"
    yield f"{verb} {plurals.count(len(removed), 'docset')}, freeing {wording.size_in_words(size)}."
    for docset in named:
        if docset in available.saved:
            yield f"{docset.label} is still in .bonsai.json, so `bonsai sync` would bring it back."
        elif docset in available.own(names.key(docset.name)):
            yield f"The project depends on {docset.label}, so a question about it builds it again."
