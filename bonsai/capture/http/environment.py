"""Proxies and certificate authorities, as the environment names them."""

import os
import ssl
from contextlib import suppress

from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, select_proxy
from urllib3.util import parse_url

from bonsai.errors import FetchError, ask

_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_REPLACING = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_ADDING = ("SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS")


def proxy_for(origin: str) -> str | None:
    proxy = select_proxy(origin, get_environ_proxies(origin))
    if not proxy:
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


def proxy_failed(host: str, reason: str) -> FetchError:
    return FetchError(
        f"The proxy did not connect to {host}: {reason}.",
        ask("Check https_proxy and http_proxy, or name the host in no_proxy."),
    )


def named_bundles() -> dict[str, str]:
    """The variables that name trusted certificates, each with its file or folder."""
    replacing = [name for name in _REPLACING if os.environ.get(name)][:1]
    return {name: os.environ[name] for name in (*replacing, *_ADDING) if os.environ.get(name)}


def tls_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    bundles = named_bundles()
    if bundles.keys().isdisjoint(_REPLACING):
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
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
