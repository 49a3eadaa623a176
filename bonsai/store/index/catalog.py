"""Questions about entries' metadata. They can be put to any index."""

import json
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple, get_args

from bonsai.freshness import Freshness
from bonsai.store.index.entries_table import Filters, freshness_at
from bonsai.store.index.sync import IndexSpec

CATALOG = IndexSpec("catalog", version=1)


class Listed(NamedTuple):
    """What the index knows of one entry."""

    id: int
    root: str
    """The name of its cache folder, or the id of its docset."""
    key: str
    checked: int
    artifact_type: str
    capture_method: str | None
    url: str | None
    title: str
    topic: str | None
    suspect_topic: int
    compressed: int
    detailed: int
    fetched_at: str | None
    validated_at: str | None
    tags: list[str]
    source_urls: list[str]
    quality_notes: list[str]
    freshness: Freshness
    flaw: Literal["gone", "outdated"] | None = None
    """The index can only suspect that a note is outdated. `listing.confirmed` makes sure."""
    path: str = ""
    """Its file, which `listing.completed` fills in."""

    @property
    def state(self) -> str:
        """The word to print for how far it can be trusted."""
        return self.flaw or self.freshness


_COLUMNS = ", ".join(Listed._fields[:-3])
_MAY_BE_OUTDATED = """sources IS NOT NULL AND (
    EXISTS (SELECT 1 FROM json_each(entries.source_urls) WHERE NOT instr(value, '://'))
    OR EXISTS (
        SELECT 1 FROM json_each(entries.sources) AS seen
        WHERE seen.value != ifnull((SELECT text_hash FROM visible WHERE key = seen.key), '')
    ))"""
"""A source differs from what the note recorded, or is in a docset, which this index cannot see."""


def _listed(row: tuple[Any, ...]) -> Listed:
    lists = json.loads(f"[{','.join(row[-5:-2])}]")
    return Listed._make([*row[:-5], *lists, *row[-2:], ""])


def by_id(db: Connection, ids: list[int], moment: int) -> list[Listed]:
    """These rows, in this order."""
    wanted = "id IN (SELECT value FROM json_each(:ids))"
    flaw = f"CASE WHEN gone THEN 'gone' WHEN {_MAY_BE_OUTDATED} THEN 'outdated' END"
    # With the time as a parameter, a server prepares this statement only once.
    query = f"SELECT {_COLUMNS}, {freshness_at(':now')}, {flaw} FROM entries WHERE {wanted}"
    rows = db.execute(query, {"ids": json.dumps(ids), "now": moment})
    found = {row[0]: _listed(row) for row in rows}
    return [found[row] for row in ids]


def newest(db: Connection, filters: Filters, moment: int, limit: int | None) -> list[Listed]:
    where, values = filters.where(moment)
    query = f"SELECT id FROM visible WHERE {where} ORDER BY checked DESC, key LIMIT ?"
    return by_id(db, [row for (row,) in db.execute(query, [*values, limit or -1])], moment)


def no_counts() -> dict[Freshness, int]:
    return dict.fromkeys(get_args(Freshness), 0)


def counts(db: Connection, filters: Filters, moment: int) -> dict[Freshness, int]:
    where, values = filters.where(moment)
    query = f"SELECT {freshness_at(moment)}, count(*) FROM visible WHERE {where} GROUP BY 1"
    return no_counts() | dict(db.execute(query, values))


def sites(db: Connection) -> list[tuple[str, int]]:
    """Each host with its number of pages, the largest first."""
    query = "SELECT site, count(*) FROM visible WHERE site NOTNULL GROUP BY 1 ORDER BY 2 DESC, 1"
    return db.execute(query).fetchall()


def damaged(db: Connection, folder_name: str) -> list[tuple[str, str]]:
    """The key of each file that could not be read as an entry, and why."""
    query = "SELECT key, problem FROM entries WHERE root = ? AND problem IS NOT NULL ORDER BY key"
    return db.execute(query, [folder_name]).fetchall()


def citing(db: Connection, url: str, moment: int) -> Listed | None:
    """The newest entry that names `url` among its sources."""
    named = "instr(source_urls, ?) ORDER BY checked DESC LIMIT 1"
    row = db.execute(f"SELECT id FROM visible WHERE {named}", [json.dumps(url)]).fetchone()
    return by_id(db, [row[0]], moment)[0] if row else None


def possibly_outdated_notes(db: Connection) -> list[str]:
    query = f"""SELECT key FROM entries INDEXED BY entries_with_sources WHERE {_MAY_BE_OUTDATED}
        AND EXISTS (SELECT 1 FROM visible WHERE id = entries.id) ORDER BY key"""
    return [key for (key,) in db.execute(query)]


_KNOWN = {
    "url": "SELECT url AS value, secret_labels FROM visible",
    "key": "SELECT key AS value, 0 AS secret_labels FROM visible",
    "topic": "SELECT topic AS value, secret_labels FROM visible",
    "tag": "SELECT value, secret_labels FROM visible, json_each(tags)",
}


def known(db: Connection, kind: str, prefix: str, limit: int) -> list[str]:
    """Distinct URLs, keys, topics or tags that start with `prefix`, in order. None is a secret."""
    query = f"""SELECT DISTINCT value FROM ({_KNOWN[kind]})
        WHERE substr(value, 1, ?) = ? AND NOT secret_labels ORDER BY 1 LIMIT ?"""
    return [value for (value,) in db.execute(query, [len(prefix), prefix, limit])]
