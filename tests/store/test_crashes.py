"""Each step of a write fails in turn, and the old entry or the new one survives."""

import resource
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.support.user import Run
from tests.support.web import FILLER, page

FAULTS = Path(__file__).parents[1] / "support/faults.py"
URL = "https://docs.test/note"
TOKEN = "ghp_" + "aB3" * 12


def failing(user, how, when, *args, stdin=""):
    command = [sys.executable, FAULTS, how, str(when), *args]
    done = subprocess.run(
        command, input=stdin, env=user.env, cwd=user.project, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return Run(done.returncode, done.stdout, done.stderr)


@pytest.mark.parametrize(
    ("how", "storage", "new"),
    [
        ("kill", "global", "Second version."),
        ("ENOSPC", "global", "Second version."),
        ("EACCES", "project", "Second version."),
        ("kill", "project", f"Second version, which moves out of the project: {TOKEN}"),
    ],
)
def test_a_failed_write_loses_nothing(user, tmp_path, how, storage, new):
    user.env["BONSAI_STORAGE"] = storage
    user.note(URL, "First version.")
    user.run("list")
    shutil.copytree(user.home, tmp_path / "before")
    for step in count(1):
        run = failing(user, how, step, "import", URL, "--stdin", "--json", stdin=new)
        if run.code == 99:
            break
        served = user.run(URL)
        assert (served.out.strip(), served.err) in [("First version.", ""), (new, "")]
        if run.code == 0:
            assert served.out.strip() == new
        elif how != "kill":
            assert run.failure == (1, "IO_ERROR")
        if served.out.strip() == new:
            assert user.run("show", URL, "--revision", 1).out.strip() == "First version."
        assert user.json("list").envelope["summary"]["total"] == 1
        shutil.rmtree(user.home)
        shutil.copytree(tmp_path / "before", user.home)
    assert step > 6


def test_prune_and_doctor_clear_what_a_killed_write_left(user):
    user.note(URL, "First version.")
    user.note("https://docs.test/other", "Other.")
    for args in (["doctor", "--fix"], ["prune", "--url", "*/other", "--yes"]):
        for step in count(1):
            run = failing(user, "kill", step, "import", URL, "--stdin", stdin="First version.")
            assert run.code == -9
            if list(user.cache.glob("*.tmp*")):
                break
        assert user.run(*args).code == 0
        assert not list(user.cache.glob("*.tmp*"))


@pytest.mark.parametrize("how", ["ENOSPC", "EACCES"])
def test_a_page_that_cannot_be_stored_is_still_printed(user, web, how):
    url = web.add("/page", page("First"))
    run = failing(user, how, "all", url, "--json")
    assert (run.code, run.data["cache"]["stored"]) == (0, False)
    assert "# First" in run.data["content"]
    assert "Not cached" in run.err

    user.age(user.json(url).data["cache"]["path"], 35)
    web.add("/page", page("Second"))
    assert "# Second" in failing(user, how, "all", url).out
    assert "# First" in user.run("show", url).out


def test_a_disk_that_takes_no_more_bytes(user, web):
    """The limit on file size makes the kernel refuse real writes, SQLite's too."""
    user.note(URL, "About kettles.")
    url = web.add("/page", page(body=f"<p>{FILLER * 9}</p>"))

    def full(*args):
        done = subprocess.run(
            ["bonsai", *args],
            env=user.env,
            cwd=user.project,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "drains that queue" in full(url)
    assert URL in full("search", "-q", "kettles")
    assert len(list(user.cache.iterdir())) == 1
    assert user.json("search", "-q", "kettles").envelope["summary"]["total"] == 1
