"""The pipes to the browser, with a script in place of Chromium."""

import json
import subprocess
import sys
from pathlib import Path

from bonsai.capture.browser import supervisor

# As Chromium does, it takes a handle to read and one to write, and ends each message with a NUL.
STAND_IN = r"""
import json, msvcrt, os, sys, time

options = dict(word.partition("=")[::2] for word in sys.argv[1:])
handles = options["--remote-debugging-io-pipes"].split(",")
commands, replies = (msvcrt.open_osfhandle(int(handle), os.O_BINARY) for handle in handles)
reply = {"got": os.read(commands, 1000).decode(), "profile": options["--user-data-dir"]}
os.write(replies, json.dumps(reply).encode() + b"\0")
time.sleep(600)
"""


def test_the_browser_is_reached_over_its_pipes_and_cleared_away(desktop):
    command = [sys.executable, "-I", "-S", supervisor.__file__, sys.executable, "-c", STAND_IN]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'{}\n{"id": 1}\n')
        process.stdin.flush()
        reply = json.loads(process.stdout.read1().removesuffix(b"\0"))
        profile = Path(reply["profile"])
        had_preferences = (profile / "Default" / "Preferences").exists()
        rest, _ = process.communicate(b"\n", timeout=60)
    assert (reply["got"], had_preferences) == ('{"id": 1}\0', True)
    assert (rest, process.returncode, profile.parent.exists()) == (b"", 0, False)
