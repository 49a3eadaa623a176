"""The SDK's own client, talking to `bonsai mcp` over stdio."""

from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.user import BIN


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def _text(self, tool, arguments, failed):
        result = self.start(tool, **arguments).result(60)
        (block,) = result.content
        assert result.is_error == failed, block.text
        return block.text

    def call(self, tool, **arguments):
        return self._text(tool, arguments, failed=False)

    def fail(self, tool, **arguments):
        return self._text(tool, arguments, failed=True)


@pytest.fixture
def connect(user):
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def connect(*flags, **env):
            server = StdioServerParameters(
                command=str(BIN / "bonsai"),
                args=["mcp", *flags],
                env=user.env | env,
                cwd=user.project,
            )
            client = stack.enter_context(portal.wrap_async_context_manager(Client(server)))
            return Agent(portal, client)

        yield connect


@pytest.fixture
def agent(connect):
    return connect()
