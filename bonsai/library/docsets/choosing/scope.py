"""What a question may be answered from: which docsets, and which cached pages and notes."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from bonsai.library.cache import Cache
from bonsai.library.docsets import names
from bonsai.library.docsets.choosing import cached_entries, mentions, reexports
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import Docset, DocsetIndex
from bonsai.library.docsets.storage.opening import opened
from bonsai.steps import Step
from bonsai.store.index.entries_table import Filters

MOST_BUILT_UNASKED = 3
"""A question that names no library builds the project's dependencies only if they are so few."""


class Scope(NamedTuple):
    indexes: list[DocsetIndex]
    question: str
    """Without the name of the library that it is about."""
    named: tuple[str, ...]
    """The libraries that `--lib` or the question chose. A general question has none."""
    remarks: list[str]
    """Sentences to show with the answer."""
    cached: Callable[[Connection], tuple[str, list[object]]]
    """Given the cache's own index, a condition for the entries in it that are in scope."""
    explain: Callable[[Collection[str]], None]
    """Given the labels of the docsets that answered, adds to `remarks` how those were chosen."""
    unbuilt: str = ""
    """A sentence on the libraries that were left out, to show if nothing else answers."""


@contextmanager
def scope(cache: Cache, question: str, filters: Filters) -> Iterator[Scope]:
    available = Available(cache)
    question = mentions.without_runtime(question)
    found = mentions.find(available, question)
    # Someone who filters by address or label has said which cached pages they mean.
    is_filtered = bool(filters.url or filters.topic or filters.tags)
    if filters.lib:
        chosen = [docset for label in filters.lib for docset in available.find(label)]
        keys = {names.key(docset.name) for docset in chosen}
        subjects, others = [mention for mention in found if mention.key in keys], []
    else:
        subjects = [m for m in found if m.is_certain and (m.label != m.key or not is_filtered)]
        chosen = [docset for mention in subjects for docset in available.find(mention.label)]
        keys = {mention.key for mention in found} - {mention.key for mention in subjects}
        others = [docset for key in sorted(keys) for docset in available.current(key)]
    general, unbuilt = ([], "") if chosen else without_long_builds(available, others)
    others += general

    def cached(db: Connection) -> tuple[str, list[object]]:
        if filters.url and not chosen:
            return "1", []
        return cached_entries.in_scope(db, available, chosen, strict=bool(filters.lib))

    def explain(labels: Collection[str]) -> None:
        available.explain(docset for docset in others if docset.label in labels)
        for docset, name in origins:
            if docset.label in labels:
                available.remark(f"{name} is defined in {docset.label}.")

    words = mentions.without(question, subjects)
    named = tuple(dict.fromkeys(docset.name for docset in chosen))
    with opened(available, chosen + others, required=chosen) as own:
        origins = reexports.origins(available, own, words)
        with opened(available, [docset for docset, _ in origins], required=()) as more:
            yield Scope(own + more, words, named, available.remarks, cached, explain, unbuilt)


def without_long_builds(available: Available, mentioned: list[Docset]) -> tuple[list[Docset], str]:
    """What a general question searches, and a sentence on what it leaves out."""
    ready, waiting = [], []
    for docset in available.default():
        is_in_use = available.registry.build(docset) or available.was_used(names.key(docset.name))
        if is_in_use or docset.kind == "folder":
            ready.append(docset)
        elif docset not in mentioned:
            waiting.append(docset)
    if len(waiting) <= MOST_BUILT_UNASKED:
        return ready + waiting, ""
    step = available.cache.word_storing(Step("sync"))
    return ready, (
        f"{len(waiting)} of the project's libraries are not indexed yet, and were not searched. "
        f"Name one in the question, or index them all: {step}"
    )
