"""Whether a question asks for all of something: the values of a setting, or the modes of a call."""

import re
from typing import NamedTuple

_MOST_WORDS = 6
_PLURAL = r"[A-Za-z][a-z]+[a-hj-rtv-z]s"
_OF_ANYTHING = {"values", "options", "choices", "codes", "strings", "flags"}
"""These could name any list, so another word must tell which is meant."""
_QUALIFIERS = {"possible", "allowed", "valid", "available", "supported", "accepted"}
_OPENING_WORDS = {"what", "which", "are", "list", "of", "all", "the"}
_AFTER_THE_PLURAL = {"for", "of", "in", "list", "table", "does", "can", "are"}
_IN_A_SENTENCE = {"a", "an", "to", "i", "my", "how", "from", "into", "with", "and", "vs", "versus"}


class AskedList(NamedTuple):
    name: str
    """The word by which the manual is likely to introduce the list."""
    padding: set[str]
    """Words that only say that a list is wanted, and that the answer may well lack."""


def asked_list(typed: list[str]) -> AskedList | None:
    """Such a question is a few keywords, with a plural at its end or before "for" or "of"."""
    words = [word.lower() for word in typed]
    for place, word in enumerate(words[:_MOST_WORDS]):
        if word in _IN_A_SENTENCE:
            break
        after = words[place + 1 :]
        if word[-1:] != "s" or (after and after[0] not in _AFTER_THE_PLURAL):
            continue
        if len(words) > 1 and re.fullmatch(_PLURAL, typed[place]):
            if word not in _OF_ANYTHING:
                return AskedList(word, _QUALIFIERS)
            before = [w for w in words[:place] if w not in _QUALIFIERS | _OPENING_WORDS]
            subject = after[-1:] if after[:1] in (["for"], ["of"]) else before[-1:] or after[-1:]
            return AskedList(subject[0], _QUALIFIERS | {"values"}) if subject else None
    return None
