"""The public interface for plugins. docs/plugins.md is its guide; all else in Bonsai may change."""

from bonsai.capture.records import Page, Response
from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.options import dry_run_option
from bonsai.cli.result import Result
from bonsai.config.keys import ConfigKey
from bonsai.errors import BonsaiError, ErrorCode, ask, run
from bonsai.files import rewrite
from bonsai.library import Library
from bonsai.library.fetch import Request
from bonsai.library.labels import Labels
from bonsai.library.selection import Selection
from bonsai.store.entry import Entry
from bonsai.store.rows import Filters

__all__ = [
    "App",
    "BonsaiError",
    "ConfigKey",
    "Entry",
    "ErrorCode",
    "Filters",
    "Labels",
    "Library",
    "Page",
    "Request",
    "Response",
    "Result",
    "Selection",
    "ask",
    "command",
    "dry_run_option",
    "rewrite",
    "run",
]
