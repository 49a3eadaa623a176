"""Reading an entry from disk, at any age, without the network."""

from typing import NamedTuple

from bonsai import urls
from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.citation import citation, warn_if_suspicious
from bonsai.library.find_entry import require_entry
from bonsai.library.flaws import Flaw, warn_if_flawed
from bonsai.library.reading.selection import Reading, Selection
from bonsai.secrets import redact
from bonsai.steps import Step
from bonsai.store.entry import Entry, Format
from bonsai.store.source_states import split_anchor


class Shown(NamedTuple):
    entry: Entry
    reading: Reading
    flaw: Flaw | None = None


def show(cache: Cache, target: str, selection: Selection, format: Format, revision: int) -> Shown:
    """`revision` counts back from 0, the current version."""
    page, anchor = split_anchor(target)
    selection = selection._replace(section=selection.section or anchor)
    # An offset counts in a copy that is not there.
    part = selection._asdict() | {"offset": None, "format": format == "detailed" and format}
    entry = require_entry(cache, page, **part)
    name = citation(None if urls.is_key_start(page) else entry.meta.normalized_url, entry.key)
    flaw = warn_if_flawed(cache, entry)
    if revision:
        entry = _earlier(cache, entry, name, revision)
    elif (state := entry.meta.freshness()) != "fresh":
        cache.reporter.warn(f"This copy is {state}, and its source was not checked.")
    if not revision:
        _warn_if_unconfirmed(cache, page, entry)
    warn_if_suspicious(cache, name, entry.meta.quality_notes)
    if selection == Selection():
        return Shown(entry, Reading(cache.text(entry, format)), flaw)
    from bonsai.library.reading.budget import Continuation
    from bonsai.library.reading.select import read

    step = Step("show", name, revision=revision or None)
    return Shown(
        entry, read(entry, selection, format, Continuation(step, cache.reporter), cache=cache), flaw
    )


def _warn_if_unconfirmed(cache: Cache, page: str, entry: Entry) -> None:
    """A URL that led to the entry some time ago may lead elsewhere by now."""
    if "://" in page and not cache.store.still_leads_to(url := urls.normalize(page), entry):
        check = cache.reporter.word(Step("fetch", redact(url)))
        cache.reporter.warn(
            f"This is the copy of {citation(entry.meta.url, entry.key)}, and the URL that you gave "
            f"may be another page by now. Check with: {check}"
        )


def _earlier(cache: Cache, entry: Entry, name: str, revision: int) -> Entry:
    from bonsai.library.reading.versions import earlier_versions

    versions = earlier_versions(cache, entry)
    if revision <= len(versions):
        return versions[revision - 1]
    raise BonsaiError(
        "REVISION_NOT_FOUND",
        f"Revision {revision} of {name} is not kept. Earlier versions kept: {len(versions)}.",
        Step("show", name, revision=len(versions)),
    )
