"""Loaded into every Python process of the suite: no connection may leave loopback.

`TEST_DNS` stubs the resolver. It is JSON: a name, and the list of addresses that it has. A list
of lists gives a different answer to each look-up, the last one from then on. Other names do not
resolve. A forbidden connection is refused, and noted in the file that `TEST_ESCAPES` names.

The suite starts thousands of processes, and most never use the network. So this patches `_socket`,
which `socket` calls, and imports the slower modules only when they are needed.
"""

import _socket
import os
import sys

_real_getaddrinfo = _socket.getaddrinfo
_lookups = {}


def _getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    import json

    name = host.decode() if isinstance(host, bytes) else host
    names = {"localhost": ["127.0.0.1"]} | json.loads(os.environ.get("TEST_DNS", "{}"))
    addresses = names.get(name, [host])
    if addresses and isinstance(addresses[0], list):
        _lookups[name] = _lookups.get(name, 0) + 1
        addresses = addresses[min(_lookups[name], len(addresses)) - 1]
    numeric = flags | _socket.AI_NUMERICHOST
    return [
        a for at in addresses for a in _real_getaddrinfo(at, port, family, type, proto, numeric)
    ]


def _is_loopback(host):
    import ipaddress

    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _audit(event, args):
    if event not in ("socket.connect", "socket.sendto") or not isinstance(args[1], tuple):
        return
    if not _is_loopback(args[1][0]):
        with open(os.environ["TEST_ESCAPES"], "a") as escapes:
            escapes.write(f"{args[1]}\n")
        raise ConnectionRefusedError(f"the test suite forbids a connection to {args[1]}")


_socket.getaddrinfo = _getaddrinfo
sys.addaudithook(_audit)
