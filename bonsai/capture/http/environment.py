"""Proxies and certificate authorities, as the environment names them."""

import os
import re
import ssl
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.request import getproxies

import truststore
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, select_proxy
from urllib3.util import parse_url

from bonsai.config import sandbox
from bonsai.errors import FetchError, ask

_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_PORTS = {"http": 80, "https": 443}
_REPLACING = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_ADDING = ("SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS")
_DEBIAN_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
"""A Python that was built elsewhere, such as uv's, does not know of it."""


def proxy_for(origin: str) -> str | None:
    proxy = select_proxy(origin, get_environ_proxies(origin))
    if not proxy or _is_exempt(origin):
        return None
    proxy = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    with suppress(ValueError):
        parts = parse_url(proxy)
        if parts.host and parts.scheme in _PROXY_SCHEMES:
            return parts.url
    # The value may hold a password, so it is not repeated.
    raise FetchError(
        "The proxy that the environment names is not a URL that can be used.",
        ask("Correct https_proxy, http_proxy or all_proxy, as in http://proxy.example:3128."),
    )


def _is_exempt(origin: str) -> bool:
    """The forms of no_proxy that requests misses: `*.host`, `host:443`, `[::1]` and capitals."""
    parts = parse_url(origin)
    host, port = (parts.host or "").strip("[]"), parts.port or _PORTS[parts.scheme or "http"]
    for entry in getproxies().get("no", "").lower().replace(",", " ").split():
        name = re.sub(r"[\[\]]", "", entry).lstrip("*.")
        if entry == "*" or any(f".{own}".endswith(f".{name}") for own in (host, f"{host}:{port}")):
            return True
    return False


def proxy_failed(host: str, reason: str) -> FetchError:
    step = ask("Check https_proxy and http_proxy, or name the host in no_proxy.")
    return sandbox.unreachable(FetchError(f"The proxy did not connect to {host}: {reason}.", step))


def named_bundles() -> dict[str, str]:
    """The variables that name trusted certificates, each with its file or folder."""
    replacing = [name for name in _REPLACING if os.environ.get(name)][:1]
    return {name: os.environ[name] for name in (*replacing, *_ADDING) if os.environ.get(name)}


def trusted_authorities() -> str | None:
    """A whole PEM bundle for git, or None if the environment leaves it to the system's store."""
    if not _pem(named_bundles().values()):
        return None
    return authorities(DEFAULT_CA_BUNDLE_PATH)


def authorities(*more: str) -> str:
    """The certificates to trust, as PEM, for other programs.

    They are those in the files that the environment names. Unless those replace all others, the
    system's bundle and the files in `more` are added.
    """
    bundles = named_bundles()
    if not bundles.keys().isdisjoint(_REPLACING):
        return _pem(bundles.values())
    system = ssl.get_default_verify_paths().cafile or _DEBIAN_BUNDLE
    return _pem([*bundles.values(), system, *more])


def _pem(paths: Iterable[str]) -> str:
    files = filter(os.path.isfile, dict.fromkeys(paths))
    return "\n".join(Path(file).read_text("ascii", "ignore") for file in files)


def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities and certifi's, unless a variable replaces them."""
    bundles = named_bundles()
    if bundles.keys().isdisjoint(_REPLACING):
        context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    else:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    for path, name in {path: name for name, path in bundles.items()}.items():
        try:
            if name == "SSL_CERT_DIR" or os.path.isdir(path):
                context.load_verify_locations(capath=path)
            else:
                context.load_verify_locations(path)
        except OSError as error:
            raise FetchError(
                f"Could not read certificates from {path}, which {name} names: {error.strerror}.",
                ask(f"Point {name} at a PEM file, or unset it."),
            ) from None
    return context
