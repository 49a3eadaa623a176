"""What has changed in an entry since an earlier version."""

from collections.abc import Sequence
from typing import NamedTuple

from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.citation import citation, warn_if_suspicious
from bonsai.library.find_entry import require_entry
from bonsai.library.reading.budget import Continuation
from bonsai.library.reading.paging import page
from bonsai.library.reading.selection import Reading, Selection
from bonsai.library.reading.show import show
from bonsai.library.reading.versions import earlier_versions
from bonsai.markdown.diff import SectionDiff, difference
from bonsai.markdown.fences import fenced
from bonsai.steps import Step
from bonsai.store.entry import Entry

BUDGET = 1500


class Diff(NamedTuple):
    entry: Entry
    earlier: Entry | None
    sections: Sequence[SectionDiff]
    reading: Reading


def diff(cache: Cache, target: str, revision: int | None, budget: int | None, offset: int) -> Diff:
    """`revision` counts back as `show` does. With none, an entry that never changed is no error."""
    entry = _with_history(cache, target)
    name = citation(entry.meta.normalized_url, entry.key)
    if revision is None and not earlier_versions(cache, entry):
        return Diff(entry, None, [], Reading(f"No earlier version of {name} is kept."))
    earlier = show(cache, entry.key, Selection(), "detailed", revision or 1).entry
    warn_if_suspicious(cache, name, entry.meta.quality_notes)
    sections = difference(earlier.detailed, entry.detailed)
    span = f"{earlier.meta.written_at} to {entry.meta.written_at}"
    blocks = [f"Sections changed from {span}: {len(sections)}", *map(_block, sections)]
    step = Step("diff", name, revision=revision, budget=budget)
    reading = page(
        "\n\n".join(blocks), budget or BUDGET, offset, Continuation(step, cache.reporter)
    )
    return Diff(entry, earlier, sections, reading)


def _with_history(cache: Cache, target: str) -> Entry:
    """The entry. Reading a page from the web is no way to learn how it has changed."""
    try:
        return require_entry(cache, target)
    except BonsaiError as error:
        if not (cache.store.read_only and error.step and error.step.command == "fetch"):
            raise
        message = f"{error.step.arguments[0]} is not in the cache, so no change is known."
        raise BonsaiError(error.code, message, cache.storing(error.step)) from None


def _block(section: SectionDiff) -> str:
    name = f"#{section.anchor}" if section.anchor else "The top"
    code = fenced("\n".join(section.lines), "diff") + "\n"
    return f"{name} ({section.change})\n{code.rstrip()}"
