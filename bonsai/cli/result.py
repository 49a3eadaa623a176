"""What a command gives back. It is printed in one place, in the form that was asked for."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bonsai.errors import BonsaiError


class Result(NamedTuple):
    data: Any
    """The envelope's `data`: anything that JSON can hold."""
    text: str | Callable[[], str] = ""
    """What a person sees on stdout. A function is called only if a person is reading."""
    summary: Any = None
    """The envelope's `summary`, for a list that may be cut short."""
    error: BonsaiError | None = None
    """A failure that still has `data` to show."""
    tips: Sequence[str] = ()
    """For a person, on stderr."""
    stale: bool = False
    """Whether to exit with 5: content was served, but could not be checked."""
    other_errors: Sequence[BonsaiError] = ()
    """The failures that `error` only counts. A person cannot read them in `data`."""

    def rendered(self) -> str:
        return self.text() if callable(self.text) else self.text
