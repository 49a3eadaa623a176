"""When to stop waiting for a page."""

_QUIET = 0.3
"""Seconds without a change, after which a page that shows its content is done."""
_QUIET_WITHOUT_CONTENT = 5
_RESTLESS = 10
"""Seconds after which a page that shows content but never rests is taken as it is."""
SOME_TEXT = 40
_PLENTY_OF_TEXT = 3000


class Settling:
    """Told how the page stands at each moment, it says when the page is done."""

    def __init__(self, last_moment: float) -> None:
        self._last_moment = last_moment
        self._size = -1
        self._changed_at = 0.0
        self._content_at: float | None = None

    def is_done(self, now: float, size: int, busy: bool, placeholder: bool) -> bool:
        if busy or size != self._size:
            self._size, self._changed_at = size, now
        # On a long page, a spinner belongs to some widget.
        if size < (_PLENTY_OF_TEXT if placeholder else SOME_TEXT):
            return now - self._changed_at >= _QUIET_WITHOUT_CONTENT
        if self._content_at is None:
            self._content_at = now
        out_of_time = now >= min(self._content_at + _RESTLESS, self._last_moment)
        return out_of_time or now - self._changed_at >= _QUIET
