"""Processes that convert pages. Unlike a thread, one can be stopped and its memory capped.

`ProcessPoolExecutor` would not do: its workers outlive a parent that is killed, and one page that
crashes or hangs a worker ends the work on all the others.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from bonsai import debug
from bonsai.capture import worker_process
from bonsai.capture.errors import SAVE_BY_HAND
from bonsai.errors import FetchError

T = TypeVar("T")

MAX_WORKERS = 4
"""More would only wait: one process does all the downloading and storing."""
MEMORY = 1536 * 1024 * 1024
"""Bytes that a worker may take, where the system can hold it to that."""


class Workers(ThreadPoolExecutor):
    """Each thread hands its jobs to a process of its own, started when it is first needed."""

    def __init__(self, timeout: float, memory: int = MEMORY) -> None:
        self._count = min(os.cpu_count() or 1, MAX_WORKERS)
        super().__init__(self._count)
        # -P keeps the working folder, which may be a stranger's project, off the import path.
        program = [sys.executable, "-P", "-m", worker_process.__name__]
        self._command = [*program, str(timeout), str(memory)]
        self._memory = memory
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(self._run, partial(job, *args, **kwargs))

    def preload(self, module: str) -> None:
        """Start every process now, and have it import what the jobs will need."""
        for _ in range(self._count):
            self.submit(worker_process.load, module)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)
        for process in [*self._processes.values()]:
            process.kill()
        super().shutdown(wait)
        while self._processes:
            _end(self._processes.popitem()[1])

    def _run(self, job: Callable[[], T]) -> T:
        thread = threading.get_ident()
        if thread not in self._processes:
            # In its own session, Ctrl-C reaches it only as the end of its input.
            self._processes[thread] = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if debug.enabled("workers") else subprocess.DEVNULL,
                start_new_session=True,
            )
        process = self._processes[thread]
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            outcome: T | Exception = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _end(self._processes.pop(thread))
            raise self._overrun() from error
        if isinstance(outcome, MemoryError):
            raise self._overrun()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _overrun(self) -> FetchError:
        return FetchError(
            "Converting the page crashed or took too long, "
            f"or it needed over {self._memory >> 20:,} MiB of memory.",
            SAVE_BY_HAND,
        )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()
