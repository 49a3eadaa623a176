"""Each installed hook, run as its agent runs it: through a shell, with the event on stdin."""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.user import SITE_HOOKS

URL = "https://docs.example.com/guide"
DNS = json.dumps({"docs.example.com": ["93.184.216.34"], "wiki.example.com": ["10.0.0.7"]})
CONTEXT = {
    "claude-code": lambda out: out,
    "codex": lambda out: out,
    "cursor": lambda out: json.loads(out)["additional_context"],
    "gemini": lambda out: json.loads(out)["hookSpecificOutput"]["additionalContext"],
    "copilot": lambda out: json.loads(out)["additionalContext"],
}
FETCHERS = ["claude-code", "cursor", "gemini", "copilot"]


class Hook:
    def __init__(self, user, agent, part, scope="--local"):
        self.user, self.agent = user, agent
        self.file = Path(user.json("setup", agent, part, scope).data["path"])
        ((entry,),) = json.loads(self.file.read_text())["hooks"].values()
        (handler,) = entry.get("hooks", [entry])
        self.matcher = entry.get("matcher")
        self.command = handler.get("command") or handler["bash"]
        self.timeout = handler.get("timeoutSec") or handler["timeout"]
        self.timeout /= 1000 if agent == "gemini" else 1
        self.cwd = self.file.parent if (agent, scope) == ("cursor", "--global") else user.project

    def run(self, stdin, **env):
        feed = {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin}
        done = subprocess.run(
            ["/bin/sh", "-c", self.command],
            cwd=self.cwd,
            env=self.user.env | {"TEST_DNS": DNS} | env,
            timeout=self.timeout,
            capture_output=True,
            check=True,
            **feed,
        )
        self.err = done.stderr.decode()
        return done.stdout.decode()

    def event(self, session="one", **fields):
        project = str(self.user.project)
        common = {
            "cursor": {"conversation_id": session, "workspace_roots": [project]},
            "copilot": {"sessionId": session, "cwd": project},
        }.get(self.agent, {"session_id": session, "cwd": project})
        return json.dumps(common | fields).encode()

    def fetch(self, url=URL, prompt="", session="one", **env):
        """Why the fetch was refused, or None if it goes ahead."""
        if self.agent == "copilot":
            call = {"toolName": "web_fetch", "toolArgs": json.dumps({"url": url})}
        elif self.agent == "gemini":
            call = {"tool_name": "web_fetch", "tool_input": {"prompt": f"{prompt} {url}"}}
        else:
            call = {"tool_name": "WebFetch", "tool_input": {"url": url, "prompt": prompt}}
        assert self.matcher == call.get("tool_name", call.get("toolName"))
        reply = json.loads(self.run(self.event(session, **call), **env))
        if reply == {}:
            return None
        if self.agent == "claude-code":
            reply = reply["hookSpecificOutput"]
            assert reply["hookEventName"] == "PreToolUse"
        decision, reason = {
            "cursor": ("permission", "agent_message"),
            "gemini": ("decision", "reason"),
        }.get(self.agent, ("permissionDecision", "permissionDecisionReason"))
        assert reply[decision] == "deny"
        return reply[reason]


@pytest.fixture
def redirect(user):
    return Hook(user, "claude-code", "--redirect-fetch")


def commands(reason):
    return [line for line in reason.splitlines() if line.startswith("bonsai ")]


@pytest.mark.parametrize("scope", ["--local", "--global"])
@pytest.mark.parametrize("agent", CONTEXT)
def test_a_session_starts_with_the_projects_dashboard(user, agent, scope):
    user.note(URL, "# Guide\n\nText.", "--storage", "project", "--topic", "Größe")
    (user.project / ".bonsai.json").write_text('{"storage": "project"}')
    hook = Hook(user, agent, "--hook", scope)
    context = CONTEXT[agent](hook.run(hook.event()))
    assert "Größe" in context
    assert context.strip() == user.run("context").out.strip()


def test_a_session_starts_though_stdin_is_garbage_or_never_ends(user):
    hook = Hook(user, "cursor", "--hook")
    assert "0 entries" in CONTEXT["cursor"](hook.run(b"\xff{"))
    read, write = os.pipe()
    with open(read) as stdin, open(write, "w"):
        assert "0 entries" in CONTEXT["cursor"](hook.run(stdin))


def test_a_broken_config_stops_neither_a_session_nor_a_fetch(user, redirect):
    hook = Hook(user, "gemini", "--hook")
    (user.project / ".bonsai.json").write_text("{")
    assert json.loads(hook.run(hook.event())) == {}
    assert redirect.fetch() is None


