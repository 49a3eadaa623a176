import json

import pytest

from tests.support.contract import conforms, fails, follow


def test_set_get_and_unset_default_to_the_users_file(user):
    stored = user.json("config", "set", "storage", "project")
    assert list(stored.data.items()) == [
        ("key", "storage"), ("value", "project"), ("scope", "user"), ("dryRun", False),
        ("status", "set"),
    ]  # fmt: skip
    assert user.config_file.read_text() == '{\n  "schemaVersion": 1,\n  "storage": "project"\n}\n'
    got = user.json("config", "get", "storage")
    assert got.data == {"key": "storage", "value": "project", "configured": True}
    removed = user.json("config", "unset", "storage")
    assert removed.data == {"key": "storage", "scope": "user", "dryRun": False, "status": "unset"}
    assert json.loads(user.config_file.read_text()) == {"schemaVersion": 1}
    assert not user.json("config", "get", "storage").data["configured"]
    for name, run in (("set", stored), ("get", got), ("unset", removed)):
        conforms(user, f"config {name}", run)


def test_scopes_as_a_person_sees_them(user):
    def out(*args):
        return user.run("config", *args).out

    assert out("set", "summary=balanced", "--local") == "Set summary = balanced (project)\n"
    assert out("get", "summary") == out("get", "summary", "-p") == "balanced\n"
    assert out("get", "summary", "-g") == "conservative (not configured)\n"
    assert out("list").split()[:4] == ["storage", "global", "summary", "balanced"]
    assert out("unset", "summary", "--project") == "Unset summary (project)\n"
    assert not user.config_file.exists()


def test_list_says_which_keys_are_configured(user):
    run = user.json("config", "list", BONSAI_SUMMARY="aggressive")
    assert run.data[:2] == [
        {"key": "storage", "value": "global", "configured": False},
        {"key": "summary", "value": "aggressive", "configured": True},
    ]
    conforms(user, "config list", run)
    scoped = user.json("config", "list", "--global", BONSAI_SUMMARY="aggressive")
    assert not any(row["configured"] for row in scoped.data)


def test_config_alone_lists_its_subcommands(user):
    run = user.json("config")
    assert run.data["topic"] == "config"
    assert [row["id"] for row in run.data["commands"]] == [
        f"config {name}" for name in ("get", "list", "set", "unset")
    ]
    conforms(user, "config", run)
    assert user.run("config").out == user.run("help", "config").out


def test_a_dry_run_changes_nothing_and_a_write_keeps_unknown_keys(user):
    file = user.project / ".bonsai.json"
    file.write_text(before := '{"team": {"owner": "Größe"}, "Summary": "balanced"}')
    would_set = user.json("config", "set", "storage", "project", "-p", "--dry-run").data
    would_unset = user.json("config", "unset", "summary", "-p", "--dry-run").data
    assert (would_set["status"], would_set["dryRun"]) == ("would_set", True)
    assert (would_unset["status"], would_unset["dryRun"]) == ("would_unset", True)
    assert file.read_text() == before
    user.run("config", "set", "summary", "aggressive", "-p")
    after = {"schemaVersion": 1, "team": {"owner": "Größe"}, "summary": "aggressive"}
    assert json.loads(file.read_text()) == after


def test_set_warns_when_a_higher_layer_hides_the_value(user):
    run = user.run("config", "set", "storage", "project", BONSAI_STORAGE="global")
    assert "BONSAI_STORAGE also sets storage" in run.err
    assert user.run("config", "set", "storage", "global", "--local").err == ""
    assert ".bonsai.json also sets storage" in user.run("config", "set", "storage", "project").err


@pytest.mark.parametrize(
    ("line", "code", "step_shows"),
    [
        ("get colour", "UNKNOWN_KEY", "summary"),
        ("unset colour", "UNKNOWN_KEY", "summary"),
        ("set storage cloud", "INVALID_VALUE", "global, project"),
        ("set timeout 0", "INVALID_VALUE", "Seconds"),
        ("set converter=", "INVALID_VALUE", "builtin"),
        ("set storage project --global --local", "CONFLICTING_FLAGS", "--local"),
    ],
)
def test_refusals(user, line, code, step_shows):
    assert step_shows in follow(user, fails(user.json("config", *line.split()), code)).out
    assert not user.config_file.exists()


def test_a_config_folder_that_cannot_be_made(user):
    (user.home / ".config").write_text("a file")
    fails(user.json("config", "set", "storage", "project"), "CONFIG_DIR_UNAVAILABLE", 1)
