"""Whole processes, timed beside `python -c "import click"`."""

import subprocess
import sys
from statistics import median
from time import perf_counter

from tests.support.user import BIN

FLOOR = [sys.executable, "-c", "import click"]
# A child inherits its parent's peak memory, so a small process stands between.
_PEAK = """
import os, sys
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
print("", os.wait4(pid, 0)[2].ru_maxrss, file=sys.stderr)
"""


def _run(user, command, stdin=b""):
    start = perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, env=user.env, cwd=user.project)
    took = perf_counter() - start
    assert done.returncode == 0, (command, done.stdout[-500:], done.stderr[-500:])
    return took, done.stderr


def _with_peak(user, args, stdin=b""):
    took, err = _run(user, [sys.executable, "-S", "-c", _PEAK, BIN / "bonsai", *args], stdin)
    return took, int(err.split()[-1]) >> (20 if sys.platform == "darwin" else 10)


def once(user, *args):
    took, megabytes = _with_peak(user, args)
    return f"{took:.1f} s, {megabytes} MB"


def timed(user, args, runs, stdin=b""):
    """`args` gives the arguments of the next run."""
    _run(user, [BIN / "bonsai", *args()], stdin)
    pairs = [
        (_run(user, [BIN / "bonsai", *args()], stdin)[0], _run(user, FLOOR)[0]) for _ in range(runs)
    ]
    took, ratio = median(took for took, _ in pairs), median(took / floor for took, floor in pairs)
    return f"{took * 1000:.0f} ms, {ratio:.1f}x, {_with_peak(user, args(), stdin)[1]} MB"