@pytest.mark.parametrize("agent", FETCHERS)
def test_a_fetch_is_redirected_once_in_each_session(user, agent):
    hook = Hook(user, agent, "--redirect-fetch", "--global")
    selection = "--budget 2000" if agent == "copilot" else '--query "retry delay"'
    assert commands(hook.fetch(prompt="retry delay")) == [f"bonsai {URL} {selection}"]
    assert hook.fetch(f"{URL}#top", prompt="other words") is None
    assert hook.fetch() is None
    assert hook.fetch(session="two")


@pytest.mark.parametrize(
    "question", ["what's `touch x` $(touch x); touch x\n\x1b queue", "--json", "-queue \ud800"]
)
def test_the_offered_command_runs_as_written_and_runs_nothing_else(user, web, redirect, question):
    url = web.add("/a;touch$IFS'x'&(b)")
    (command,) = commands(redirect.fetch(url, question))
    assert command.isprintable()
    assert shlex.split(command)[1] == url
    done = subprocess.run(command, shell=True, cwd=user.project, env=user.env, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert not done.stdout.startswith(b"{")
    assert user.json("show", url).code == 0
    assert not (user.project / "x").exists()


def test_urls_are_picked_out_of_geminis_prompt(user):
    hook = Hook(user, "gemini", "--redirect-fetch")
    reason = hook.fetch(f"({URL}/a_(b)), and {URL}/c.", prompt="Compare")
    assert [shlex.split(line)[1] for line in commands(reason)] == [f"{URL}/a_(b)", f"{URL}/c"]
    assert hook.fetch(f"{URL}/d https://wiki.example.com/") is None
    assert hook.fetch("no link") is None


@pytest.mark.parametrize(
    "url",
    ["https://wiki.example.com/", "file:///a", "https://a:b@docs.example.com/", f"{URL}\nx", "-x"],
)
def test_a_url_that_bonsai_refuses_goes_ahead(redirect, url):
    assert redirect.fetch(url) is None


def test_a_resolver_that_hangs_does_not_hold_up_a_fetch(user, redirect):
    stub = "_socket.getaddrinfo = lambda *a, **k: __import__('time').sleep(60)\n"
    (user.home / "sitecustomize.py").write_text(
        (SITE_HOOKS / "sitecustomize.py").read_text() + stub
    )
    assert redirect.fetch(PYTHONPATH=str(user.home)) is None


def test_a_fetch_goes_ahead_when_a_retry_could_not_be_remembered(user, redirect):
    before = user.files()
    assert redirect.fetch(BONSAI_READ_ONLY="1") is None
    assert user.files() == before
    assert redirect.fetch(BONSAI_CACHE_DIR=str(redirect.file)) is None


def test_records_of_attempts_hold_no_url_and_expire(user, redirect):
    redirect.fetch()
    (record,) = (user.home / ".cache/bonsai/redirects").iterdir()
    assert "example" not in record.name + record.read_text()
    os.utime(record, (0, time.time() - 2 * 24 * 60 * 60))
    redirect.fetch(f"{URL}/other")
    assert not record.exists()


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b"\xff\x00",
        b"[1]",
        b'{"tool_input": {"url": 1}}',
        b'{"tool_name": "mcp_WebFetch", "tool_input": {"url": "https://docs.example.com/"}}',
        pytest.param(b"[" * 200_000, id="deep"),
    ],
)
def test_an_event_that_makes_no_sense_goes_ahead_quietly(redirect, stdin):
    assert (redirect.run(stdin), redirect.err) == ("{}\n", "")


@pytest.mark.parametrize("agent", FETCHERS)
def test_a_machine_without_bonsai_is_denied_nothing(user, agent):
    hook = Hook(user, agent, "--redirect-fetch")
    assert hook.run(hook.event(), PATH=str(user.home)) == ""


@pytest.mark.parametrize("words", [[], ["start"], ["fetch", "emacs"], ["start", "--new", "x"]])
def test_a_hook_from_another_version_asks_nothing(user, words):
    done = user.run("hook", *words)
    assert (done.code, done.out) == (0, "{}\n")


def test_a_hook_imports_neither_the_installer_nor_the_http_client(redirect):
    assert redirect.fetch(PYTHONVERBOSE="1")
    assert "import 'bonsai_setup.redirect'" in redirect.err
    for module in ("bonsai_setup.install", "tomlkit", "requests", "importlib.metadata"):
        assert f"import '{module}'" not in redirect.err
