"""Remove from text what a terminal would obey or a reader could not see."""

import re


def clean(text: str) -> str:
    """The text with LF line ends and no escapes, controls or invisible characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"\x1b\[[0-?]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff]", "", text)


def one_line(text: str, limit: int | None = None) -> str:
    """The cleaned text on a single line of at most `limit` characters."""
    line = " ".join(clean(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"
