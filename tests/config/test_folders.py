"""Where the cache and the config files are."""

from pathlib import Path

from bonsai.config import folders
from tests.support.contract import fails, in_shell

URL = "https://docs.test/page"


def cache_folder(user, **options):
    return Path(user.json("status", URL, **options).data["cachePath"]).parent


def test_our_variable_wins_over_xdg_and_that_over_the_home(user, tmp_path):
    xdg = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path / "xdg"))
    own = dict.fromkeys(("BONSAI_DATA_DIR", "BONSAI_CONFIG_DIR"), str(tmp_path / "own"))
    for env, data, config in [
        (dict.fromkeys(xdg | own, ""), user.data, user.config_file.parent),
        (xdg, tmp_path / "xdg/bonsai", tmp_path / "xdg/bonsai"),
        (xdg | own, tmp_path / "own", tmp_path / "own"),
    ]:
        assert cache_folder(user, **env) == data / "research"
        user.run("config", "set", "summary", "balanced", **env)
        assert "balanced" in (config / "config.json").read_text()


def test_an_existing_folder_wins_over_the_native_one(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr("appdirs.system", "darwin")
    assert folders.data() == str(tmp_path / "Library/Application Support/bonsai")
    (tmp_path / ".local/share/bonsai").mkdir(parents=True)
    assert folders.data() == str(tmp_path / ".local/share/bonsai")


def test_a_deleted_working_folder_is_named_as_the_cause(user):
    run = in_shell(user, "mkdir gone && cd gone && rmdir ../gone && bonsai list --json")
    assert "working folder" in fails(run, "IO_ERROR", 1)["stderr"]


def test_the_project_is_the_nearest_marked_folder_upward(user):
    user.env["BONSAI_STORAGE"] = "project"
    deep = user.project / "src/deep"
    deep.mkdir(parents=True)
    assert cache_folder(user, cwd=deep) == user.project_cache
    (deep.parent / ".bonsai.json").write_text("")
    assert cache_folder(user, cwd=deep) == deep.parent / ".bonsai/research"
    assert cache_folder(user, cwd=user.home) == user.home / ".bonsai/research"
