"""The program that each of `workers.py`'s processes runs: jobs on stdin, outcomes on stdout."""

import faulthandler
import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue


def load(module: str) -> None:
    """A job that only imports a module."""
    import_module(module)


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Native code aborts when it runs out.
        if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < size:
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _serve(timeout: float) -> None:
    jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
    # On Windows, loading a native module can wait behind a pending read of stdin.
    requests = os.fdopen(os.dup(0), "rb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)

    def listen() -> None:
        """Apart from the work, so that the parent's end is noticed in the middle of a job."""
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with open(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere:
        os.dup2(2, 1)  # What a plugin prints must not get among the answers.
        while True:
            job = jobs.get()
            # This watchdog also ends a job that is stuck in native code.
            faulthandler.dump_traceback_later(timeout, exit=True, file=nowhere)
            try:
                outcome = job()
            except MemoryError:
                outcome = MemoryError()  # Without the traceback, which holds on to the memory.
            except Exception as error:
                outcome = error
            faulthandler.cancel_dump_traceback_later()
            with suppress(BrokenPipeError):
                pickle.dump(outcome, answers)
                answers.flush()


if __name__ == "__main__":
    gc.set_threshold(250_000)  # Converting makes many objects and few cycles.
    _limit_memory(int(sys.argv[2]))
    _serve(float(sys.argv[1]))
