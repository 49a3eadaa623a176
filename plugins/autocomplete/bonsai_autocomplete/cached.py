"""Values that come from the cache."""

import os
import sys
from typing import Literal

from bonsai.plugin import App

Kind = Literal["url", "key", "topic", "tag"]
LONG_LIST = 100

_KINDS: dict[str, Kind] = {
    "url": "url",
    "urls": "url",
    "key": "key",
    "keys": "key",
    "topic": "topic",
    "tag": "tag",
    "tags": "tag",
}


def kinds(label: str) -> list[Kind]:
    """What a parameter takes, going by its name and metavar, such as `URL_OR_KEY...`."""
    words = "".join(char if char.isalpha() else " " for char in label.lower()).split()
    return sorted({_KINDS[word] for word in words if word in _KINDS}, reverse=True)


def values(app: App, wanted: list[Kind], prefix: str) -> list[str]:
    """The matches of the first kind that has any, so that keys don't clutter a list of URLs."""
    for kind in wanted:
        # All of them: the shell inserts what the matches share, and a part may share more.
        if found := app.library.known(kind, prefix, sys.maxsize):
            return _by_folder(found) if kind == "url" and len(found) > LONG_LIST else found
    return []


def _by_folder(urls: list[str]) -> list[str]:
    """Cut each URL after the first site or folder in which they differ, as for file names."""
    shared = os.path.commonprefix(urls)  # noqa: RUF071 (characters are what the shell compares)
    start = max(len(shared), len("https://"))
    return [*dict.fromkeys(url[: url.find("/", start) + 1 or None] for url in urls)]
