"""Where each host's credential is to be found. The user's config holds this, never the secret."""

import json
import os
import re
import shlex
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

from ada_url import URL

from bonsai.config.keys import ConfigKey
from bonsai.config.layers import Config
from bonsai.errors import BonsaiError, ask
from bonsai.secrets import redact

# Not among the ordinary keys, so no flag, variable or project file is ever asked for it.
_AUTH = ConfigKey("auth", {}, "Credentials by host.", parse=json.loads, user_only=True)
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED_HEADERS = ("host", "connection", "content-length", "transfer-encoding", "accept-encoding")
_RANDOM_RUN = re.compile(r"(?=[A-Za-z]{0,15}\d)[A-Za-z0-9]{16}")
_SHELL_OPERATORS = ("|", "||", "&&", ";", "<", ">")


class CredentialSource(NamedTuple):
    """Exactly one of `env` and `command` is set."""

    env: str | None = None
    command: str | None = None
    header: str | None = None
    """The header whose whole value the secret is. None sends it as a bearer token."""

    def checked(self) -> "CredentialSource":
        """Raises ValueError, which repeats no value, since one may be a pasted secret."""
        if not all(value is None or (isinstance(value, str) and value.strip()) for value in self):
            raise ValueError("env, command and header must be text, and not blank")
        if (self.env is None) == (self.command is None):
            raise ValueError("exactly one of env and command is needed")
        if self.env and not _VARIABLE_NAME.fullmatch(self.env):
            raise ValueError("env must be the name of a variable, not its value")
        if any(text and redact(text) != text for text in self):
            raise ValueError("that looks like the secret itself, which is never stored")
        if self.header and not _HEADER_NAME.fullmatch(self.header):
            raise ValueError("header must be the name of a header, with no colon or value")
        if self.header and self.header.lower() in _RESERVED_HEADERS:
            raise ValueError("that header cannot carry a credential")
        return self

    def check_new(self) -> None:
        """Raises ValueError for the slips of a command line, such as `--env $TOKEN`."""
        self.checked()
        unset = self.env if self.env and self.env not in os.environ else None
        if unset and (unset in os.environ.values() or _RANDOM_RUN.search(unset)):
            raise ValueError("env must be the name of a variable, with no $, and not its value")
        words = command_words(self.command or "")
        if words and os.path.basename(words[0]) in ("echo", "printf"):
            raise ValueError("that command would store the secret itself, so use env")
        if any(word in _SHELL_OPERATORS for word in words):
            raise ValueError("the command runs with no shell, so put a pipeline in a script")


def command_words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise ValueError("the command has a quote that is not closed") from None


def host_name(typed: str) -> str:
    """`host` or `host:port` in one spelling, from either of those or a URL. Raises ValueError."""
    typed = typed.strip()
    try:
        url = URL(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        url = None
    if url is None or url.protocol not in ("http:", "https:") or "*" in url.host:
        raise ValueError("the host must be one exact name or address, with a port if it needs one")
    if url.username or url.password:
        raise ValueError("the host must come without a user name or password")
    return url.host


def may_get_credentials(url: str) -> bool:
    """Whether the URL is HTTPS, or on this machine."""
    parts = URL(url)
    if parts.protocol == "https:" or parts.hostname == "localhost":
        return True
    with suppress(ValueError):
        return ip_address(parts.hostname.strip("[]")).is_loopback
    return False


def load(config: Config) -> dict[str, CredentialSource]:
    file = config.files["user"]
    try:
        stored = json.loads(file.text(_AUTH) or "{}")
        return {host_name(host): CredentialSource(**stored[host]).checked() for host in stored}
    except (ValueError, TypeError, AttributeError):
        raise BonsaiError(
            "INVALID_CONFIG",
            f"In {file.path}, auth is not an object of hosts, each with env or command.",
            ask("Correct or delete auth in that file, and use `bonsai auth add`."),
        ) from None


def save(config: Config, sources: dict[str, CredentialSource]) -> None:
    stored = {
        host: {field: value for field, value in source._asdict().items() if value}
        for host, source in sorted(sources.items())
    }
    if stored:
        config.set(_AUTH, json.dumps(stored), "user")
    else:
        config.unset(_AUTH, "user")
