"""What a person sees on a real terminal."""

import os
import pty
import subprocess
from contextlib import suppress

import pytest
from click import unstyle

from tests.support.contract import fails
from tests.support.entries import put
from tests.support.user import BIN, Run, key_of

URL = "https://docs.test/page"


def on_terminal(user, *args, **env):
    screen, terminal = pty.openpty()
    env = user.env | {"TERM": "xterm", "COLUMNS": "80"} | env
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    shown = b""
    with subprocess.Popen([BIN / "bonsai", *args], env=env, cwd=user.project, **streams) as process:
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal with EIO.
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return Run(process.returncode, shown.decode().replace("\r\n", "\n"), "")


@pytest.mark.parametrize(
    ("terminal", "env", "coloured"),
    [
        (True, {}, True),
        (True, {"NO_COLOR": ""}, True),
        (True, {"NO_COLOR": "0"}, False),
        (True, {"TERM": "dumb"}, False),
        (False, {}, False),
        (False, {"FORCE_COLOR": "1"}, True),
        (False, {"FORCE_COLOR": "0"}, False),
        (False, {"FORCE_COLOR": "false"}, False),
        (False, {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
    ],
)
def test_colour(user, terminal, env, coloured):
    run = on_terminal(user, "status", URL, **env) if terminal else user.run("status", URL, **env)
    result, error = (run.out + run.err).split("would_fetch")
    assert ("\x1b[" in result, "\x1b[" in error) == (coloured, coloured)


def test_a_listing_fits_the_width_and_its_short_key_can_be_typed_back(user):
    put(user, URL, "Some words around a needle. " * 40, title="A long title. " * 20, days=35)
    text = unstyle(on_terminal(user, "search", "-q", "needle", "--full").out)
    assert [line.split()[0] for line in text.splitlines() if len(line) > 80] == ["Path:"]
    assert "stale_grace (1 month ago)" in text
    assert f"Key: {key_of(URL)[:12]}\n" in text
    assert user.json("inspect", key_of(URL)[:12]).data["normalizedUrl"] == URL


def test_sections_are_drawn_as_an_outline(user):
    put(user, URL, "# Top\n\n## Inner\n\nText.")
    text = unstyle(on_terminal(user, "inspect", URL).out)
    assert text.endswith("Top [top] (2 tokens)\n  Inner [inner] (4 tokens)\n")


def test_import_does_not_wait_on_a_terminal(user):
    fails(on_terminal(user, "import", URL, "--stdin", "--json"), "MISSING_STDIN")


def test_a_long_job_shows_a_bar_on_a_terminal_and_then_erases_it(user):
    for number in range(60):
        put(user, f"{URL}/{number}")
    assert "Indexing" not in user.run("list", "--read-only").err
    during, _, after = on_terminal(user, "list").out.partition("\x1b[A\x1b[2K")
    assert "60/60" in during
    assert "Found 60" in unstyle(after)
