"""The public interface for plugins. docs/plugins.md is its guide; all else in Bonsai may change.

Hooks and completion import this on every run, so what not every command needs is loaded on use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.result import Result
from bonsai.config.folders import data as data_folder
from bonsai.errors import BonsaiError, ErrorCode, FetchError, ask, run
from bonsai.files import rewrite
from bonsai.files import write as write_file
from bonsai.library import Library
from bonsai.library.reporter import Reporter
from bonsai.steps import Step

_HOMES = {
    "Added": "library.docsets.operations.add",
    "Addition": "library.docsets.records",
    "Answered": "library.retrieval.query",
    "ApiAnswer": "library.docsets.symbols.records",
    "Build": "library.docsets.records",
    "CitedPassage": "library.retrieval.query",
    "ConfigKey": "config.keys",
    "Crawled": "library.crawl.plan",
    "Criteria": "library.maintenance.prune",
    "Dependencies": "library.docsets.ecosystem",
    "Diff": "library.reading.diff",
    "DocFile": "library.docsets.ecosystem",
    "Docset": "library.docsets.records",
    "Ecosystem": "library.docsets.ecosystem",
    "Entry": "store.entry",
    "Fetched": "library.fetching.request",
    "FetchedText": "library.reading.fetch_and_read",
    "Filters": "store.index.entries_table",
    "Finding": "library.maintenance.finding",
    "Inspection": "library.reading.inspect",
    "Inventory": "cli.introspection.inventory",
    "Labels": "library.labels",
    "Libraries": "library.docsets.operations.listing",
    "LibrarySource": "library.docsets.operations.listing",
    "Listed": "store.index.catalog",
    "Listing": "library.listing",
    "Lookup": "library.fetching.status",
    "Match": "library.retrieval.search",
    "Matches": "library.retrieval.search",
    "Missing": "library.docsets.ecosystem",
    "Network": "library.docsets.ecosystem",
    "OutdatedNote": "library.notes.outdated",
    "Overview": "library.dashboard",
    "Package": "library.docsets.ecosystem",
    "Page": "capture.records",
    "Plan": "library.crawl.plan",
    "Prepared": "library.retrieval.meaning.prepare",
    "Pruned": "library.maintenance.prune",
    "QuoteCheck": "library.retrieval.verify_quote",
    "Ranker": "library.retrieval.meaning.rankers",
    "RankerText": "store.index.ranker_text",
    "Reading": "library.reading.selection",
    "Refreshed": "library.fetching.refresh",
    "Removed": "library.docsets.operations.prune",
    "Request": "library.fetching.request",
    "Response": "capture.records",
    "Saved": "store.writer",
    "Selection": "library.reading.selection",
    "Shown": "library.reading.show",
    "Similarity": "library.retrieval.meaning.rankers",
    "Symbol": "library.docsets.ecosystem",
    "Synced": "library.docsets.operations.sync",
    "Variables": "config.variables",
    "VersionDiff": "library.docsets.operations.diff",
    "WeightedWords": "library.retrieval.meaning.rankers",
    "citation": "library.citation",
    "drop_unset_variables": "config.agent_launch",
    "dry_run_option": "cli.options.common",
    "enter_project": "config.agent_launch",
    "in_docs_folder": "library.docsets.sources.manual_paths",
    "is_for_users": "library.docsets.sources.manual_paths",
    "is_library_page": "library.docsets.names",
    "post_title": "capture.html.threads.post",
    "scratch": "config.folders",
    "to_markdown": "capture.page_parts",
    "variables_read": "config.variables",
    "without_translations": "library.docsets.sources.manual_paths",
}

if TYPE_CHECKING:
    from bonsai.capture.html.threads.post import post_title
    from bonsai.capture.page_parts import to_markdown
    from bonsai.capture.records import Page, Response
    from bonsai.cli.introspection.inventory import Inventory
    from bonsai.cli.options.common import dry_run_option
    from bonsai.config.agent_launch import drop_unset_variables, enter_project
    from bonsai.config.folders import scratch
    from bonsai.config.keys import ConfigKey
    from bonsai.config.variables import Variables, variables_read
    from bonsai.library.citation import citation
    from bonsai.library.crawl.plan import Crawled, Plan
    from bonsai.library.dashboard import Overview
    from bonsai.library.docsets.ecosystem import (
        Dependencies,
        DocFile,
        Ecosystem,
        Missing,
        Network,
        Package,
        Symbol,
    )
    from bonsai.library.docsets.names import is_library_page
    from bonsai.library.docsets.operations.add import Added
    from bonsai.library.docsets.operations.diff import VersionDiff
    from bonsai.library.docsets.operations.listing import Libraries, LibrarySource
    from bonsai.library.docsets.operations.prune import Removed
    from bonsai.library.docsets.operations.sync import Synced
    from bonsai.library.docsets.records import Addition, Build, Docset
    from bonsai.library.docsets.sources.manual_paths import (
        in_docs_folder,
        is_for_users,
        without_translations,
    )
    from bonsai.library.docsets.symbols.records import ApiAnswer
    from bonsai.library.fetching.refresh import Refreshed
    from bonsai.library.fetching.request import Fetched, Request
    from bonsai.library.fetching.status import Lookup
    from bonsai.library.labels import Labels
    from bonsai.library.listing import Listing
    from bonsai.library.maintenance.finding import Finding
    from bonsai.library.maintenance.prune import Criteria, Pruned
    from bonsai.library.notes.outdated import OutdatedNote
    from bonsai.library.reading.diff import Diff
    from bonsai.library.reading.fetch_and_read import FetchedText
    from bonsai.library.reading.inspect import Inspection
    from bonsai.library.reading.selection import Reading, Selection
    from bonsai.library.reading.show import Shown
    from bonsai.library.retrieval.meaning.prepare import Prepared
    from bonsai.library.retrieval.meaning.rankers import Ranker, Similarity, WeightedWords
    from bonsai.library.retrieval.query import Answered, CitedPassage
    from bonsai.library.retrieval.search import Match, Matches
    from bonsai.library.retrieval.verify_quote import QuoteCheck
    from bonsai.store.entry import Entry
    from bonsai.store.index.catalog import Listed
    from bonsai.store.index.entries_table import Filters
    from bonsai.store.index.ranker_text import RankerText
    from bonsai.store.writer import Saved
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"bonsai.{_HOMES[name]}"), name)


__all__ = [
    "Added",
    "Addition",
    "Answered",
    "ApiAnswer",
    "App",
    "BonsaiError",
    "Build",
    "CitedPassage",
    "ConfigKey",
    "Crawled",
    "Criteria",
    "Dependencies",
    "Diff",
    "DocFile",
    "Docset",
    "Ecosystem",
    "Entry",
    "ErrorCode",
    "FetchError",
    "Fetched",
    "FetchedText",
    "Filters",
    "Finding",
    "Inspection",
    "Inventory",
    "Labels",
    "Libraries",
    "Library",
    "LibrarySource",
    "Listed",
    "Listing",
    "Lookup",
    "Match",
    "Matches",
    "Missing",
    "Network",
    "OutdatedNote",
    "Overview",
    "Package",
    "Page",
    "Plan",
    "Prepared",
    "Pruned",
    "QuoteCheck",
    "Ranker",
    "RankerText",
    "Reading",
    "Refreshed",
    "Removed",
    "Reporter",
    "Request",
    "Response",
    "Result",
    "Saved",
    "Selection",
    "Shown",
    "Similarity",
    "Step",
    "Symbol",
    "Synced",
    "Variables",
    "VersionDiff",
    "WeightedWords",
    "ask",
    "citation",
    "command",
    "data_folder",
    "drop_unset_variables",
    "dry_run_option",
    "enter_project",
    "in_docs_folder",
    "is_for_users",
    "is_library_page",
    "post_title",
    "rewrite",
    "run",
    "scratch",
    "to_markdown",
    "variables_read",
    "without_translations",
    "write_file",
]
