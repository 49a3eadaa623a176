"""What is installed. Asking `importlib.metadata` costs as much as Click, so the answer is kept."""

import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from bonsai import __version__, debug, files
from bonsai.config import folders
from bonsai.errors import BonsaiError, ask

CORE = "bonsai-research"
COMMANDS, SITES, CONVERTERS = GROUPS = ("bonsai.commands", "bonsai.sites", "bonsai.converters")


class Plugin(NamedTuple):
    """One entry point."""

    group: str
    name: str
    target: str
    distribution: str
    version: str

    def load(self) -> Any:
        module, _, attributes = self.target.partition(":")
        found = import_module(module)
        for attribute in filter(None, attributes.split(".")):
            found = getattr(found, attribute)
        return found

    def load_or_fail(self) -> Any:
        try:
            return self.load()
        except (Exception, SystemExit) as error:
            raise self.broken(f"{type(error).__name__}: {error}") from error

    def broken(self, reason: str) -> BonsaiError:
        return BonsaiError(
            "PLUGIN_BROKEN",
            f"`{self.name}` from {self.distribution} {self.version} could not be loaded: {reason}",
            ask(f"Reinstall, upgrade or uninstall {self.distribution}."),
        )


class Plugins:
    def __init__(self) -> None:
        # One table for each Python environment.
        name = f"plugins-{zlib.crc32(os.fsencode(sys.prefix)):08x}.json"
        self._path = os.path.join(folders.scratch(), name)
        self._stamp = [__version__, *_stamps()]
        self._unsaved = False
        self.all: list[Plugin]
        """The core's come first, then the others by distribution."""
        self.summaries: dict[str, str]
        """What each command does, for those that have been asked."""
        try:
            with open(self._path, "rb") as file:
                stamp, plugins, summaries = json.load(file)
            if stamp == self._stamp:
                self.all, self.summaries = [Plugin(*row) for row in plugins], dict(summaries)
                return
        except (OSError, ValueError, TypeError) as error:
            debug.log("plugins", f"no table at {self._path}: {error}")
        self.all, self.summaries, self._unsaved = _discover(), {}, True

    def group(self, group: str) -> dict[str, Plugin]:
        """The plugin in force for each name. The first wins, so none shadows the core."""
        found: dict[str, Plugin] = {}
        for plugin in self.all:
            if plugin.group == group:
                found.setdefault(plugin.name, plugin)
        return found

    def remember(self, command: str, summary: str) -> None:
        self.summaries[command] = summary
        self._unsaved = True

    def save(self) -> None:
        if self._unsaved:
            table = json.dumps([self._stamp, self.all, self.summaries])
            with suppress(OSError):  # Without it, the next start is only slower.
                files.write(self._path, table.encode(), private=True)


def _stamps() -> Iterator[str]:
    """Installing or removing a distribution changes the time of its folder on the path."""
    for folder in sys.path:
        with suppress(OSError):
            yield f"{folder} {os.stat(folder).st_mtime_ns}"


def _discover() -> list[Plugin]:
    from importlib.metadata import distributions

    found: dict[tuple[str, str, str], Plugin] = {}
    for distribution in distributions():
        try:
            for point in distribution.entry_points:
                if point.group in GROUPS:
                    owner, version = str(distribution.name), str(distribution.version)
                    target = f"{point.module}:{point.attr or ''}"
                    plugin = Plugin(point.group, point.name, target, owner, version)
                    found.setdefault((point.group, point.name, owner), plugin)
        except Exception as error:  # Another package's bad metadata must not stop Bonsai.
            debug.log("plugins", f"skipped a distribution: {error!r}")
    return sorted(found.values(), key=lambda p: (p.distribution != CORE, p.distribution, p.name))
