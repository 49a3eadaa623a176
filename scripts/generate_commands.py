"""Write docs/commands.md from the installed commands: the core's, and those of our own plugins."""

from pathlib import Path
from typing import Any

from bonsai.cli.app import App
from bonsai.cli.introspection.describe import describe
from bonsai.cli.routing.root_group import FETCH, RootGroup
from bonsai.config.plugins import COMMANDS, CORE

PAGE = Path(__file__).parent.parent / "docs/commands.md"
PLUGINS = {f"{CORE}-{name}": name for name in ("setup", "autocomplete", "mcp", "semantic")}
OPENING = """\
# Commands

<!-- Made from the commands by `make docs`. Edit their help, not this page. -->

`bonsai` alone lists the cache. `bonsai help COMMAND` explains a command and all its flags, and
`bonsai schema COMMAND` gives the shape of its JSON.

Short flags belong to their command: `-f` is `--format` for a URL and `--file` for `import`."""

Described = dict[str, Any]
Row = tuple[str, str]


def page() -> str:
    app = App(read_only=True)
    program = describe(RootGroup(app))
    owners = {name: plugin.distribution for name, plugin in app.plugins.group(COMMANDS).items()}
    if missing := PLUGINS.keys() - owners.values():
        raise SystemExit(f"Install these from plugins/ first: {', '.join(sorted(missing))}")
    owned = [(command, owners[command["name"].split()[0]]) for command in program["commands"]]
    ours = [(command, PLUGINS.get(owner)) for command, owner in owned if owner in (CORE, *PLUGINS)]
    ours.sort(key=lambda pair: (pair[0]["name"] != FETCH, pair[1] is not None))
    index = [(_link(c["name"]), c["summary"]) for c, _ in ours if " " not in c["name"]]
    flags = [(f"`{flag['name']}`", flag["help"]) for flag in program["globalFlags"]]
    first_with: dict[Row, str] = {}
    for command, _ in ours:
        for flag in command["flags"]:
            first_with.setdefault(_flag(flag), command["name"])
    sections = (_section(command, plugin, first_with) for command, plugin in ours)
    blocks = [
        OPENING,
        _table(("Command", "What it does"), index),
        _table(("On any command, in any position", "Meaning"), flags),
        *(block for section in sections for block in section if block),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(command: Described, plugin: str | None, first_with: dict[Row, str]) -> list[str]:
    """A flag is explained under the first command that has it, and later ones link to that."""
    name = command["name"]
    flags: dict[str, list[Described]] = {}
    for flag in command["flags"]:
        flags.setdefault(first_with[_flag(flag)], []).append(flag)
    own = flags.pop(name, [])
    examples = "\n".join(command["examples"])
    return [
        f"{'###' if ' ' in name else '##'} {name}",
        f"    bonsai {name} {command['usage']}",
        _prose(command["description"].replace("\b\n", "")),
        f"From the `{plugin}` [plugin](plugins.md)." if plugin else "",
        _table(("Flag", "Meaning"), [*map(_flag, own)]),
        "\n".join(_shared(other, shared) for other, shared in flags.items()),
        f"```sh\n{examples}\n```" if examples else "",
    ]


def _shared(command: str, flags: list[Described]) -> str:
    names = ", ".join(f"`{flag['name']}`" for flag in flags)
    return f"- As for {_link(command)}: {names}"


def _flag(flag: Described) -> Row:
    first = " ".join(filter(None, [flag["name"], flag["value"]]))
    return ", ".join(f"`{name}`" for name in [first, *flag["aliases"]]), flag["help"]


def _link(name: str) -> str:
    return f"[`{name}`](#{name.replace(' ', '-')})"


def _prose(text: str) -> str:
    """Help is plain text, but for its backticks."""
    spans = text.split("`")
    spans[::2] = [span.replace("*", r"\*").replace("<", r"\<") for span in spans[::2]]
    return "`".join(spans)


def _table(heads: Row, rows: list[Row]) -> str:
    cells = ([_prose(cell).replace("|", r"\|") for cell in row] for row in rows)
    lines = [f"| {left} | {right} |" for left, right in [heads, *cells]]
    return "\n".join([lines[0], "|---|---|", *lines[1:]]) if rows else ""


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
