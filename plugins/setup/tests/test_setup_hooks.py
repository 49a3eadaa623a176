"""Installing, repairing and removing hooks."""

import json
import os
import shlex
import stat
import subprocess
import sys

import jsonschema
import pytest

EVERYTHING = {
    "claude-code": ["--hook", "--skill", "--mcp", "--redirect-fetch"],
    "codex": ["--hook", "--skill", "--mcp"],
    "cursor": ["--hook", "--skill", "--mcp", "--redirect-fetch"],
    "gemini": ["--hook", "--skill", "--mcp", "--redirect-fetch"],
    "copilot": ["--hook", "--skill", "--mcp", "--redirect-fetch"],
    "opencode": ["--skill", "--mcp"],
}
MARK = {"managedBy": "bonsai"}
OURS = {"type": "command", "command": "bonsai context", "timeout": 10} | MARK
THEIRS = {"type": "command", "command": "echo hello"}
ORIGINAL = "startup|resume|clear|compact"


def start(*groups):
    return {"hooks": {"SessionStart": list(groups)}}


@pytest.fixture
def settings(user):
    path = user.project / ".claude/settings.json"
    path.parent.mkdir()
    return path


def agent_files(user):
    return {path: state for path, state in user.files().items() if ".cache" not in path.parts}


@pytest.mark.parametrize(
    ("agent", "file", "expected"),
    [
        (
            "claude-code",
            ".claude/settings.json",
            start({"matcher": f"{ORIGINAL}|fork", "hooks": [OURS]}),
        ),
        ("codex", ".codex/hooks.json", start({"matcher": ORIGINAL, "hooks": [OURS]})),
        (
            "gemini",
            ".gemini/settings.json",
            start({"hooks": [OURS | {"command": "bonsai hook start gemini", "timeout": 10000}]}),
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            {
                "version": 1,
                "hooks": {
                    "sessionStart": [{"command": "bonsai hook start cursor", "timeout": 10} | MARK]
                },
            },
        ),
        (
            "copilot",
            ".github/hooks/bonsai.json",
            {
                "version": 1,
                "hooks": {
                    "sessionStart": [
                        {
                            "type": "command",
                            "bash": "bonsai hook start copilot",
                            "powershell": "& bonsai hook start copilot",
                            "timeoutSec": 10,
                        }
                        | MARK
                    ]
                },
            },
        ),
    ],
)
def test_each_agent_gets_its_own_format(user, agent, file, expected):
    path = user.project / file
    data = user.json("setup", agent).data
    specified = {
        "agent": agent,
        "scope": "project",
        "path": str(path),
        "binCommand": "bonsai",
        "status": "installed",
        "dryRun": False,
    }
    assert specified.items() <= data.items()
    assert json.loads(path.read_text()) == expected
    assert path.read_text() == json.dumps(json.loads(path.read_text()), indent=2) + "\n"


@pytest.mark.parametrize("scope", ["--local", "--global"])
@pytest.mark.parametrize("agent", EVERYTHING)
def test_every_part_previews_installs_once_and_goes(user, agent, scope):
    def statuses(*flags):
        return [part["status"] for part in user.json("setup", agent, scope, *flags).data["parts"]]

    parts = EVERYTHING[agent]
    assert statuses(*parts, "--dry-run") == ["would_install"] * len(parts)
    assert user.files() == {}
    assert statuses(*parts) == ["installed"] * len(parts)
    installed = agent_files(user)
    assert {path.is_relative_to(user.project) for path in installed} == {scope == "--local"}
    assert statuses(*parts) == ["unchanged"] * len(parts)
    assert statuses("--remove", "--read-only").count("would_remove") == len(parts)
    assert agent_files(user) == installed
    assert statuses("--remove").count("removed") == len(parts)
    left = agent_files(user)
    assert not any("bonsai" in f"{path.name}{text}" for path, (text, _) in left.items())
    assert set(statuses("--remove")) == {"unchanged"}
    assert agent_files(user) == left


def test_remove_with_a_part_leaves_the_others(user, settings):
    user.run("setup", "claude-code", "--hook", "--redirect-fetch")
    assert user.json("setup", "claude-code", "--redirect-fetch", "--remove").code == 0
    assert list(json.loads(settings.read_text())["hooks"]) == ["SessionStart"]


