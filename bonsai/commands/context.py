from typing import TypedDict

from bonsai import debug
from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.result import Result
from bonsai.freshness import Freshness
from bonsai.library import dashboard


class RecentEntry(TypedDict):
    topic: str | None
    sourceUrls: list[str]
    freshness: Freshness


class Site(TypedDict):
    site: str
    pages: int


class ContextData(TypedDict):
    total: int
    byFreshness: dict[Freshness, int]
    shown: int
    entries: list[RecentEntry]
    sites: list[Site]
    outdatedNotes: int


@command(output=ContextData)
def context(app: App) -> Result:
    """Sum up the cache for an agent's prompt.

    It takes at most 250 tokens, and exits 0 whatever state the cache is in.
    """
    try:
        found = dashboard.overview(app.cache)
        text = dashboard.render(found)
    except Exception as error:  # It runs in hooks, where a failure would break a session's start.
        debug.log("errors", repr(error))
        app.warn(str(error))
        found, text = dashboard.EMPTY, dashboard.UNAVAILABLE
    data: ContextData = {
        "total": sum(found.counts.values()),
        "byFreshness": found.counts,
        "shown": len(found.recent),
        "entries": [
            {"topic": entry.topic, "sourceUrls": entry.source_urls, "freshness": entry.freshness}
            for entry in found.recent
        ],
        "sites": [{"site": site, "pages": pages} for site, pages in found.sites[: dashboard.SITES]],
        "outdatedNotes": found.outdated_notes,
    }
    return Result(data, text)
