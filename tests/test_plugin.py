"""The public interface. A change that fails a test here would break someone's plugin."""

import ast
import inspect
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest

from bonsai import plugin

ROOT = Path(__file__).parents[1]
SOURCES = sorted(ROOT.glob("plugins/*/bonsai_*/**/*.py"))
NAMES = """
    Added Addition Answered ApiAnswer App BonsaiError Build CitedPassage ConfigKey Crawled Criteria
    Dependencies Diff DocFile Docset Ecosystem Entry ErrorCode FetchError Fetched FetchedText
    Filters Finding Inspection Inventory Labels Libraries Library LibrarySource Listed Listing
    Lookup Match Matches Missing Network OutdatedNote Overview Package Page Plan Prepared Pruned
    QuoteCheck Ranker RankerText Reading Refreshed Removed Reporter Request Response Result Saved
    Selection Shown Similarity Step Symbol Synced Variables VersionDiff WeightedWords ask citation
    command data_folder
    drop_unset_variables dry_run_option enter_project in_docs_folder is_for_users is_library_page
    post_title rewrite run scratch to_markdown variables_read without_translations write_file
"""
RECORDS = {
    "ConfigKey": "name default help choices parse user_only",
    "ErrorCode": "name exit_code meaning",
    "Entry": "meta title compressed detailed provenance path storage",
    "Filters": "topic tags url freshness artifact_type capture_method",
    "Finding": "message next serious repair",
    "Labels": "topic tags tier ttl",
    "Page": "url title markdown",
    "Request": "labels max_age force check rendered",
    "Response": "url status headers body",
    "Result": "data text summary error tips stale",
    "Selection": "query section outline budget offset",
    "Answered": "reading sources counts",
    "CitedPassage": "entry citation anchor path score",
    "Crawled": "scope pages counts failures unvisited",
    "Criteria": "filters older_than inactive keys",
    "Diff": "entry earlier sections reading",
    "Fetched": "entry status freshness changed_sections redirected stored problem",
    "FetchedText": "fetched reading",
    "Inspection": "lookup metadata sections citing",
    "Listing": "entries counts",
    "Lookup": "url key path entry miss",
    "Match": "entry score fields snippet",
    "Matches": "matches counts",
    "OutdatedNote": "note sources",
    "Overview": "counts recent sites outdated_notes",
    "Plan": "limit depth include exclude",
    "Pruned": "candidates failures",
    "QuoteCheck": "entry found anchor path closest",
    "Reading": "content next_command omitted anchors next_offset next_step",
    "Refreshed": "unchanged changed gone failed fresh imported",
    "Saved": "entry redirected",
    "Shown": "entry reading",
    "Listed": "id root key checked artifact_type capture_method url title topic",
}
CALLS = {
    "App.anew": "self reporter",
    "App.warn": "self message",
    "BonsaiError": "code message next suggestions",
    "Inventory.commands": "self",
    "Inventory.config_keys": "self",
    "Inventory.global_flags": "self",
    "Inventory.refresh": "self",
    "Library.browse": "self filters limit",
    "Library.check_url": "self url",
    "Library.dashboard": "self",
    "Library.entry": "self url_or_key",
    "Library.fetch": "self url request",
    "Library.import_text": "self text url sources labels",
    "Library.known": "self kind prefix limit",
    "Library.outdated_notes": "self",
    "Library.query": "self question filters budget offset",
    "Library.read": "self entry selection format",
    "Library.search": "self query filters limit match_any",
    "Library.text": "self entry format",
    "Library.verify_quote": "self url_or_key quote",
    "Library.accept_note": "self key",
    "Library.check": "self subject",
    "Library.crawl": "self url plan labels",
    "Library.diff": "self target revision budget offset",
    "Library.fetch_and_read": "self urls request selection format",
    "Library.inspect": "self url_or_key",
    "Library.overview": "self",
    "Library.prune": "self criteria",
    "Library.refresh": "self filters force",
    "Library.show": "self target selection format revision",
    "Library.status": "self url_or_key",
    "Reporter.word": "self step",
    "Step": "command arguments options",
    "Reporter.warn": "self message",
    "citation": "url key anchor",
    "command": "name output summary errors config examples checks",
}


def test_the_names():
    assert plugin.__all__ == NAMES.split()
    assert all(callable(getattr(plugin, name)) for name in plugin.__all__)
    assert not hasattr(plugin, "Store")


@pytest.mark.parametrize(("name", "pinned"), (RECORDS | CALLS).items())
def test_fields_and_parameters_are_only_added_to(name, pinned):
    parameters = [*inspect.signature(attrgetter(name)(plugin)).parameters]
    assert parameters[: len(pinned.split())] == pinned.split()


def test_the_guide_names_all_of_it():
    guide = (ROOT / "docs/plugins.md").read_text("utf-8")
    methods = [name for name in vars(plugin.Library) if not name.startswith("_")]
    assert [name for name in (*plugin.__all__, *methods) if f"`{name}" not in guide] == []


def test_importing_it_loads_neither_the_store_nor_the_network():
    code = "import sys, bonsai.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("bonsai.store", "bonsai.capture", "ada_url", "sqlite3", "requests", "yaml")
    assert [name for name in loaded if name.startswith(heavy)] == []


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_our_plugins_import_nothing_else_of_the_core():
    public = {"bonsai.plugin", *(f"bonsai.plugin.{name}" for name in plugin.__all__)}
    used = [(p, name) for p in SOURCES for name in imported(p) if name.split(".")[0] == "bonsai"]
    assert used
    assert [(path, name) for path, name in used if name not in public] == []
