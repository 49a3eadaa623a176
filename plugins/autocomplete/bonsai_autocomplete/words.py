"""Shell words: reading a line that is still being typed, and quoting text to go into it."""

import re
from typing import NamedTuple

# What a backslash escapes inside each kind of quote.
_POSIX = {"'": "", '"': '$`"\\'}
_FISH = {"'": "'\\", '"': '$"\\'}
_SPECIAL = re.compile(r"[^\w%+,./:=@-]")
_ESCAPES = {
    "'": {ord("'"): "'\\''"},
    # No backslash stops history expansion inside double quotes and then goes away.
    '"': {ord(char): f"\\{char}" for char in _POSIX['"']} | {ord("!"): '"\\!"'},
}


class Typed(NamedTuple):
    words: list[str]
    """Without their quoting. The last is the one at the cursor, and may be empty."""
    open_quote: str


def split(line: str, shell: str) -> Typed:
    """Unlike `shlex`, this accepts an unclosed quote and tells whether a word is finished."""
    escapable = _FISH if shell == "fish" else _POSIX
    words: list[str] = []
    word, started, quote = "", False, ""
    chars = iter(line)
    for char in chars:
        if char in " \t\n" and not quote:
            words += [word] * started
            word, started = "", False
            continue
        if char == "\\" and (not quote or escapable[quote]):
            escaped = next(chars, "")
            if escaped == "\n":
                continue
            word += char + escaped if quote and escaped not in escapable[quote] else escaped
        elif char == quote or (char in "'\"" and not quote):
            quote = "" if quote else char
        else:
            word += char
        started = True
    return Typed([*words, word], quote)


def escape(text: str, open_quote: str) -> str:
    """What to type so that bash reads `text`. An open quote is still open afterwards."""
    if open_quote:
        return text.translate(_ESCAPES[open_quote])
    return _SPECIAL.sub(lambda char: f"\\{char[0]}", text)
