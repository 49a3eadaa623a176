"""Where Bonsai keeps things."""

import os
from collections.abc import Callable

import appdirs

PROJECT_FILE = ".bonsai.json"


def data() -> str:
    """The global cache, and all that is kept about any cache on this machine."""
    return _folder("BONSAI_DATA_DIR", "XDG_DATA_HOME", ".local/share", appdirs.user_data_dir)


def config() -> str:
    return _folder("BONSAI_CONFIG_DIR", "XDG_CONFIG_HOME", ".config", appdirs.user_config_dir)


def scratch() -> str:
    """For files that are only there for speed, such as the plugin table."""
    return _folder("BONSAI_CACHE_DIR", "XDG_CACHE_HOME", ".cache", appdirs.user_cache_dir)


def _folder(own: str, xdg: str, in_home: str, native: Callable[..., str]) -> str:
    if path := os.environ.get(own):
        return os.path.abspath(path)
    if path := os.environ.get(xdg):
        return os.path.abspath(os.path.join(path, "bonsai"))
    # The TypeScript Bonsai uses these folders on macOS too. And appdirs would take a variable
    # that is set but empty for the working folder.
    usual = os.path.join(os.path.expanduser("~"), *in_home.split("/"), "bonsai")
    if xdg in os.environ or os.path.isdir(usual):
        return usual
    return native("bonsai", appauthor=False)


def project(start: str) -> str:
    """The nearest folder from `start` upward that holds `.bonsai.json` or `.git`, else `start`."""
    folder = start
    while not any(os.path.lexists(os.path.join(folder, name)) for name in (PROJECT_FILE, ".git")):
        folder, child = os.path.dirname(folder), folder
        if folder == child:
            return start
    return folder
