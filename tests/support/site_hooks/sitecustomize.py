"""Loaded into every Python process of the suite: no connection may leave loopback.

`TEST_DNS` stubs the resolver. It is JSON: a name, and the list of addresses that it has. A list
of lists gives a different answer to each look-up, the last one from then on. Other names do not
resolve. A forbidden connection is refused, and noted in the file that `TEST_ESCAPES` names.
"""

import ipaddress
import json
import os
import socket
import sys
from collections import Counter

_real_getaddrinfo = socket.getaddrinfo
_lookups = Counter()


def _getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    name = host.decode() if isinstance(host, bytes) else host
    names = {"localhost": ["127.0.0.1"]} | json.loads(os.environ.get("TEST_DNS", "{}"))
    addresses = names.get(name, [host])
    if addresses and isinstance(addresses[0], list):
        addresses = addresses[min(_lookups[name], len(addresses) - 1)]
        _lookups[name] += 1
    numeric = flags | socket.AI_NUMERICHOST
    return [
        a for at in addresses for a in _real_getaddrinfo(at, port, family, type, proto, numeric)
    ]


def _is_loopback(host):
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


socket.getaddrinfo = _getaddrinfo
sys.addaudithook(_audit)
