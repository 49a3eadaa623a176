"""The `entries` table, which every index has: one row per file, and the filters over it."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from bonsai import freshness, secrets, urls
from bonsai.freshness import Freshness
from bonsai.store import source_states
from bonsai.store.entry import Entry, Meta
from bonsai.text import tokens

LONGEST_LABEL = 300
"""Only an edit by hand makes a longer title or topic, and a listing prints them whole."""

SCHEMA = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, root TEXT, name TEXT, stamp INTEGER, key TEXT,
    live INTEGER DEFAULT 0,  -- whether it is served: no section file, old copy or damaged file
    checked INTEGER, fresh_until INTEGER, grace_until INTEGER, fetched INTEGER,
    site TEXT, artifact_type TEXT, capture_method TEXT, problem TEXT, parent TEXT,
    text_hash TEXT, url TEXT, title TEXT, topic TEXT, tags TEXT, source_urls TEXT,
    compressed INTEGER, detailed INTEGER,
    folded_topic TEXT, folded_tags TEXT, folded_urls TEXT,
    sources TEXT,  -- for a note: the text_hash that each source had, by key
    indexed TEXT,  -- a hash of all that the index's other tables were made from
    gone INTEGER DEFAULT 0,
    quality_notes TEXT, fetched_at TEXT, validated_at TEXT,
    suspect_topic INTEGER,  -- whether it reads as an order to an agent
    secret_labels INTEGER  -- whether the URL, topic or a tag holds a credential
);
CREATE UNIQUE INDEX entries_by_name ON entries (root, name);
CREATE INDEX entries_by_key ON entries (key);
CREATE INDEX entries_by_age
    ON entries (root, live, checked, fresh_until, grace_until, gone, site, key);
CREATE INDEX entries_damaged ON entries (root) WHERE problem IS NOT NULL;
CREATE INDEX entries_with_sources ON entries (root) WHERE sources IS NOT NULL;
"""


def values(entry: Entry) -> dict[str, Any]:
    meta = entry.meta
    cited = [*meta.source_urls, *filter(None, [meta.final_url])]
    topic = (meta.topic or "")[:LONGEST_LABEL]
    labels = meta.url or "", meta.topic or "", *meta.tags
    return {
        **meta.life()._asdict(),
        "fetched": freshness.from_stamp(meta.fetched_at or meta.validated_at),
        "site": meta.url.partition("//")[2].partition("/")[0] if meta.url else None,
        "artifact_type": meta.artifact_type,
        "capture_method": meta.capture_method,
        "parent": meta.parent_cache_key,
        "text_hash": source_states.GONE if meta.gone_at else source_states.text_hash(entry),
        "url": meta.url,
        "title": entry.title[:LONGEST_LABEL],
        "topic": topic or None,
        "suspect_topic": _is_suspect(topic),
        "tags": json.dumps(meta.tags),
        "source_urls": json.dumps(meta.source_urls),
        "compressed": tokens.estimate(entry.compressed),
        "detailed": tokens.estimate(entry.detailed),
        "folded_topic": _fold(meta.topic or ""),
        "folded_tags": _lines(meta.tags),
        "folded_urls": json.dumps([_fold(url) for url in cited]),
        "sources": _sources(meta),
        "gone": meta.gone_at is not None,
        "quality_notes": json.dumps(meta.quality_notes),
        "fetched_at": meta.fetched_at,
        "validated_at": meta.validated_at,
        "secret_labels": secrets.find("\n".join(labels)) is not None,
    }


def _sources(meta: Meta) -> str | None:
    """For a note, the hash that it recorded of each source, if any, by the source's key."""
    if meta.artifact_type != "research_note":
        return None
    recorded = {state.url: state.text_hash for state in source_states.states(meta)}
    hashes = dict.fromkeys(meta.source_urls, "") | recorded
    return json.dumps({urls.page_key(url): value for url, value in hashes.items()})


@lru_cache(maxsize=1000)
def _is_suspect(topic: str) -> bool:
    from bonsai.text import injection

    return bool(injection.notes(topic))


def _fold(text: str) -> str:
    return text.strip().casefold()


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"\n{_fold(text)}\n" for text in texts)


def freshness_at(moment: int | str) -> str:
    """SQL for a row's freshness. `moment` is a time, or the name of a parameter that holds one."""
    return (
        f"CASE WHEN {moment} + {freshness.CLOCK_SKEW} < checked THEN 'stale_expired'"
        f" WHEN {moment} <= fresh_until THEN 'fresh'"
        f" WHEN {moment} <= grace_until THEN 'stale_grace' ELSE 'stale_expired' END"
    )


class Filters(NamedTuple):
    """Which entries are wanted. All that is given must match, in any letter case."""

    topic: str | None = None
    tags: tuple[str, ...] = ()
    url: str | None = None
    """A glob in which only `*` is special, matched against each whole source URL."""
    freshness: Freshness | None = None
    artifact_type: str | None = None
    capture_method: str | None = None
    lib: tuple[str, ...] = ()
    """Libraries, each as NAME or NAME@VERSION. These choose what is searched, in a question."""
    gone: bool = False
    """Only pages that are gone from their sites."""

    def where(self, moment: int) -> tuple[str, list[object]]:
        """A condition on the columns of `entries`, and its parameters."""
        glob = self.url and urls.star_glob(self.url)
        tags = self.tags and json.dumps([_lines([tag]) for tag in self.tags])
        tests = [
            ("folded_topic = ?", self.topic and _fold(self.topic)),
            ("NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(folded_tags, value))", tags),
            ("EXISTS (SELECT 1 FROM json_each(folded_urls) WHERE value GLOB ?)", glob),
            (f"{freshness_at(moment)} = ?", self.freshness),
            ("artifact_type = ?", self.artifact_type),
            ("capture_method = ?", self.capture_method),
            ("gone = ?", self.gone),
        ]
        given = [(test, value) for test, value in tests if value]
        return " AND ".join(test for test, _ in given) or "1", [value for _, value in given]
