"""What `bonsai doctor` checks: that each installed hook can still start."""

import os
import shlex
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import get_args

from bonsai.plugin import App, BonsaiError, Finding, run
from bonsai_setup.agents import AGENTS
from bonsai_setup.drafts import Scope, project_of
from bonsai_setup.install import Installer, PartName


def check_hooks(app: App) -> Iterator[Finding]:
    for agent, scope in product(AGENTS, get_args(Scope)):
        try:
            hooks = Installer(agent, scope, project_of(app)).hooks()
            broken = [
                name for name, hook in hooks.items() if not all(map(_starts, hook.commands()))
            ]
        except BonsaiError as error:
            yield Finding(error.message, error.next, serious=False)
            continue
        for name in broken:
            yield Finding(
                f"Bonsai's {name} in {hooks[name].path} runs a program that is not there.",
                run("setup", agent, f"--{name}", *["--global"] * (scope == "user")),
                repair=partial(_repair, app, agent, scope, name),
            )


def _starts(command: str) -> bool:
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        return False
    # The TypeScript Bonsai's hook may be `node /path/to/script`.
    scripts = filter(os.path.isabs, arguments)
    return shutil.which(program) is not None and all(map(os.path.exists, scripts))


def _repair(app: App, agent: str, scope: Scope, name: PartName) -> str:
    installer = Installer(agent, scope, project_of(app))
    outcomes = installer.install([name])
    installer.save()
    return " ".join(["It now runs this Bonsai.", *installer.advice(outcomes)])
