"""Which cached pages and notes belong to a library, and to which version of it."""

import json
import re
from sqlite3 import Connection
from typing import NamedTuple

from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.choosing.common_words import telling_names
from bonsai.library.docsets.records import Docset

_AMONG = "id IN (SELECT value FROM json_each(?))"
_MOST_ALIASES = 5
"""More than this are the modules of a standard library, and not other names for it."""
_MOVING = ("latest", "stable", "current", "main", "master", "dev", "next")
"""Folders of a site that hold whichever version is newest."""


class _Entry(NamedTuple):
    id: int
    url: str | None
    title: str
    topic: str | None
    sources: str
    is_note: bool


def in_scope(
    db: Connection, available: Available, chosen: list[Docset], *, strict: bool
) -> tuple[str, list[object]]:
    """A condition on the cache's entries, for a question about the `chosen` docsets.

    If none are chosen, it leaves out only what describes a version that is not the current one.
    With `strict`, a web page belongs to a library only if the user has said so.
    """
    if not chosen:
        rows = set[int]()
        for key in _with_cached_pages(db, available):
            rows |= _sort(db, available, key, available.current(key), strict=False)[1]
        return (f"NOT {_AMONG}", [json.dumps(sorted(rows))]) if rows else ("1", [])
    rows = set()
    for key in {names.key(docset.name) for docset in chosen}:
        wanted = [docset for docset in chosen if names.key(docset.name) == key]
        rows |= _sort(db, available, key, wanted, strict=strict)[0]
    return _AMONG, [json.dumps(sorted(rows))]


def site_rows(db: Connection, available: Available, docset: Docset) -> set[int]:
    """The cached pages that a site's docset is a name for."""
    from bonsai.library.crawl.scope import CrawlScope, origin_of

    build = available.registry.build(docset)
    if docset.kind != "site" or not build:
        return set()
    origin = origin_of(build.prefix)
    site = CrawlScope(origin, build.prefix[len(origin) :], docset.include, docset.exclude)
    host = origin.partition("//")[2].removeprefix("www.")
    rows = db.execute("SELECT id, url FROM visible WHERE site IN (?, ?)", [host, f"www.{host}"])
    return {row for row, url in rows if site.holds(url) and site.wants(url)}


def _with_cached_pages(db: Connection, available: Available) -> list[str]:
    """The libraries that some cached entry may be about. This spares a scan for each other one."""
    if not (keys := available.keys):
        return []
    query = """SELECT group_concat(DISTINCT site), group_concat(DISTINCT folded_topic),
        group_concat(DISTINCT substr(url, length(site) + 9, 12)),
        group_concat(CASE WHEN url IS NULL THEN folded_urls END) FROM visible"""
    text = names.key(" ".join(filter(None, db.execute(query).fetchone())))
    with_site = {names.key(docset.name) for docset in available.sites}
    return [key for key in keys if key in with_site or key[:10] in text]


def _sort(
    db: Connection, available: Available, key: str, wanted: list[Docset], *, strict: bool
) -> tuple[set[int], set[int]]:
    """The entries about a library: those that fit the wanted docsets, and those that do not."""
    every = available.versions(key)
    sites = [docset for docset in every if docset.kind == "site"]
    ours = set[int]().union(*(site_rows(db, available, d) for d in sites if d in wanted))
    others = set[int]().union(*(site_rows(db, available, d) for d in sites if d not in wanted))
    aliases = [alias for docset in wanted for alias in docset.aliases if len(alias) > 2]
    spellings = {
        *telling_names(key),
        *map(names.key, aliases if len(aliases) <= _MOST_ALIASES else []),
    }
    about = [entry for name in spellings for entry in _about(db, name, strict=strict)]
    stated = {entry.id: _versions_stated(entry, key) for entry in about}
    versions = [docset.version for docset in wanted if names.is_numbered(docset.version)]
    known = [docset.version for docset in every] + [v for found in stated.values() for v in found]
    newest = names.newest([*filter(names.is_numbered, known), "0"])
    for row, found in stated.items():
        meant = [newest if version in _MOVING else version for version in found]
        fits = any(names.agree(one, other) for one in meant for other in versions)
        if meant and versions and not fits:
            others.add(row)
    return ours | (stated.keys() - others), others - ours


def _about(db: Connection, name: str, *, strict: bool) -> list[_Entry]:
    """The entries whose labels have each word of a name, as orm.drizzle.team has drizzle-orm's."""
    words = re.findall(r"[^\W_]+", name.removeprefix("@types/"))
    if not words:
        return []
    longest = max(words, key=len)
    rows = db.execute(
        "SELECT id, url, title, folded_topic, folded_urls, artifact_type = 'research_note'"
        " FROM visible WHERE instr(folded_urls, :word) OR instr(folded_topic, :word)"
        " OR title LIKE '%' || :word || '%'",
        {"word": longest},
    )
    patterns = [re.compile(rf"(?<![a-z0-9]){word}(js|py|project)?(?![a-z])") for word in words]
    labelled = ((entry, _labels(entry, len(words), strict)) for entry in map(_Entry._make, rows))
    return [entry for entry, text in labelled if all(p.search(text) for p in patterns)]


def _labels(entry: _Entry, words: int, strict: bool) -> str:
    """The text in which an entry says what it is about."""
    if entry.is_note:
        return f"{entry.topic or ''} {entry.title} {entry.sources}".casefold()
    if strict:
        return entry.topic or ""
    # Deep in an address, one word is more likely a subject than a product. Several are no accident.
    address = (entry.url or "").split("/")[2 : 5 if words == 1 else None]
    return " ".join([entry.topic or "", entry.title, *address]).casefold()


def _versions_stated(entry: _Entry, key: str) -> list[str]:
    """The versions of the library that an entry's addresses name."""
    found = []
    for source in json.loads(entry.sources):
        if "://" not in source:
            name, rest = names.split(source)
            found += [rest.partition("/")[0]] if rest and names.key(name) == key else []
            continue
        host, *folders = source.split("/")[2:-1] or [""]
        # On a site about something else, such as a blog, a number is not this library's version.
        if key.rpartition("/")[2] in names.key("/".join([host, *folders[:2], entry.topic or ""])):
            places = [host.partition(".")[0]] * host.startswith("v") + folders[:3]
            versions = (f for f in places if f in _MOVING or names.is_version_folder(f))
            found += list(versions)[:1]
    return found
