"""The only way out for a rendered page or git: a loopback proxy that goes through the guard."""

import re
import secrets
import selectors
import socket
import threading
from base64 import b64encode
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Self

from bonsai.capture.address import Address, parse
from bonsai.capture.browser import upstream
from bonsai.capture.deadline import Deadline
from bonsai.capture.guard import Blocked, Guard
from bonsai.capture.http.environment import proxy_for
from bonsai.capture.http.errors import explain
from bonsai.errors import BonsaiError, FetchError, ask

USER = "bonsai"

_CHUNK = 64 * 1024
_LONGEST_HEAD = 256 * 1024
_POLL = 0.02
_CLOSE = b"Connection: close\r\n"
_CHALLENGE = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="Bonsai"\r\nContent-Length: 0\r\n' + _CLOSE + b"\r\n"
)
_AUTHORIZATION = re.compile(rb"^proxy-authorization: basic (\S+)\r\n", re.I | re.M)
_INTERIM_STATUS = re.compile(rb"HTTP/\S+ +1\d\d\b", re.I)
_INTERIM_RESPONSES = re.compile(rb"\A(?:%b.*?\n\r?\n)++" % _INTERIM_STATUS.pattern, re.I | re.S)
"""Such as 103 Early Hints. They come before the real response, and a client can do without them."""


class GuardedProxy(ThreadingTCPServer):
    """Serves one page or repository, and carries at most `max_bytes` to it.

    Every user of the machine can connect to it, so it serves only a client that has its password.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, guard: Guard, deadline: Deadline, max_bytes: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.password = secrets.token_hex(16)
        self.failures: dict[tuple[str, int], FetchError] = {}
        """Why each host and port that could not be reached was not."""
        self.refusal: Blocked | None = None
        self.contacted: set[str] = set()
        self._guard = guard
        self._deadline = deadline
        self._max_bytes = max_bytes
        self._carried = 0
        self._stopped = False

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(_POLL,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped = True
        self.shutdown()
        self.server_close()

    def check_size(self) -> None:
        if self._carried > self._max_bytes:
            raise FetchError(
                f"The page is too large: it loads over {self._max_bytes:,} bytes in all.",
                ask("Raise the limit with BONSAI_MAX_BYTES."),
            )

    def carry(self, browser: socket.socket) -> None:
        browser.settimeout(self._deadline.remaining())
        request_line, _, rest = _read_head(browser).partition(b"\r\n")
        given = _AUTHORIZATION.search(rest)
        expected = b64encode(f"{USER}:{self.password}".encode())
        if not (given and secrets.compare_digest(given[1], expected)):
            browser.sendall(_CHALLENGE)
            return
        rest = rest.replace(given[0], b"")
        method, target, version = request_line.decode("latin-1").split(" ")
        tunnel = method == "CONNECT"
        address = parse(f"https://{target}" if tunnel else target)
        proxy = proxy_for(address.origin)
        with self._connect(address, proxy, tunnel) as server:
            self.contacted.add(address.host)
            if tunnel:
                browser.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                path = address.url if proxy else address.url.removeprefix(address.origin)
                extra = upstream.authorization(proxy) if proxy else b""
                headers = rest.replace(b"Proxy-Connection: keep-alive\r\n", b"", 1)
                server.sendall(f"{method} {path} {version}\r\n".encode() + _CLOSE + extra + headers)
            self._relay(browser, server, single_use=not tunnel)

    def _connect(self, address: Address, proxy: str | None, tunnel: bool) -> socket.socket:
        try:
            if not proxy:
                return self._guard.connect(address.host, address.port, self._deadline)
            self._guard.check(address.host, address.port, self._deadline)
            return upstream.connect(proxy, address, tunnel, self._deadline.remaining())
        except (FetchError, OSError) as error:
            failure = error if isinstance(error, FetchError) else explain(error, address)
            self.failures[address.host, address.port] = failure
            if isinstance(error, Blocked):
                self.refusal = error
            raise

    def _relay(self, browser: socket.socket, server: socket.socket, single_use: bool) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(browser, selectors.EVENT_READ)
            selector.register(server, selectors.EVENT_READ)
            head = b""
            while not self._stopped:
                for key, _ in selector.select(self._deadline.tick()):
                    source, sink = (server, browser) if key.fileobj is server else (browser, server)
                    data = source.recv(_CHUNK)
                    if not data:
                        return
                    self._carried += len(data)
                    self.check_size()
                    if source is server and single_use:
                        head = _INTERIM_RESPONSES.sub(b"", head + data)
                        if len(head) > _LONGEST_HEAD + _CHUNK:
                            return
                        if b"\n" not in head or _INTERIM_STATUS.match(head):
                            continue
                        # Or the client would send its next request, with our password, to the site.
                        data, single_use = head.replace(b"\n", b"\n" + _CLOSE, 1), False
                    sink.sendall(data)


class _Handler(BaseRequestHandler):
    server: GuardedProxy

    def handle(self) -> None:
        # Hanging up fails the request in the browser, which is all that the page may learn.
        with suppress(BonsaiError, OSError, ValueError):
            self.server.carry(self.request)


def _read_head(source: socket.socket) -> bytes:
    data = b""
    while b"\r\n\r\n" not in data:
        chunk = source.recv(_CHUNK)
        if not chunk or len(data) > _LONGEST_HEAD:
            raise ConnectionAbortedError
        data += chunk
    return data
