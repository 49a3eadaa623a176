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
    App BonsaiError ConfigKey Entry ErrorCode Filters Finding Inventory Labels Library Page Reporter
    Request Response Result Selection ask citation command dry_run_option rewrite run scratch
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
