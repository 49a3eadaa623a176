"""A setting's value: from a flag, else the environment, the project, the user, or its default."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from bonsai.config import folders
from bonsai.config.file import ConfigFile, Scope
from bonsai.config.keys import ConfigKey
from bonsai.errors import BonsaiError, ask, run

LONGEST_QUOTED = 80
"""A cloned file's value is not passed on at length to whoever reads the warning."""


class Setting(NamedTuple):
    value: Any
    configured: bool


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError as error:
        step = ask("Change to a folder that exists.")
        raise BonsaiError("IO_ERROR", "The working folder has been deleted.", step) from error


class Config:
    def __init__(
        self, warn: Callable[[str], None], *, read_only: bool, flags: Mapping[str, str]
    ) -> None:
        self.project = folders.project(_working_folder())
        self.files: dict[Scope, ConfigFile] = {
            "project": ConfigFile("project", os.path.join(self.project, folders.PROJECT_FILE)),
            "user": ConfigFile("user", os.path.join(folders.config(), "config.json")),
        }
        self.read_only = read_only
        self._flags = flags
        self._warn = warn

    def __getitem__(self, key: ConfigKey) -> Any:
        return self.setting(key).value

    def setting(self, key: ConfigKey, scope: Scope | None = None) -> Setting:
        """The value in force, or with `scope` the value in that file alone."""
        for source, text in list(self._layers(key, scope)):
            try:
                return Setting(key.value_of(text), configured=True)
            except ValueError as error:
                quoted = repr(text) if len(text) <= LONGEST_QUOTED else "with a long value"
                self._warn(f"Ignoring {key.name} {quoted} from {source}: {error}.")
        return Setting(key.default, configured=False)

    def _layers(self, key: ConfigKey, scope: Scope | None) -> Iterator[tuple[str, str]]:
        if scope is None:
            if key.name in self._flags:
                yield f"--{key.name}", self._flags[key.name]
            if text := os.environ.get(key.variable, "").strip():
                yield key.variable, text
        for file in [self.files[scope]] if scope else self.files.values():
            if (stored := file.text(key)) is None:
                continue
            if key.user_only and file.scope == "project":
                self._warn(f"Ignoring {key.name} in {file.path}: only the user's config sets it.")
            else:
                yield file.path, stored

    def overriding(self, key: ConfigKey, scope: Scope) -> str | None:
        """The variable or file above `scope` that sets `key` too, if there is one."""
        above = [key.variable, self.files["project"].path if scope == "user" else None]
        with suppress(BonsaiError):  # A broken file is reported where its value is needed.
            return next((source for source, _ in self._layers(key, None) if source in above), None)
        return None

    def set(self, key: ConfigKey, text: str, scope: Scope) -> Any:
        """Store the value that `text` spells, and give that value."""
        try:
            value = key.value_of(text)
        except ValueError as error:
            message = f"{text!r} is not a value for {key.name}: {error}."
            raise BonsaiError("INVALID_VALUE", message, run("help", "config")) from error
        if key.user_only and scope == "project":
            raise BonsaiError(
                "INVALID_VALUE",
                f"{key.name} loosens a guard, so a file that others clone cannot set it.",
                ask("Set it without --local."),
            )
        self._store(key, value, scope)
        return value

    def unset(self, key: ConfigKey, scope: Scope) -> None:
        self._store(key, None, scope)

    def _store(self, key: ConfigKey, value: Any, scope: Scope) -> None:
        fields = self.files[scope].edited(key, value)
        if not self.read_only:
            self.files[scope].save(fields)
