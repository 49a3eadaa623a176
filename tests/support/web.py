"""A real web server on loopback, whose answers a test sets."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FILLER = "Each widget keeps its own queue, and drains that queue before it closes. " * 8


def page(title="Widgets", body=f"<p>{FILLER}</p>"):
    """A small documentation page with navigation around it."""
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        f'<nav><a href="/">Site home</a></nav><main><h1>{title}</h1>{body}</main></body></html>'
    )


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    etag: str | None = None
    """Sent as the ETag, and answered with 304 when the client has it."""


@dataclass
class Request:
    path: str
    headers: dict
    status: int | None = None


class Web:
    def __init__(self, port):
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self.routes = {}
        self.requests = []

    def add(self, path, reply=None, **fields):
        """Serve `reply` at `path` and give its URL.

        `reply` is a body (with `Reply`'s other fields as keywords), a `Reply`, or a function of
        the request handler. The function returns a `Reply`, or writes its own bytes and None.
        """
        if not callable(reply) and not isinstance(reply, Reply):
            reply = Reply(page() if reply is None else reply, **fields)
        self.routes[path] = reply
        return self.origin + path

    @property
    def paths(self):
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web = self.server.web
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()})
        web.requests.append(request)
        route = web.routes.get(self.path, Reply("Not Found", 404, "text/plain"))
        reply = route(self) if callable(route) else route
        if reply is None:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        request.status = reply.status
        if reply.etag and request.headers.get("if-none-match") == reply.etag:
            request.status, body = 304, b""
        self.send_response(request.status)
        headers = {"Content-Type": reply.type, "Content-Length": len(body), "ETag": reply.etag}
        for name, value in (headers | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        pass  # Clients hang up on purpose.


@contextmanager
def serve(tls=None):
    """Run a server until the block ends. `tls` is an `ssl.SSLContext`."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.web = Web(server.server_port)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.web.origin = server.web.origin.replace("http:", "https:")
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server.web
        finally:
            server.shutdown()
