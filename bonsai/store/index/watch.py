"""Sparing a long-lived process the scan of every file, while Linux says that none has changed.

The kernel queues an event before the write returns, so no change on this machine is missed. One
made by another machine raises no event, but shows in the folder's outline unless it is in place.
"""

import sys
from contextlib import suppress
from threading import Lock

from bonsai.store.folder import CacheFolder
from bonsai.store.index.snapshot import Snapshot, SnapshotTaker


def snapshot_taker() -> SnapshotTaker:
    if sys.platform == "linux":
        with suppress(OSError):  # The user may have no inotify instance left.
            return _Watch().snapshot
    return Snapshot


class _Watch:
    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        self._events = INotify()
        contents = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._wanted = contents | flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF
        self._snapshots: dict[CacheFolder, Snapshot] = {}
        self._lock = Lock()

    def snapshot(self, cache_folder: CacheFolder) -> Snapshot:
        with self._lock:
            if self._events.read(timeout=0):
                self._snapshots.clear()
            now, last = Snapshot(cache_folder), self._snapshots.get(cache_folder)
            if last and last.outline == now.outline:
                return last
            with suppress(OSError):  # A folder that cannot be watched is looked at each time.
                for directory in now.directories:
                    self._events.add_watch(directory, self._wanted)
                self._snapshots[cache_folder] = now
            return now
