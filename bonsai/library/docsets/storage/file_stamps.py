"""Noticing that local files have changed, without reading them."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bonsai import urls

_UNWATCHED = ("node_modules", "__pycache__")


def stamp(path: str, folder: int | None = None) -> int:
    """Differs once a file is edited, or a folder gains or loses a name. 0 if it is absent.

    `folder` is the descriptor of an open folder, from which a relative path starts.
    """
    try:
        status = os.stat(path, dir_fd=folder)
    except (OSError, ValueError):
        return 0
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def of_paths(paths: Iterable[str]) -> str:
    return urls.digest(str([*map(stamp, paths)]))[:16]


def any_changed_since(paths: Iterable[str], moment_ns: int) -> bool:
    for path in paths:
        with suppress(OSError, ValueError):
            if moment_ns <= os.stat(path).st_mtime_ns <= time.time_ns():
                return True
    return False


def of_trees(paths: Iterable[str]) -> str:
    """One stamp for these files, and all the files in these folders."""
    found = sorted(file for path in paths for file in _files_under(path))
    return urls.digest("\n".join(f"{file} {stamp(file)}" for file in found))[:16] if found else ""


def _files_under(top: str) -> Iterator[str]:
    if not os.path.isdir(top):
        yield top
    folders = [top]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _UNWATCHED:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    yield entry.path


def changed_files(source: str, known: Iterable[tuple[str, int]]) -> list[str]:
    """The paths, relative to an added folder or beside an added file, whose stamps differ now."""
    base = os.path.join(source if os.path.isdir(source) else os.path.dirname(source), "")
    # A question stats every file of every added folder. From an open folder, that is a sixth
    # quicker, since the way to it is walked only once. Windows cannot open a folder.
    try:
        folder = os.open(base, os.O_RDONLY)
    except (OSError, ValueError):
        return [path for path, before in known if stamp(base + path) != before]
    try:
        return [path for path, before in known if stamp(path or ".", folder) != before]
    finally:
        os.close(folder)
