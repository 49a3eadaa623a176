"""Programs that some tests need, and that a machine with only Python and make lacks."""

import os
import shutil

import pytest


def require(name):
    """The program's path. Without it the test is skipped, or in CI fails."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
