"""A throwaway user for measurements."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.user import User


@contextmanager
def machine():
    with tempfile.TemporaryDirectory(prefix="bonsai-bench-") as folder:
        os.environ.setdefault("TEST_ESCAPES", os.devnull)
        user = User(Path(folder).resolve())
        del user.env["PYTHONPATH"]  # The suite's network fence would be timed too.
        yield user
