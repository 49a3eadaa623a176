"""A look at which files a cache holds, cheap enough to take before every answer."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from bonsai.store.root import Root

KEY_LENGTH = 64


def stamps(root: Root) -> dict[str, int]:
    """Each entry file's name, with a number that changes whenever what it says may have."""
    found = {name: stamp for name, stamp in _stamps(root.folder) if name.endswith(".md")}
    for key, stamp in _stamps(root.kept("checks")):
        if (name := f"{key}.md") in found:
            found[name] ^= stamp
    return found


def fingerprint(stamps: dict[str, int]) -> str:
    return f"{sha256(os.fsencode('/'.join(stamps))).hexdigest()} {hash(tuple(stamps.values()))}"


def outline(root: Root) -> str:
    """Changes when a file is added, replaced or removed, but not when one is edited in place."""
    folders = root.folder, root.kept("checks")
    return str([os.stat(folder).st_mtime_ns for folder in folders if os.path.isdir(folder)])


def _stamps(folder: str) -> Iterator[tuple[str, int]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as listing:
        for file in listing:
            if len(file.name) >= KEY_LENGTH:
                try:
                    at = file.stat()
                except OSError:
                    continue  # Removed since it was listed.
                yield file.name, hash((at.st_size, at.st_mtime_ns, at.st_ctime_ns, at.st_ino))
