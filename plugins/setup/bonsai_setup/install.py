"""Installing and removing the parts of one agent's setup."""

from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from bonsai.plugin import BonsaiError, ask
from bonsai_setup.agents import AGENTS, Place
from bonsai_setup.drafts import Drafts, Scope
from bonsai_setup.errors import UNSUPPORTED_HOOK
from bonsai_setup.hook_entry import HookEntry
from bonsai_setup.launcher import ON_PATH, launcher
from bonsai_setup.parts import Change, Part
from bonsai_setup.server_entry import ServerEntry
from bonsai_setup.settings import Settings
from bonsai_setup.skill import Skill

PartName = Literal["hook", "skill", "mcp", "redirect-fetch"]


class Outcome(NamedTuple):
    part: PartName
    path: Path
    change: Change


class Installer:
    """Nothing is written until `save`.

    Parts may share a file, so each is made only once the one before it has finished.
    """

    def __init__(self, name: str, scope: Scope, project: Path) -> None:
        self.launcher = launcher()
        self._name = name
        self._agent = AGENTS[name]
        self._scope = scope
        self._drafts = Drafts(self._agent, scope, project)

    def install(self, names: Sequence[PartName]) -> list[Outcome]:
        """With no names, the one part that tells the agent of Bonsai."""
        parts = ((name, next(self._parts(name))) for name in names or self._supported()[:1])
        return [Outcome(name, part.path, part.install()) for name, part in parts]

    def remove(self, names: Sequence[PartName]) -> list[Outcome]:
        """With no names, every part."""
        parts = ((name, part) for name in names or self._supported() for part in self._parts(name))
        return [Outcome(name, part.path, part.remove()) for name, part in parts]

    def save(self) -> None:
        self._drafts.save()

    def hooks(self) -> dict[PartName, HookEntry]:
        names = [name for name in self._supported() if name in ("hook", "redirect-fetch")]
        return {name: self._hook(name) for name in names}

    def advice(self, installed: Sequence[Outcome]) -> Iterator[str]:
        """What the user has still to do, or should know."""
        changed = {outcome.part for outcome in installed if outcome.change != "unchanged"}
        hooks, servers = self._agent.hooks, self._agent.servers
        if hooks and hooks.advice and changed & {"hook", "redirect-fetch"}:
            yield hooks.advice
        if servers.project_advice and "mcp" in changed and self._scope == "project":
            yield servers.project_advice
        if any(outcome.part == "mcp" for outcome in installed) and not _has_mcp():
            yield (
                "The server needs the mcp plugin, which is not installed. It is plugins/mcp in "
                "Bonsai's repository, and `bonsai mcp` prints the command that installs it."
            )
        if changed and self.launcher != ON_PATH:
            yield (
                "`bonsai` on PATH is not this Bonsai, so its full path was used, which will not "
                "work on other machines. Put it on PATH and run setup again."
            )

    def _supported(self) -> list[PartName]:
        hooks = self._agent.hooks
        lacking = {"hook": not hooks, "redirect-fetch": not (hooks and hooks.fetch)}
        return [name for name in get_args(PartName) if not lacking.get(name)]

    def _parts(self, name: PartName) -> Iterator[Part]:
        """The part in each file that may hold it. The first is the one that counts."""
        if name == "skill":
            yield Skill(self._drafts.open(self._agent.skills, "bonsai", "SKILL.md"), self.launcher)
        elif name == "mcp":
            servers = self._agent.servers
            if servers.preferred and self._drafts.open(servers.preferred).path.exists():
                yield ServerEntry(self._settings(servers.preferred), servers, self.launcher)
            yield ServerEntry(self._settings(servers.place), servers, self.launcher)
        else:
            yield self._hook(name)

    def _hook(self, name: PartName) -> HookEntry:
        hooks = self._agent.hooks
        event = hooks and (hooks.start if name == "hook" else hooks.fetch)
        if not hooks or not event:
            step = ask(f"Leave out --{name}. With --skill, the agent learns to use Bonsai itself.")
            raise BonsaiError(UNSUPPORTED_HOOK, f"{self._name} has no hook for --{name}.", step)
        kind = "start" if name == "hook" else "fetch"
        words = ("hook", kind, self._name) if event.reply else ("context",)
        return HookEntry(self._settings(hooks.place), hooks, event, (*self.launcher, *words))

    def _settings(self, place: Place) -> Settings:
        return Settings(self._drafts.open(place), place)


def _has_mcp() -> bool:
    return bool(entry_points(group="bonsai.commands", name="mcp"))
