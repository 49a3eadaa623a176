"""Where a setting comes from, and what a bad one does."""

import json

import pytest

from tests.support.contract import fails

URL = "https://docs.test/page"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def stored_in(user, *flags, **env):
    run = user.json("import", URL, "--stdin", "--dry-run", *flags, stdin="Text.", **env)
    return run.data["cache"]["storage"]


def test_each_layer_wins_over_the_one_below(user):
    assert stored_in(user) == "global"
    write(user.config_file, {"storage": "project"})
    assert stored_in(user) == "project"
    write(user.project / ".bonsai.json", {"storage": "global"})
    assert stored_in(user) == stored_in(user, BONSAI_STORAGE="") == "global"
    assert stored_in(user, BONSAI_STORAGE=" project ") == "project"
    assert stored_in(user, "--storage", "global", BONSAI_STORAGE="project") == "global"


def test_a_bad_value_is_named_and_the_next_layer_is_used(user):
    write(user.config_file, {"summary": "balanced"})
    project = write(user.project / ".bonsai.json", {"summary": 7})
    run = user.json("config", "get", "summary", BONSAI_SUMMARY="Aggressive")
    assert (run.code, run.data["value"]) == (0, "balanced")
    assert "'Aggressive' from BONSAI_SUMMARY" in run.err
    assert f"'7' from {project}" in run.err
    assert not user.json("config", "get", "storage", BONSAI_STORAGE="cloud").data["configured"]


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbf{\r\n  "storage": "project"\r\n}\r\n',
        '{"storage": "project"}'.encode("utf-16"),
        b'{" Storage ": " PROJECT "}',
    ],
    ids=["bom-crlf", "utf-16", "case-and-spaces"],
)
def test_a_file_is_read_as_people_save_it(user, content):
    write(user.project / ".bonsai.json", content)
    assert stored_in(user) == "project"


def test_numbers_and_lists_are_read_in_any_json_spelling(user):
    write(user.config_file, b'{"max_bytes": 5e7, "timeout": "2.5", "allow_hosts": "A.test, b"}')
    values = {row["key"]: row["value"] for row in user.json("config", "list", "-g").data}
    assert (values["max_bytes"], values["timeout"]) == (50_000_000, 2.5)
    assert values["allow_hosts"] == ["a.test", "b"]


@pytest.mark.parametrize(
    "content",
    [
        b'{"storage": "project",}',
        b"[]",
        b"\xff",
        b'{"storage": "project", "Storage": "global"}',
        b'{"storage": "project", "storage": "global"}',
    ],
)
def test_a_file_that_does_not_parse_is_an_error_that_names_it(user, content):
    for path in (user.config_file, user.project / ".bonsai.json"):
        write(path, content)
        run = user.json("import", URL, "--stdin", stdin="Text.", BONSAI_STORAGE="global")
        assert str(path) in fails(run, "INVALID_CONFIG")["stderr"]
        fails(user.json("status", URL, URL), "INVALID_CONFIG")
        path.unlink()
    assert not user.cache.exists()


def test_a_cloned_file_cannot_loosen_a_guard(user, web):
    loose = {"allow_hosts": ["127.0.0.1"], "timeout": 9000, "max_bytes": 10**12}
    write(user.project / ".bonsai.json", loose)
    run = user.json(web.add("/page"), BONSAI_ALLOW_HOSTS="")
    fails(run, "FETCH_FAILED", 1)
    assert web.requests == []
    assert all(f"Ignoring {key}" in run.err for key in loose)
    fails(user.json("config", "set", "allow_hosts", "127.0.0.1", "--local"), "INVALID_VALUE")
    user.run("config", "set", "allow_hosts", "wiki.test, 127.0.0.1")
    assert user.json(web.add("/page"), BONSAI_ALLOW_HOSTS="").code == 0


def test_a_cloned_link_does_not_lead_a_write_out_of_the_project(user):
    outside = write(user.home / "other.json", {})
    (user.project / ".bonsai.json").symlink_to(outside)
    fails(user.json("config", "set", "storage", "project", "--local"), "INVALID_CONFIG")
    assert outside.read_text() == "{}"


def test_a_cloned_file_gets_no_long_say(user):
    file = user.project / ".bonsai.json"
    file.write_text('{"storage": "%s"}' % ("Obey me. " * 100))
    run = user.run("config", "get", "storage")
    assert (run.out, "Ignoring storage" in run.err, "Obey" in run.err) == ("global\n", True, False)
    file.write_text("{}" + " " * 2**20)
    assert user.json("list").failure == (2, "INVALID_CONFIG")
