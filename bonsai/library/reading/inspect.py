"""What an entry is made of: its metadata, and its sections with their sizes."""

from typing import TYPE_CHECKING, Any, NamedTuple

from bonsai import urls
from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.fetching.status import Lookup, look_up
from bonsai.library.find_entry import not_cached
from bonsai.library.flaws import warn_if_flawed
from bonsai.markdown.compress import compress
from bonsai.markdown.sections import sections
from bonsai.secrets import redact
from bonsai.steps import Step
from bonsai.store.entry import Entry
from bonsai.store.format import codec
from bonsai.text import tokens

if TYPE_CHECKING:
    from bonsai.store.index.catalog import Listed


class SectionSize(NamedTuple):
    key: str
    anchor: str
    path: tuple[str, ...]
    compressed: int
    detailed: int


class Inspection(NamedTuple):
    lookup: Lookup
    metadata: dict[str, Any] | None
    """The frontmatter, without a note's section hashes."""
    sections: list[SectionSize]
    citing: "Listed | None" = None
    """If there is no entry, one that names the URL as a source."""


def inspect(cache: Cache, url_or_key: str) -> Inspection:
    found = look_up(cache, url_or_key)
    if found.entry:
        warn_if_flawed(cache, found.entry)
        return Inspection(found, _metadata(found.entry), _section_sizes(cache, found.entry))
    from bonsai.library.listing import citing

    if note := citing(cache, found.url or ""):
        url = redact(found.url or "")
        message = f"{url} has no entry of its own, but another lists it as a source."
        found = found._replace(miss=BonsaiError("CACHE_MISS", message, Step("list", url=url)))
    else:
        found = found._replace(miss=not_cached(cache, found.url or "", outline=True))
    return Inspection(found, None, [], note)


def _metadata(entry: Entry) -> dict[str, Any]:
    fields = codec.fields(entry)
    if "source_states" in fields:
        fields["source_states"] = [" ".join(s.split()[:2]) for s in fields["source_states"]]
    return fields


def _section_sizes(cache: Cache, entry: Entry) -> list[SectionSize]:
    """Each section in page order. Its sizes are of its own text, without its subsections."""
    found = []
    for section in sections(entry.detailed):
        text = entry.detailed[section.start : section.body_end].rstrip()
        key = urls.section_key(entry.key, section.anchor)
        sizes = tokens.estimate(compress(text, cache.level)), tokens.estimate(text)
        found.append(SectionSize(key, section.anchor, section.path, *sizes))
    return found
