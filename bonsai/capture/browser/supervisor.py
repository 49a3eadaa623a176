"""A script that runs the browser, and clears up after it.

It is a process of its own so that it also clears up after a Bonsai that was killed. Its stdin has
the browser's preferences on the first line, and then a command on each, until an empty line or the
end. The browser replies on its stdout.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

_FOLDERS = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "TEMP")
_PR_SET_CHILD_SUBREAPER = 36


def supervise(command: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    _adopt_orphans()
    folder = tempfile.mkdtemp(prefix="bonsai-browser-")
    try:
        preferences = Path(folder, "profile", "Default", "Preferences")
        preferences.parent.mkdir(parents=True)
        preferences.write_bytes(sys.stdin.buffer.readline())
        for_browser, for_us = os.pipe()
        with _start(command, folder, for_browser) as browser:
            try:
                os.close(for_browser)
                os.close(1)  # Bonsai must see the replies end when the browser does.
                commands = os.fdopen(for_us, "wb")
                while line := sys.stdin.buffer.readline().strip():
                    commands.write(line + b"\0")
                    commands.flush()
            finally:
                kill_with_children(browser.pid)
                browser.kill()  # If taskkill failed, waiting for it would never end.
    finally:
        _reap_orphans()
        _remove(folder)


def _start(command: list[str], folder: str, commands: int) -> subprocess.Popen[bytes]:
    """Start the browser so that it reads from the file `commands` and replies on our stdout."""
    profile = os.path.join(folder, "profile")
    command = [*command, f"--user-data-dir={profile}", "--remote-debugging-pipe"]
    # Chromium puts a socket in TMPDIR, and a socket's path must be short.
    env = os.environ | dict.fromkeys(_FOLDERS, folder) | {"TMPDIR": ".", "TMP": folder}
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(file) for file in (commands, 1)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        command.append(f"--remote-debugging-io-pipes={handles[0]},{handles[1]}")
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
    else:
        # Chromium reads from file descriptor 3 and writes to 4.
        command = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command]
        options = {"stdin": commands, "start_new_session": True}
    return subprocess.Popen(command, cwd=folder, env=env, **options)


def _adopt_orphans() -> None:
    """Become the parent of the browser's processes once their own parent has ended.

    In a container, nothing else may ever reap the browser's processes.
    """
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _reap_orphans() -> None:
    give_up = time.monotonic() + 3
    with suppress(ChildProcessError):
        while sys.platform == "linux" and time.monotonic() < give_up:
            if os.waitpid(-1, os.WNOHANG) == (0, 0):
                time.sleep(0.005)


def kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _remove(folder: str) -> None:
    # A dying process can still finish a write.
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.02)


if __name__ == "__main__":
    supervise(sys.argv[1:])
