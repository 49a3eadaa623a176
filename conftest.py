import importlib
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.user import User
from tests.support.web import serve

importlib.import_module("tests.support.site_hooks.sitecustomize")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def loopback_only(tmp_path_factory, monkeypatch):
    """Fail any test in which a process tried to connect beyond loopback."""
    escapes = tmp_path_factory.mktemp("network") / "escapes"
    monkeypatch.setenv("TEST_ESCAPES", str(escapes))
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("BONSAI_"):
            monkeypatch.delenv(name)
    yield
    assert not escapes.exists(), escapes.read_text()


@pytest.fixture
def user(tmp_path):
    return User(tmp_path.resolve() / "home")


@pytest.fixture
def web():
    with serve() as server:
        yield server
