"""A question that is a line of the asker's own code."""

import re

# Few questions need these, so they are compiled only when used.
_CALL = r"`?([\w$.:]++)\(((?:[^()]|\([^()]*+\))++)\);?`?"
_TEMPLATE_TAG = r"`?\{%-? *+(\w++)([^%]*+)%\}`?"
_NAME_IN_A_TAG = r"(?<! as )(?<![\w.])[^\W_]++[._][\w.]++"
_WITH_DETAILS = r"(?<![^\s`])(\\[a-z]++)\+"
"""The entry for `\\d` has `\\d+` too."""
_LITERAL = r"""'[^']*+'|"[^"]*+"|=\s*+[\w.]++|\b(?:\d\w*+|[Tt]rue|[Ff]alse|None|null)\b"""
_LISTENS = r"(?i)(?<![a-z_])(on|once|off|emit)$|(listener|event|hook)$"
_EVENT = r"""\s*+['"]([\w:.-]++)['"]"""


def without_values(text: str) -> str:
    """A pasted call asks about its function and the names of its arguments, not their values.

    A call that adds a listener asks about its event, and a template's tag about that tag and
    the qualified names in it. A backslash command loses its `+`.
    """
    text = re.sub(_WITH_DETAILS, r"\1", text) if "\\" in text else text
    if tag := "{%" in text and re.search(_TEMPLATE_TAG, text):
        names = re.findall(_NAME_IN_A_TAG, re.sub(_LITERAL, " ", tag[2]))
        return " ".join([f"{text[: tag.start()]}`{tag[1]}` tag", *names]) + text[tag.end() :]
    call = "(" in text and re.fullmatch(_CALL, text)
    if not call:
        return text
    arguments = re.findall(r"[A-Za-z_$][\w$]*", re.sub(_LITERAL, " ", call[2]))
    event = re.match(_EVENT, call[2]) if re.search(_LISTENS, call[1]) else None
    return " ".join([f"{call[1]}()", *([event[1]] if event else arguments)])
