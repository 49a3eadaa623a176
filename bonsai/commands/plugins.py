from typing import Literal, TypedDict

from bonsai.cli import human
from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.result import Result
from bonsai.cli.root import Root
from bonsai.config.plugins import CORE, Plugin
from bonsai.errors import BonsaiError


class PluginData(TypedDict):
    kind: str
    name: str
    distribution: str
    version: str
    status: Literal["ok", "broken", "ignored"]
    problem: str | None


@command(output=list[PluginData])
def plugins(app: App) -> Result:
    """List the installed plugins, and whether each loads."""
    app.plugins.rediscover()  # A plugin whose source was edited in place may have a new summary.
    rows = examine(app)
    table = [
        (
            row["kind"],
            row["name"],
            f"{row['distribution']} {row['version']}",
            row["problem"] or "ok",
        )
        for row in rows
    ]
    return Result(rows, human.columns(table) or "No plugins are installed.")


def examine(app: App) -> list[PluginData]:
    root = Root(app)
    return [_examine(app, root, p) for p in sorted(app.plugins.all) if p.distribution != CORE]


def _examine(app: App, root: Root, plugin: Plugin) -> PluginData:
    row: PluginData = {
        "kind": plugin.group.removeprefix("bonsai.").removesuffix("s"),
        "name": plugin.name,
        "distribution": plugin.distribution,
        "version": plugin.version,
        "status": "ok",
        "problem": None,
    }
    if plugin.reserved:
        return row | {"status": "ignored", "problem": "A command cannot have this name."}
    owner = app.plugins.group(plugin.group)[plugin.name]
    if owner != plugin:
        return row | {"status": "ignored", "problem": f"{owner.distribution} has this name."}
    try:
        if row["kind"] == "command":
            root.get_command(root.context(), plugin.name)
        else:
            plugin.load_or_fail()
    except BonsaiError as error:
        return row | {"status": "broken", "problem": error.message}
    return row
