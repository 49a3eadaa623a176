"""A snapshot of which files a cache holds, cheap enough to take before every answer."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from hashlib import sha256
from operator import attrgetter

from bonsai.store.folder import CacheFolder

KEY_LENGTH = 64
_IDENTITY = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", *["st_ino"] * (os.name != "nt"))
"""On Windows, a folder's listing gives every file the inode 0, unlike a stat of the file."""


class Snapshot:
    """The state of one cache folder. Its files are looked at when first asked about."""

    def __init__(self, cache_folder: CacheFolder) -> None:
        self.folder = cache_folder
        both = cache_folder.directory, cache_folder.kept("checks")
        self.directories = list(filter(os.path.isdir, both))
        """Those of the entries and of their checks, if they exist."""
        statuses = map(os.stat, self.directories)
        self.outline = str([(status.st_ino, status.st_mtime_ns) for status in statuses])
        """Changes when a file is added, replaced or removed, but not by an edit in place."""

    @cached_property
    def stamps(self) -> dict[str, int]:
        return stamps(self.folder)

    @cached_property
    def fingerprint(self) -> str:
        names = sha256(os.fsencode("/".join(self.stamps))).hexdigest()
        return f"{names} {hash(tuple(self.stamps.values()))}"


SnapshotTaker = Callable[[CacheFolder], Snapshot]


def stamps(folder: CacheFolder) -> dict[str, int]:
    """Each file's name, with a number that changes whenever what it says may have."""
    found = _stamps(folder.directory)
    with suppress(PermissionError):  # A read goes without the checks that it cannot see, too.
        for key, stamp in _stamps(folder.kept("checks")).items():
            if (name := f"{key}.md") in found:
                found[name] ^= stamp
    return found


def stamp(folder: CacheFolder, key: str) -> int | None:
    """What `stamps` would give now for one entry, or None if it has no file."""
    own = _stamp(folder.path(key))
    return own and own ^ (_stamp(folder.kept("checks", key)) or 0)


def _stamps(folder: str) -> dict[str, int]:
    found = {}
    with suppress(FileNotFoundError, NotADirectoryError), ExitStack() as stack:
        where: str | int = folder
        if os.scandir in os.supports_fd:
            # From an open folder, a stat need not walk the path again, which saves a quarter.
            where = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, where)
        for file in stack.enter_context(os.scandir(where)):
            try:
                found[file.name] = hash(_IDENTITY(file.stat()))
            except OSError:
                # A link that leads nowhere, or a file removed since it was listed.
                if (own := _stamp(os.path.join(folder, file.name))) is not None:
                    found[file.name] = own
    return found


def _stamp(path: str) -> int | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return hash(_IDENTITY(os.stat(path, follow_symlinks=os.path.exists(path))))
    return None
