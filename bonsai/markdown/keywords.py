"""Where a search term may match: at the start of a word, inside an identifier, or in CJK text."""

import re
from collections.abc import Iterator

CJK_START = "\u2e80"
"""From here up, scripts are mostly written without spaces, so any character starts a word."""

_CLOSING = ".,;:!?()[]{}<>`'\"*|"
_START = (
    r"(?<![^\W_])[^\W_]"  # a word, or a part of snake_case or dotted.name
    r"|(?<=[a-z0-9])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z])"  # a hump of camelCase or HTTPServer
    r"|(?<![\w-])[-_]|[.@$#](?=\w)"  # a --flag, _private, .ext, @scope
    r"|(?=[^\x00-\u2e7f])\w|(?<=[^\x00-\u2e7f])\w"
)


def endings(chunk: str, longest: int) -> Iterator[str]:
    """For text with no spaces, what follows each place where a term may start, in lower case."""
    chunk = chunk.rstrip(_CLOSING) or chunk
    starts = [match.start() for match in re.finditer(_START, chunk)] or [0]
    for start in starts:
        yield chunk[start : start + (4 if chunk[start] >= CJK_START else longest)].lower()


def bare(term: str) -> str:
    """The term without the quotes and brackets around it."""
    first = re.search(_START, term)
    return term[first.start() :].rstrip(_CLOSING) if first else term


def first_match(text: str, term: str) -> int | None:
    """Where `term` first matches in `text`."""
    start = re.compile(_START)
    found = re.finditer(re.escape(term), text, re.IGNORECASE)
    at_start = (m.start() for m in found if start.match(text, m.start()) or not start.match(term))
    return next(at_start, None)
