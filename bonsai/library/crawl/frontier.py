"""The URLs that a crawl has yet to visit, in the order that it will."""

import heapq
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bonsai.library.crawl.scope import Scope, is_markdown


class Lead(NamedTuple):
    url: str
    depth: int = 0

    @property
    def is_doubtful(self) -> bool:
        """Such a URL is often a copy of another page or a trap, so the others get to go first."""
        return "?" in self.url or is_markdown(self.url)


class Frontier:
    """Breadth first. Each URL comes out once."""

    def __init__(self, scope: Scope, max_depth: int | None) -> None:
        # Every page repeats the site's navigation.
        self._link = lru_cache(maxsize=20_000)(scope.link)
        self._max_depth = max_depth
        self._heap: list[tuple[int, bool, int, Lead]] = []
        self._seen: set[str] = set()
        self._waiting: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, links: Iterable[str], depth: int) -> None:
        if self._max_depth is not None and depth > self._max_depth:
            return
        # Going out of turn would find some pages by a longer way than the shortest.
        level = 0 if self._max_depth is None else depth
        for url in map(self._link, links):
            if url and url not in self._seen:
                self._seen.add(url)
                self._waiting.add(url)
                lead = Lead(url, depth)
                heapq.heappush(self._heap, (level, lead.is_doubtful, len(self._seen), lead))

    def first(self) -> Lead | None:
        while self._heap and self._heap[0][-1].url not in self._waiting:
            heapq.heappop(self._heap)
        return self._heap[0][-1] if self._heap else None

    def take(self, url: str) -> bool:
        """Note that `url` is being visited. False if it had been already."""
        is_new = url in self._waiting or url not in self._seen
        self._seen.add(url)
        self._waiting.discard(url)
        return is_new
