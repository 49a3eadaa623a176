"""The skill: its file, and every command that it teaches."""

import re
import subprocess
from pathlib import Path

import frontmatter
import pytest

from tests.support.web import FILLER, page

EXAMPLE = "https://nodejs.org/api/fs.html"
BODY = f"""<p>{FILLER}</p>
<h2 id="rm">fs.rm(path)</h2><p>fs.rm tries again up to maxRetries times when a file is busy.</p>
<h2 id="file-system-flags">File system flags</h2><p>'a': Open file for appending.</p>"""


@pytest.fixture
def skill(user):
    return Path(user.json("setup", "opencode").data["path"])


def test_it_is_short_and_has_what_agents_require(user, skill):
    assert skill == user.project / ".opencode/skills/bonsai/SKILL.md"
    assert len(skill.read_text().splitlines()) < 60
    fields = frontmatter.load(skill).metadata
    assert fields["name"] == skill.parent.name
    assert 0 < len(fields["description"]) < 1024


def test_every_command_in_it_runs(user, web, skill):
    url = web.add("/api/fs.html", page("File system", BODY))
    blocks = re.findall(r"^```sh\n(.*?)^```", skill.read_text(), re.DOTALL | re.MULTILINE)
    lines = [line for block in blocks for line in re.split(r"\n(?=bonsai )", block)]
    expected = ["", "busy", "file-system-flags", "for appending", "#file-system-flags", ""]
    for line, text in zip(lines, expected, strict=True):
        done = subprocess.run(
            ["/bin/sh", "-c", line.replace(EXAMPLE, url)],
            cwd=user.project,
            env=user.env,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (line, done.stderr)
        assert text in done.stdout, line
    assert "unless recursive" in user.run("query", "fs.rm maxRetries").out


def test_an_old_copy_is_replaced(user, skill):
    current = skill.read_text()
    assert user.json("setup", "opencode", PATH="/usr/bin").data["status"] == "repaired"
    assert re.search(r"^/\S+/bonsai query ", skill.read_text(), re.MULTILINE)
    user.run("setup", "opencode")
    assert skill.read_text() == current


def test_a_checkout_with_crlf_is_not_an_edit(user, skill):
    skill.write_bytes(skill.read_bytes().replace(b"\n", b"\r\n"))
    assert user.json("setup", "opencode").data["status"] == "unchanged"


def test_an_edited_copy_is_never_replaced_or_removed(user, skill):
    edited = skill.read_text().replace("Say so.", "Say so, always.")
    skill.write_text(edited)
    assert user.json("setup", "opencode").failure == (1, "SETUP_CONFLICT")
    assert user.json("setup", "opencode", "--remove").data["status"] == "unchanged"
    assert skill.read_text() == edited


def test_removing_it_keeps_files_beside_it(user, skill):
    (notes := skill.with_name("notes.md")).write_text("Mine.")
    user.run("setup", "opencode", "--remove")
    assert list(skill.parent.iterdir()) == [notes]
