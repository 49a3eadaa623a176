"""After a prune, rankers are told which pages are still in use."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.distributions import Site
from tests.support.entries import put

RANKER = """
import os, sqlite3

class Ranker:
    def __init__(self, read_only): pass
    def is_ready(self): return True
    def keep_only(self, pages):
        if os.environ.get("LOCKED"):
            raise sqlite3.OperationalError("database is locked")
        with open(os.environ["KEPT_LOG"], "a") as log:
            print(len(pages), file=log)
        return 0
"""


@pytest.fixture
def kept(user):
    """Gives, for each time that the ranker was asked to free vectors, how many pages it kept."""
    (log := user.home.parent / "kept.log").touch()
    user.env["KEPT_LOG"] = str(log)
    Site(user).install("counting", RANKER, rankers={"counting": "counting:Ranker"})
    for name in "abc":
        put(user, f"https://docs.test/{name}", f"About {name}.")
    return lambda: [*map(int, log.read_text().split())]


def test_only_a_prune_that_deletes_something_frees_vectors(user, kept):
    user.run("prune", "--url", "*/a", "--dry-run")
    user.run("prune", "--url", "*/nothing", "--yes")
    assert kept() == []
    user.run("prune", "--url", "*/a", "--yes")
    user.run("prune", "--url", "*", "--yes")
    assert kept() == [2, 0]


def test_the_pages_of_other_projects_and_of_outdated_docsets_are_kept(user, kept):
    (other := user.home / "other").joinpath(".git").mkdir(parents=True)
    put(user, "https://docs.test/theirs", "Theirs.", folder=other / ".bonsai/research")
    user.run("prune", "--url", "*/a", "--yes", cwd=other, BONSAI_STORAGE="project")
    (manual := user.home / "manual.md").write_text("# Manual\n\nText.\n")
    user.run("add", manual, "--lib", "manual")
    (docset,) = (user.data / "docsets").glob("*.sqlite")
    with closing(sqlite3.connect(docset)) as db:
        db.execute("PRAGMA user_version = 1")
    user.run("prune", "--url", "*", "--yes")
    assert kept() == [3, 2]


def test_a_ranker_that_fails_does_not_fail_the_prune(user, kept):
    pruned = user.run("prune", "--url", "*/a", "--yes", LOCKED="1")
    assert (pruned.code, pruned.out.strip()) == (0, "Deleted 1 of 1 entry.")
    assert "were kept: database is locked" in pruned.err
