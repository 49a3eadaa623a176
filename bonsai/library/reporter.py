"""How the library speaks while it works. It never prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Reporter:
    """Says nothing. An interface overrides what it wants to show."""

    def warn(self, message: str) -> None:
        """Something that did not stop the work, but that the caller should know."""

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Around a long job. The value is called with the size of each step."""
        yield lambda done: None
