"""The user's credentials: reading them, choosing where they may go, and keeping them unseen."""

import os
import re
import subprocess
import threading
from collections.abc import Mapping
from urllib.parse import quote

from bonsai.capture.address import Address
from bonsai.capture.deadline import Deadline
from bonsai.capture.http.environment import proxy_for
from bonsai.capture.records import Page, Response
from bonsai.config.auth import CredentialSource, command_words, may_get_credentials
from bonsai.config.programs import find_program
from bonsai.errors import FetchError, ask

_MASK = "REDACTED"
_SHORTEST_MASKED = 8
_SHORTEST_MASKED_COOKIE = 16
"""Shorter values, such as the one in `theme=midnight`, also occur in ordinary text."""
_LONGEST_SECRET = 16 * 1024


def is_confidential(address: Address) -> bool:
    """Whether nobody on the way can read a request to `address`."""
    is_encrypted = address.origin.startswith("https:")
    return is_encrypted or (may_get_credentials(address.origin) and not proxy_for(address.origin))


class Credentials:
    """Thread-safe. A secret is read when its host is first asked, and is kept only in memory."""

    def __init__(self, sources: Mapping[str, CredentialSource]) -> None:
        self._sources = sources
        self._secrets: dict[str, str | FetchError] = {}
        self._masked: tuple[str, ...] = ()
        """A pattern for each spelling of each secret that has been read."""
        self._reading = threading.Semaphore()

    def __bool__(self) -> bool:
        return bool(self._sources)

    def headers_for(self, address: Address, deadline: Deadline) -> dict[str, str]:
        source = self._sources.get(address.authority)
        if source is None or not is_confidential(address):
            return {}
        secret = self._secret(address.authority, source, deadline)
        return {source.header: secret} if source.header else {"Authorization": f"Bearer {secret}"}

    def mask(self, text: str) -> str:
        for pattern in self._masked:
            text = re.sub(pattern, _MASK, text)
        return text

    def masked(self, response: Response) -> Response:
        """The response, with the user's credentials masked.

        Some servers repeat a credential, in a sample request or in a redirect.
        """
        body = response.body
        for pattern in self._masked:
            body = re.sub(pattern.encode(), _MASK.encode(), body)
        headers = {name: self.mask(value) for name, value in response.headers.items()}
        return response._replace(url=self.mask(response.url), headers=headers, body=body)

    def masked_page(self, page: Page) -> Page:
        """Conversion puts together a secret that entities or highlighting had taken apart."""
        if not self._masked:
            return page
        links = tuple(map(self.mask, page.links))
        return page._replace(
            title=self.mask(page.title), markdown=self.mask(page.markdown), links=links
        )

    def _secret(self, host: str, source: CredentialSource, deadline: Deadline) -> str:
        with deadline.turn(self._reading):
            if host not in self._secrets:
                try:
                    self._secrets[host] = secret = _read(host, source, deadline)
                    self._masked += _spellings(secret)
                except FetchError as error:
                    self._secrets[host] = error  # A crawl must not run the command for each page.
        found = self._secrets[host]
        if isinstance(found, FetchError):
            raise FetchError(found.message, found.next)
        return found


def _spellings(secret: str) -> tuple[str, ...]:
    """Patterns for the secret, and for its parts if it is a list of cookies or has a scheme."""
    parts = (part for part in re.split(r"[ ;]+|=(?=[^=])", secret))
    found = {secret, *(part for part in parts if len(part) >= _SHORTEST_MASKED_COOKIE)}
    found = {each for each in found if len(each) >= _SHORTEST_MASKED}
    found |= {quote(each, safe=safe) for each in found for safe in ("", "/")}
    return tuple(map(_pattern, sorted(found, key=len, reverse=True)))


def _pattern(text: str) -> str:
    """JSON and Markdown may put a backslash before any punctuation."""
    return "".join(char if char.isalnum() else rf"\\?{re.escape(char)}" for char in text)


def _read(host: str, source: CredentialSource, deadline: Deadline) -> str:
    if source.env:
        origin, secret = f"the variable {source.env}", os.environ.get(source.env, "")
    else:
        origin, secret = "its command's output", _output(host, source.command or "", deadline)
    secret = secret.removeprefix("\ufeff").strip()
    if not secret:
        raise _unusable(host, f"{origin} is empty or not set")
    if len(secret) > _LONGEST_SECRET or not (secret.isascii() and secret.isprintable()):
        raise _unusable(host, f"{origin} is not one line of ASCII, of up to 16 KiB")
    return secret if source.header else re.sub(r"(?i)^bearer +", "", secret)


def _output(host: str, command: str, deadline: Deadline) -> str:
    """What a credential's command prints.

    The command runs with no shell, and in the home folder, where a clone has no say.
    """
    seconds = deadline.remaining()
    try:
        words = command_words(command)
        program = find_program(os.path.expanduser(words[0]))
        if not program:
            raise _unusable(host, "its command is neither on PATH nor an absolute path")
        done = deadline.run(
            lambda: subprocess.run(
                [program, *words[1:]],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=os.path.expanduser("~"),
                timeout=seconds,
                start_new_session=True,  # With no terminal, it cannot prompt.
            )
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise _unusable(host, f"its command could not be run ({type(error).__name__})") from None
    if done.returncode:
        # What it printed may hold the secret.
        raise _unusable(host, f"its command failed with exit code {done.returncode}")
    return done.stdout.decode(errors="replace")


def _unusable(host: str, why: str) -> FetchError:
    return FetchError(
        f"The credential for {host} cannot be read: {why}.",
        ask(f"Fix the source that `bonsai auth list` shows, or run `bonsai auth remove {host}`."),
    )