def test_a_stale_command_is_repaired_and_the_users_choices_stay(user, settings):
    stale = OURS | {"command": 'node "/old/run.js" context', "timeout": 30}
    settings.write_text(json.dumps(start({"matcher": "startup", "hooks": [THEIRS, stale]})))
    assert user.json("setup", "claude-code", "--dry-run").data["status"] == "would_repair"
    assert user.json("setup", "claude-code").data["status"] == "repaired"
    repaired = {"matcher": "startup", "hooks": [THEIRS, OURS | {"timeout": 30}]}
    assert settings.read_text() == json.dumps(start(repaired))
    user.run("setup", "claude-code", "--remove")
    assert settings.read_text() == json.dumps(start({"matcher": "startup", "hooks": [THEIRS]}))


@pytest.mark.parametrize(
    ("agent", "file", "status", "matcher"),
    [
        ("claude-code", ".claude/settings.json", "repaired", f"{ORIGINAL}|fork"),
        ("codex", ".codex/hooks.json", "unchanged", ORIGINAL),
    ],
)
def test_the_originals_entry_is_ours(user, agent, file, status, matcher):
    path = user.project / file
    path.parent.mkdir()
    path.write_text(json.dumps(start({"matcher": ORIGINAL, "hooks": [OURS]})))
    assert user.json("setup", agent).data["status"] == status
    assert json.loads(path.read_text()) == start({"matcher": matcher, "hooks": [OURS]})


@pytest.mark.parametrize(
    ("bom", "indent", "newline"), [("", "\t", "\n"), ("\ufeff", 4, "\r\n"), ("", None, "\n")]
)
def test_the_rest_of_the_file_keeps_its_bytes(user, settings, bom, indent, newline):
    def saved(data):
        text = json.dumps(data, indent=indent, ensure_ascii=False).replace("1.5", "1.50")
        return (bom + text.replace("\n", newline)).encode()

    before = {"z": "größe 盆栽", **start({"hooks": [THEIRS]}), "a": 1.5}
    settings.write_bytes(saved(before))
    user.run("setup", "claude-code")
    after = json.loads(settings.read_bytes())
    assert len(after["hooks"]["SessionStart"]) == 2
    assert settings.read_bytes() == saved(after)
    user.run("setup", "claude-code", "--remove")
    assert settings.read_bytes() == saved(before)


def test_a_link_and_its_targets_permissions_stay(user, settings):
    target = user.home / "dotfiles.json"
    target.write_text(" \n")
    target.chmod(0o640)
    settings.symlink_to(target)
    user.run("setup", "claude-code")
    assert settings.is_symlink()
    assert "bonsai context" in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_gemini_keeps_its_comments(user):
    path = user.project / ".gemini/settings.json"
    path.parent.mkdir()
    before = '// Mine.\n{\n  "url": "http://a/*b" // Why.\n  /* Off: "x": 1, */\n}\n'
    path.write_text(before)
    user.run("setup", "gemini", "--hook", "--mcp")
    assert '"http://a/*b", // Why.\n  /* Off: "x": 1, */\n  "hooks": {' in path.read_text()
    user.run("setup", "gemini", "--remove")
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (b'{"a": 1,}', "not valid JSON"),
        (b"// A comment\n{}", "not valid JSON"),
        (b'{"a": NaN}', "NaN is not JSON"),
        (b"[]", "its top level is not an object"),
        (b'{"hooks": []}', "`hooks` is not an object"),
        (b'{"hooks": null}', "`hooks` is not an object"),
        (b'{"hooks": {"SessionStart": {}}}', "`hooks.SessionStart` is not a list"),
        (b'{"hooks": {"SessionStart": ["x"]}}', "`hooks.SessionStart.0` is not an object"),
        (b'{"hooks": {"SessionStart": [{"hooks": 1}]}}', "0.hooks` is not a list"),
        (b'{"hooks": {"PreToolUse": 1}}', "`hooks.PreToolUse` is not a list"),
        (b'{"hooks": {}, "hooks": {}}', "appears twice"),
        ("{}".encode("utf-16"), "UTF-8"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_file_is_refused_and_no_part_is_written(user, settings, text, problem):
    settings.write_bytes(text)
    before = agent_files(user)
    done = user.json("setup", "claude-code", *EVERYTHING["claude-code"])
    assert done.failure == (1, "INVALID_HOOK_FILE")
    assert problem in done.envelope["stderr"]
    assert str(settings) in done.envelope["next"]["do"]
    assert agent_files(user) == before


def test_a_pipe_in_the_files_place_is_not_waited_for(user, settings):
    os.mkfifo(settings)
    assert user.json("setup", "claude-code").failure == (1, "INVALID_HOOK_FILE")


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["emacs"], "UNKNOWN_AGENT"),
        ([], "MISSING_ARGUMENT"),
        (["codex", "-g", "--project"], "CONFLICTING_FLAGS"),
        (["codex", "--skill", "--redirect-fetch"], "UNSUPPORTED_HOOK"),
        (["opencode", "--hook"], "UNSUPPORTED_HOOK"),
    ],
)
def test_bad_usage(user, args, code):
    assert user.json("setup", *args).failure == (2, code)
    assert agent_files(user) == {}


