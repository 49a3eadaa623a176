"""An HTTP and SOCKS proxy that sends every request to one loopback port, whatever its host."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class _Handler(BaseRequestHandler):
    def handle(self):
        client, proxy = self.request, self.server
        head = client.recv(65536)
        is_socks = head.startswith(b"\x05")
        if is_socks:
            client.sendall(b"\x05\x00")
            head = client.recv(512)
        proxy.heads.append(head.decode("latin-1"))
        if proxy.to is None:
            client.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", proxy.to.port)) as server, suppress(OSError):
            if is_socks:
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            elif head.startswith(b"CONNECT"):
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                server.sendall(head)
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (server if source is client else client).sendall(data)


@contextmanager
def serve_proxy():
    """Set `to` to a `Web`, or every request is refused. `heads` has each connection's first."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.daemon_threads = True
        proxy.heads, proxy.to = [], None
        proxy.place = f"127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
