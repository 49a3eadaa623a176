import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from bonsai.errors import FetchError
from tests.support.web import Reply, page

SHELL = '<div id="app"></div><script src="/app.js"></script>'
RENDER = """
import sys
from bonsai.capture.capturer import Capturer
from bonsai.capture.records import Settings
with Capturer(Settings(allow_hosts=("127.0.0.1",))) as capturer:
    capturer.capture(sys.argv[1], rendered=True)
"""


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link] if link.readlink().is_relative_to(folder) else []
    return found


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_behind(web, chromium, tmp_path, ending):
    asked, release = threading.Event(), threading.Event()
    url = web.add("/", lambda handler: asked.set() or (release.wait(30) and Reply(page())))
    env = os.environ | chromium | dict.fromkeys(["HOME", "TMPDIR"], str(tmp_path))
    command = [sys.executable, "-c", RENDER, url]
    with subprocess.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        assert asked.wait(30)
        assert len(processes_in(tmp_path)) > 3
        process.send_signal(ending) if ending else release.set()
    release.set()
    assert process.returncode == -(ending or 0)
    # After a kill, the clearing up goes on by itself.
    for _ in range(200 if ending in (signal.SIGTERM, signal.SIGKILL) else 0):
        time.sleep(0.05 if processes_in(tmp_path) else 0)
    assert (processes_in(tmp_path), list(tmp_path.iterdir())) == ([], [])


def test_a_missing_browser_says_how_to_get_one(web, failure, monkeypatch, tmp_path):
    monkeypatch.setenv("CHROME_PATH", str(tmp_path / "absent"))
    error = failure(web.add("/", SHELL))
    assert "needs a browser" in error.message
    assert "apt install chromium" in error.next.do


def test_an_http_error_starts_no_browser(web, failure, monkeypatch, tmp_path):
    monkeypatch.setenv("CHROME_PATH", str(tmp_path / "absent"))
    assert failure(web.add("/", SHELL, status=403)).status == 403


def test_a_program_that_does_not_start_is_reported(web, failure, monkeypatch):
    monkeypatch.setenv("CHROME_PATH", "false")
    assert "did not start" in failure(web.add("/"), rendered=True).message


def test_the_browser_listens_on_no_port(web, chromium, capturer, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    capturer().capture(web.add("/"), rendered=True)
    files = set()
    for process in processes_in(tmp_path):
        with suppress(OSError):
            files |= {os.readlink(file) for file in process.with_name("fd").iterdir()}
    rows = [
        row.split() for t in Path("/proc/net").glob("tcp*") for row in t.read_text().split("\n")
    ]
    listening = {f"socket:[{row[9]}]" for row in rows if row[3:4] == ["0A"]}
    assert any(file.startswith("socket:") for file in files)
    assert listening
    assert not listening & files


def test_a_browser_that_died_is_replaced(web, chromium, capturer, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    capture = capturer().capture

    def kill_browser(handler):
        os.killpg(os.getpgid(int(processes_in(tmp_path)[0].parent.name)), signal.SIGKILL)

    with pytest.raises(FetchError, match="The browser failed"):
        capture(web.add("/fatal", kill_browser), rendered=True)
    assert capture(web.add("/"), rendered=True).title == "Widgets"


def test_a_page_that_crashes_does_not_end_the_others(
    web, chromium, capturer, tmp_path, monkeypatch
):
    launcher = tmp_path / "chromium"
    program = shlex.quote(chromium["CHROME_PATH"])
    launcher.write_text(f'#!/bin/sh\nexec {program} --js-flags=--max-old-space-size=64 "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("CHROME_PATH", str(launcher))
    asked, release = threading.Event(), threading.Event()
    slow = web.add("/slow", lambda handler: asked.set() or (release.wait(30) and Reply(page())))
    crash = "<script>for (;;) (window.all ??= []).push(new Array(1e6).fill(0.5))</script>"
    capture = capturer().capture
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(capture, slow, rendered=True)
        try:
            assert asked.wait(30)
            with pytest.raises(FetchError, match="the page crashed"):
                capture(web.add("/crash", crash), rendered=True)
            assert capture(web.add("/"), rendered=True).title == "Widgets"
        finally:
            release.set()
        assert waiting.result().title == "Widgets"
