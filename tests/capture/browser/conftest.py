import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bonsai.capture.browser.locate import locate
from bonsai.capture.capturer import Capturer
from bonsai.capture.records import Settings
from bonsai.errors import FetchError

REQUIRED = os.environ.get("BONSAI_TEST_BROWSER") == "required"


@pytest.fixture(scope="session")
def confined_chromium(tmp_path_factory):
    """The variables that choose a Chromium which cannot leave loopback, and its log of tries."""
    missing = pytest.fail if REQUIRED else pytest.skip
    try:
        program = locate()
    except FetchError:
        missing("Chromium is not installed")
    if sys.platform != "linux" or not shutil.which("cc"):
        missing("keeping Chromium to loopback needs Linux and a C compiler")
    folder = tmp_path_factory.mktemp("chromium")
    library, launcher, escapes = folder / "confine.so", folder / "chromium", folder / "escapes"
    source = Path(__file__).with_name("loopback_only.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    command = ["env", f"LD_PRELOAD={library}", f"TEST_ESCAPES={escapes}", program]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    launcher.chmod(0o755)
    return {"CHROME_PATH": str(launcher)}, escapes


@pytest.fixture
def chromium(confined_chromium, monkeypatch):
    variables, escapes = confined_chromium
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    yield variables
    assert not escapes.exists(), escapes.read_text()


@pytest.fixture(scope="module")
def shared_capturer():
    with Capturer(Settings(allow_hosts=("127.0.0.1",))) as capturer:
        yield capturer


@pytest.fixture
def capture(chromium, shared_capturer):
    """One browser serves a whole module, as it does a batch."""
    return shared_capturer.capture