def test_the_project_is_found_from_a_folder_inside_it(user, settings):
    assert user.json("setup", "claude-code", cwd=settings.parent).data["path"] == str(settings)


def test_a_home_kept_in_git_is_not_the_project(user):
    (user.home / ".git").mkdir()
    (folder := user.home / "scratch").mkdir()
    path = user.json("setup", "codex", cwd=folder).data["path"]
    assert path == str(folder / ".codex/hooks.json")


@pytest.mark.parametrize(
    ("agent", "variable", "paths"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ["moved/skills", "moved/.claude.json"]),
        ("codex", "CODEX_HOME", [".agents/skills", "moved/config.toml"]),
        ("gemini", "GEMINI_CLI_HOME", ["moved/.gemini/skills", "moved/.gemini/settings.json"]),
        ("copilot", "COPILOT_HOME", ["moved/skills", "moved/mcp-config.json"]),
        ("opencode", "XDG_CONFIG_HOME", ["moved/opencode/skills", "moved/opencode/opencode.json"]),
    ],
)
def test_an_agents_moved_folder_is_followed(user, agent, variable, paths):
    data = user.json(
        "setup", agent, "-g", "--skill", "--mcp", **{variable: user.home / "moved"}
    ).data
    skills, servers = (user.home / path for path in paths)
    assert data["scope"] == "user"
    assert (skills / "bonsai/SKILL.md").is_file()
    assert stat.S_IMODE(servers.stat().st_mode) == 0o600


@pytest.mark.parametrize("as_module", [False, True])
def test_off_the_path_the_hook_names_bonsai_in_full(user, settings, as_module):
    script = user.home / "Jo's tools/bonsai"
    script.parent.mkdir()
    script.symlink_to(os.path.join(os.path.dirname(sys.executable), "bonsai"))
    launcher = [sys.executable, "-P", "-m", "bonsai"] if as_module else [str(script)]
    where = {"cwd": user.project, "env": user.env | {"PATH": "/usr/bin:/bin"}, "text": True}
    data = json.loads(
        subprocess.check_output([*launcher, "setup", "claude-code", "--json"], **where)
    )
    assert data["data"]["binCommand"] == shlex.join(launcher)
    assert "other machines" in data["data"]["notes"][0]
    (group,) = json.loads(settings.read_text())["hooks"]["SessionStart"]
    printed = subprocess.check_output(group["hooks"][0]["command"], shell=True, **where)
    assert printed.startswith("bonsai cache: 0 entries")


def test_a_person_reads_what_was_done_and_what_is_left(user):
    done = user.run("setup", "codex")
    assert done.out == f"Installed: session hook in {user.project}/.codex/hooks.json\n"
    assert "/hooks" in done.err
    assert user.run("setup", "codex").err == ""


def test_the_output_matches_its_schema(user):
    schema = json.loads(user.run("schema", "setup").out)
    jsonschema.validate(user.json("setup", "gemini", *EVERYTHING["gemini"]).envelope, schema)
