"""The library words a next step as a command line. An agent on MCP may have no shell."""

import json
import shlex

from bonsai.plugin import BonsaiError


def next_step(error: BonsaiError) -> str:
    who, step = error.next
    if who == "person":
        return f"Next: {step}"
    if arguments := _as_fetch(shlex.split(step)[1:]):
        return f"Next: call fetch with {json.dumps(arguments, ensure_ascii=False)}"
    return f"Next, in a shell: {step}"


def _as_fetch(words: list[str]) -> dict[str, str | bool] | None:
    """The arguments of the fetch tool that do what these command-line words do, if any."""
    cached = words[0] == "show"
    url, *flags = words[cached:]
    if not (cached or url.startswith(("http://", "https://"))):
        return None
    arguments: dict[str, str | bool] = {"url": url} | ({"cached": True} if cached else {})
    rest = iter(flags)
    for flag in rest:
        name, _, value = flag.partition("=")
        if name == "--section":
            arguments["section"] = value or next(rest)
        elif name in ("--outline", "--rendered"):
            arguments[name.removeprefix("--")] = True
        else:
            return None
    return arguments


def with_continuation(content: str, offset: int | None) -> str:
    return content if offset is None else f"{content}\n[Or repeat this call with offset={offset}]"
