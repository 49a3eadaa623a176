"""Each command, hook, Tab and MCP tool on a cache of one size."""

import json
import os
from itertools import count, cycle
from statistics import median
from time import perf_counter

import anyio
from mcp import Client, StdioServerParameters

from tests.benchmarks.clock import once, timed
from tests.benchmarks.corpus import url_of
from tests.benchmarks.machine import machine
from tests.support.site import publish
from tests.support.user import BIN
from tests.support.web import FILLER, serve

QUESTIONS = [
    "how do I set a timeout on a connection",
    "default value of the encoding option",
    "remove a directory and all its files",
    "which errors can be raised when reading",
    "sort in reverse order",
]
HIT = url_of(1)


def measure(corpus, size, runs):
    with machine() as user, serve() as web:
        corpus.fill(user, size)
        os.sync()
        rows = {
            "First `list`": once(user, "list"),
            "First `search`": once(user, "search", "-q", "file"),
            "First `query`": once(user, "query", "file"),
        }
        quote = user.json("show", HIT).data["title"].split()[0]
        rows |= {name: timed(user, args, runs) for name, args in _reads(quote).items()}
        rows |= _agents(user, runs) | anyio.run(_mcp, user, quote, 5 * runs)
        rows |= {
            name: timed(user, args, runs, FILLER.encode()) for name, args in _writes(corpus, web)
        }
        site = publish(
            web, {"/site/": [*map(str, range(99))]} | {f"/site/{n}": [] for n in range(99)}
        )
        rows["`crawl`, 100 small pages"] = once(user, "crawl", site)
        rows["`refresh` of those"] = once(user, "refresh", "--force", "--url", f"{site}*")
        rows["`prune` of those"] = once(user, "prune", "--yes", "--url", f"{site}*")
        rows["`doctor`"] = once(user, "doctor")
        return rows


def _reads(quote):
    questions = cycle(QUESTIONS)
    fixed = {
        "`--version`": ["--version"],
        "`--help`": ["--help"],
        "A cache hit": [HIT, "--json"],
        "A hit with `--query`": [HIT, "--query", quote],
        "`status`": ["status", HIT, "--json"],
        "`inspect`": ["inspect", HIT, "--json"],
        "`show --outline`": ["show", HIT, "--outline"],
        "`verify --quote`": ["verify", HIT, "--quote", quote],
        "`diff`": ["diff", HIT],
        "`config get`": ["config", "get", "storage"],
        "`schema`": ["schema", "list"],
        "`plugins`": ["plugins"],
        "`setup --dry-run`": ["setup", "codex", "--dry-run"],
        "`list`": ["list", "--json"],
        "`context`": ["context"],
        "`verify`": ["verify"],
        "`search`": ["search", "-q", "file error", "--json"],
    }
    return {name: args.copy for name, args in fixed.items()} | {
        "`query`": lambda: ["query", next(questions)]
    }


def _writes(corpus, web):
    serial = count()
    yield "`import`", lambda: ["import", f"https://notes.test/{next(serial)}", "--stdin"]
    yield "A cache miss", lambda: [web.add(f"/{next(serial)}", corpus.typical), "--json"]


def _agents(user, runs):
    event = json.dumps({"tool_name": "WebFetch", "tool_input": {"url": HIT, "prompt": "timeouts"}})

    def tab(line):
        return timed(user, lambda: ["autocomplete", "fish", f"--line={line}"], runs)

    return {
        "Hook: session start": timed(user, lambda: ["hook", "start", "gemini"], runs, b"{}"),
        "Hook: web fetch": timed(
            user, lambda: ["hook", "fetch", "claude-code"], runs, event.encode()
        ),
        "Tab: a command": tab("bonsai s"),
        "Tab: a URL": tab("bonsai show https://site1"),
    }


async def _mcp(user, quote, runs):
    questions, serial = cycle(QUESTIONS), count()
    tools = {
        "fetch": lambda: {"url": HIT},
        "query": lambda: {"question": next(questions)},
        "search": lambda: {"query": "file error"},
        "verify": lambda: {"url": HIT, "quote": quote},
        "import": lambda: {"url": f"https://mcp.test/{next(serial)}", "text": FILLER},
    }
    server = StdioServerParameters(
        command=str(BIN / "bonsai"), args=["mcp"], env=user.env, cwd=user.project
    )
    rows = {}
    async with Client(server) as client:
        for tool, arguments in tools.items():
            times = []
            for _ in range(runs):
                start = perf_counter()
                result = await client.call_tool(tool, arguments())
                times.append(perf_counter() - start)
                assert not result.is_error, result
            rows[f"MCP: `{tool}`"] = f"{median(times) * 1000:.0f} ms"
    return rows
