"""`bonsai mcp` in an agent's list of MCP servers."""

from collections.abc import Sequence

from bonsai_setup.agents import Servers
from bonsai_setup.errors import conflict
from bonsai_setup.launcher import is_launcher
from bonsai_setup.parts import Change
from bonsai_setup.settings import Settings

_NAME = "bonsai"


class ServerEntry:
    def __init__(self, file: Settings, servers: Servers, launcher: Sequence[str]) -> None:
        self.path = file.path
        self._file = file
        self._servers = servers
        self._launcher = launcher
        self._keys = (servers.key, _NAME)

    def install(self) -> Change:
        if _NAME not in self._file.fields(self._keys[:1]):
            self._file.put(self._keys, {**self._servers.fields, **self._command(["mcp"])})
            return "installed"
        arguments = self._arguments()
        if arguments is None:
            raise conflict(self.path, f"another server named `{_NAME}`")
        server = self._file.fields(self._keys)
        stale = {k: v for k, v in self._command(arguments).items() if server.get(k) != v}
        for key, value in stale.items():
            self._file.put((*self._keys, key), value)
        return "repaired" if stale else "unchanged"

    def remove(self) -> Change:
        if self._arguments() is None:
            return "unchanged"
        self._file.drop(self._keys)
        return "removed"

    def _command(self, arguments: Sequence[str]) -> dict[str, object]:
        program, *rest = words = [*self._launcher, *arguments]
        return (
            {"command": program, "args": rest} if self._servers.splits_args else {"command": words}
        )

    def _arguments(self) -> list[str] | None:
        """`mcp` and any flags that the user put after it. None if the server is not ours."""
        if self._servers.splits_args:
            program = self._file.fields(self._keys).get("command")
            found = [program, *self._file.members((*self._keys, "args"))]
        else:
            found = self._file.members((*self._keys, "command"))
        words = [str(word) for word in found]
        if "mcp" in words and is_launcher(words[: words.index("mcp")]):
            return words[words.index("mcp") :]
        return None
