"""Real interactive shells, on a terminal, with the completion script loaded."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import termios

import pytest

from tests.support.programs import require

PATIENCE = 60
START = {
    "bash": (["--norc", "--noprofile"], 'eval "$(bonsai autocomplete bash)"'),
    "zsh": (["--no-rcs"], 'eval "$(bonsai autocomplete zsh)"'),
    "fish": (["--private"], "true"),
}
# Takes the terminal as its own, as a login would, and becomes the shell.
LOGIN = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
# Answers a Tab as usual. Any other call only reports the arguments that the shell made of the line.
SPY = """#!/bin/sh
[ "$1" = autocomplete ] && exec {bonsai} "$@"
exec {python} -ISc 'import json, sys; print("<args>", json.dumps(sys.argv[1:]), "</args>")' "$@"
"""


class Shell:
    def __init__(self, name, terminal):
        self.name = name
        self.screen = ""
        self._terminal = terminal

    def enter(self, keys):
        """Type `keys` and Enter, and give the arguments that `bonsai` was run with."""
        os.write(self._terminal, f"{keys}\r".encode())
        seen = b""
        while b"</args>" not in seen.partition(b"<args>")[2]:
            assert select.select([self._terminal], [], [], PATIENCE)[0], seen
            seen += os.read(self._terminal, 65536)
        self.screen, _, rest = seen.decode(errors="replace").partition("<args>")
        return json.loads(rest.partition("</args>")[0])


@pytest.fixture(params=START)
def shell(request, user):
    name = request.param
    require(name)
    spy = user.home / "bin/bonsai"
    spy.parent.mkdir()
    bonsai = shutil.which("bonsai", path=user.env["PATH"])
    spy.write_text(SPY.format(bonsai=bonsai, python=sys.executable))
    spy.chmod(0o755)
    env = user.env | {"PATH": f"{spy.parent}:{user.env['PATH']}", "TERM": "dumb"}
    if name == "fish":
        # Without this folder, fish starts to parse every manual page in the background.
        (user.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        setup = user.json("autocomplete").data["setup"]["fish"]
        subprocess.run(["fish", "-c", setup], env=env, check=True)
    flags, load = START[name]
    terminal, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 400))
    # The terminal would otherwise take keys typed between two prompts for a whole line.
    modes = termios.tcgetattr(theirs)
    modes[3] &= ~termios.ICANON
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    command = [sys.executable, "-c", LOGIN, name, *flags, "-i"]
    with subprocess.Popen(command, stdin=theirs, cwd=user.project, env=env) as process:
        os.close(theirs)
        try:
            session = Shell(name, terminal)
            session.enter(f"{load}; bonsai")
            yield session
        finally:
            process.kill()
            os.close(terminal)
