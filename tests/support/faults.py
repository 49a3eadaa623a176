"""Runs `bonsai`, failing its Nth step on the disk: `faults.py kill|ENOSPC|EACCES N ARGS...`.

N may be `all`. The exit code is 99 if the command took fewer steps than that.
"""

import errno
import os
import signal
import sys

from bonsai.cli.main import run

how, when, *args = sys.argv[1:]
steps = 0


def step(path):
    global steps
    steps += 1
    if when in ("all", str(steps)):
        if how == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        code = getattr(errno, how)
        raise OSError(code, os.strerror(code), path)


def audit(event, values):
    writes = event == "open" and values[2] & (os.O_WRONLY | os.O_RDWR)
    changes = writes or event in ("os.rename", "os.remove", "os.mkdir")
    if changes and str(values[0]).startswith(os.environ["HOME"]):
        step(values[0])


def fsync(descriptor):
    """Stands for a write that stops half way."""
    if when in ("all", str(steps + 1)):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
    step(None)


os.fsync = fsync
sys.addaudithook(audit)
code = run(args)
sys.exit(code if when == "all" or steps >= int(when) else 99)
