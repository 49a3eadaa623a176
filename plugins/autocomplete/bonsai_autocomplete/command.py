"""`bonsai autocomplete`: how to set it up, each shell's script, and the answer to a Tab."""

import io
import os
import threading
from contextlib import redirect_stdout, suppress
from typing import NotRequired, TypedDict

import click

from bonsai.plugin import App, Inventory, Reporter, Result, command
from bonsai_autocomplete import candidates, replies, words

_PATIENCE = 2
"""Seconds after which a Tab offers nothing."""
SETUP = {
    "bash": ("Add to ~/.bashrc", 'eval "$(bonsai autocomplete bash)"'),
    "zsh": ("Add to ~/.zshrc", 'eval "$(bonsai autocomplete zsh)"'),
    "fish": (
        "Run once",
        "mkdir -p ~/.config/fish/completions"
        " && bonsai autocomplete fish > ~/.config/fish/completions/bonsai.fish",
    ),
}


class AutocompleteData(TypedDict):
    setup: NotRequired[dict[str, str]]
    script: NotRequired[str]
    refreshed: NotRequired[bool]


@command(output=AutocompleteData, examples=["autocomplete", "autocomplete zsh"])
@click.argument("shell", type=click.Choice(list(SETUP)), required=False)
@click.option("--refresh-cache", "-r", is_flag=True, help="Rebuild what completion draws on.")
@click.option("--line", hidden=True, help="Answer a Tab at the end of this command line.")
@click.option("--replacing", hidden=True, default="", help="The end of it that bash replaces.")
def autocomplete(
    app: App, shell: str | None, refresh_cache: bool, line: str | None, replacing: str
) -> Result | None:
    """Set up Tab completion for bash, zsh or fish.

    With a shell, print its script. With none, say how to load that.
    """
    if shell and line is not None:
        _answer_tab(app, shell, line, replacing)
        return None
    data: AutocompleteData = {"refreshed": _refresh(app)} if refresh_cache else {}
    if shell:
        path = os.path.join(os.path.dirname(__file__), "scripts", f"bonsai.{shell}")
        with open(path, encoding="utf-8") as file:
            data["script"] = file.read().rstrip()
        return Result(data, data["script"])
    if refresh_cache:
        done = "Completions are up to date." if data["refreshed"] else "Read-only: nothing changed."
        return Result(data, done)
    steps = (f"# {name}. {where}:\n{step}" for name, (where, step) in SETUP.items())
    return Result({"setup": {name: step for name, (_, step) in SETUP.items()}}, "\n\n".join(steps))


def _refresh(app: App) -> bool:
    if app.read_only:
        return False
    Inventory(app).refresh()
    app.library.browse(limit=1)  # Brings the index up to date, so that no Tab has to.
    return True


def _answer_tab(app: App, shell: str, line: str, replacing: str) -> None:
    """Nothing that goes wrong, or that another plugin prints, may reach the user's prompt."""
    # The user's prompt is frozen meanwhile, and the index may be another process's for long.
    watchdog = threading.Timer(_PATIENCE, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()
    typed = words.split(line, shell).words
    app.reporter = Reporter()
    app.read_only |= not {"--read-only", "--plan", "--dry-run"}.isdisjoint(typed)
    offer = candidates.Offer()
    with suppress(Exception), redirect_stdout(io.StringIO()):
        offer = candidates.offer(click.get_current_context().find_root(), typed)
    print("\n".join(replies.lines(offer, shell, line, replacing)), flush=True)
