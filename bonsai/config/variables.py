"""The environment variables that Bonsai reads, for agents that pass on only those named."""

import os
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from bonsai.config import auth
from bonsai.config.keys import CORE_KEYS
from bonsai.config.layers import Config
from bonsai.config.plugins import ECOSYSTEMS, RANKERS, Plugins
from bonsai.errors import BonsaiError

_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_CORE = (
    *("BONSAI_READ_ONLY", "BONSAI_PLAN_MODE", *(key.variable for key in CORE_KEYS)),
    *("BONSAI_DATA_DIR", "BONSAI_CONFIG_DIR", "BONSAI_CACHE_DIR", "BONSAI_*"),
    *("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"),
    *(*_PROXIES, *map(str.upper, _PROXIES)),
    *("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_EXEC_PATH"),
    *("CHROME_PATH", "SSH_AUTH_SOCK"),
)
_FOR_KEYRING = ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")
"""A command that prints a credential needs these to reach the keyring on Linux."""


class Variables(NamedTuple):
    """Names only, never values."""

    settings: list[str]
    credentials: list[str]
    """Those that the hosts in `bonsai auth list` need."""


def variables_read(config: Config, plugins: Plugins) -> Variables:
    """An ecosystem or ranker lists its own in `variables`. A glob stands for those set now."""
    declared = list(_CORE)
    for plugin in (*plugins.group(ECOSYSTEMS).values(), *plugins.group(RANKERS).values()):
        with suppress(BonsaiError):  # `doctor` reports a broken plugin.
            declared += getattr(plugin.load_or_fail(), "variables", ())
    names = [name for name in declared if "*" not in name]
    globs = [name.upper() for name in declared if "*" in name]
    names += sorted(n for n in os.environ if any(fnmatchcase(n.upper(), glob) for glob in globs))
    sources = auth.load(config).values()
    credentials = [name for each in sources for name in ([each.env] if each.env else _FOR_KEYRING)]
    return Variables([*dict.fromkeys(names)], [*dict.fromkeys(credentials)])
