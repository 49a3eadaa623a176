"""Read-only mode: every command answers, and nothing at all is written."""

import pytest

from tests.support.entries import put

URL = "https://docs.test/page"


def everything(user):
    return user.files(), sorted(user.home.rglob("*"))


def test_no_command_writes_a_file_or_makes_a_folder(user, web):
    put(user, URL, "A needle.")
    put(user, stale := web.add("/stale"), days=35)
    before = everything(user)

    def data(*args):
        run = user.json(*args, "--read-only", stdin="A note.")
        assert run.code == 0, run.out
        return run.data

    fetched = data(web.add("/new"), stale, URL, "--topic", "new")
    assert [row["cache"]["status"] for row in fetched] == ["would_fetch", "would_refresh", "hit"]
    assert data("import", URL, "--stdin", "--storage", "project")["dryRun"]
    assert data("status", URL)["status"] == data("inspect", URL)["status"] == "hit"
    assert len(data("list")) == data("context")["total"] == 2
    assert len(data("search", "-q", "needle")) == 1
    assert data("prune", "--url", "*")["wouldPruneCount"] == 2
    assert data("config", "set", "summary", "balanced")["status"] == "would_set"
    assert data("--help")["commands"]
    assert everything(user) == before


@pytest.mark.parametrize(
    ("flags", "env", "read_only"),
    [
        (["--plan"], {"BONSAI_READ_ONLY": "0"}, True),
        ([], {"BONSAI_READ_ONLY": "1"}, True),
        ([], {"BONSAI_READ_ONLY": " TRUE "}, True),
        ([], {"BONSAI_READ_ONLY": "false", "BONSAI_PLAN_MODE": "yes"}, True),
        ([], {"BONSAI_READ_ONLY": "0", "BONSAI_PLAN_MODE": ""}, False),
    ],
)
def test_any_switch_turns_it_on_and_none_turns_it_off(user, flags, env, read_only):
    data = user.json("config", "set", "storage", "project", *flags, **env).data
    assert (data["dryRun"], user.config_file.exists()) == (read_only, not read_only)


def test_a_dry_run_that_is_refused_writes_nothing_either(user):
    before = everything(user)
    assert user.json("prune", "--dry-run").failure == (2, "MISSING_FILTER")
    assert user.json(URL, "--nonsense", "--dry-run").failure == (2, "UNKNOWN_FLAG")
    assert everything(user) == before
