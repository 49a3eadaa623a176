"""A command that goes wrong still ends in an envelope."""

import os

import pytest

from tests.support.contract import fails

MODULE = """
from bonsai.plugin import command

@command()
def faulty(app):
    "Go wrong."
    return {}["absent"]

faulty.format_epilog = lambda *args: 1 / 0
"""


@pytest.fixture(autouse=True)
def installed(user, tmp_path):
    info = tmp_path / "site/faulty-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: faulty\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[bonsai.commands]\nfaulty = faulty:faulty\n")
    (info.parent / "faulty.py").write_text(MODULE)
    user.env["PYTHONPATH"] += f"{os.pathsep}{info.parent}"


def test_a_crash_shows_its_traceback_only_under_debug(user):
    assert "KeyError" in fails(user.json("faulty"), "INTERNAL_ERROR", 1)["stderr"]
    assert "faulty.py" in user.run("faulty", DEBUG="bonsai:*").err


def test_help_that_cannot_be_built(user):
    fails(user.json("faulty", "--help"), "META_RENDER_FAILED", 1)
