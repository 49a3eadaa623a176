"""A project's symbolic links, which may have come with a clone."""

import subprocess

import pytest

from tests.support.programs import require

LINKS = {
    "file": (".claude/settings.json", "settings.json", "--hook"),
    "folder": (".claude", "", "--hook"),
    "skills": (".claude/skills", "", "--skill"),
    "servers": (".mcp.json", "settings.json", "--mcp"),
}


@pytest.fixture
def outside(user):
    folder = user.home / "outside"
    folder.mkdir()
    (folder / "settings.json").write_text("{}")
    return folder


def link(user, name, target, *, tracked):
    path = user.project / name
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(target)
    for words in (["init"], ["add", "."])[: 1 + tracked]:
        subprocess.run([require("git"), *words], cwd=user.project, check=True, capture_output=True)


@pytest.mark.parametrize(("name", "target", "part"), LINKS.values(), ids=LINKS)
def test_a_cloned_link_leads_no_write_outside(user, outside, name, target, part):
    link(user, name, outside / target, tracked=True)
    before = user.files(outside)
    assert user.json("setup", "claude-code", part).failure == (1, "INVALID_HOOK_FILE")
    assert user.files(outside) == before


def test_a_link_to_nothing_makes_no_file(user, outside):
    link(user, ".claude/settings.json", outside / "new", tracked=False)
    assert user.json("setup", "claude-code").failure == (1, "INVALID_HOOK_FILE")
    assert not (outside / "new").exists()


def test_the_user_s_own_link_may_lead_outside(user, outside):
    link(user, ".claude", outside, tracked=False)
    user.run("setup", "claude-code")
    assert "bonsai context" in (outside / "settings.json").read_text()


def test_a_cloned_link_may_lead_elsewhere_in_the_project(user):
    link(user, ".claude/settings.json", "../common.json", tracked=True)
    user.run("setup", "claude-code")
    assert "bonsai context" in (user.project / "common.json").read_text()
