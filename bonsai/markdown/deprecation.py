"""Whether an API entry says that its symbol is deprecated, and not just one of its parameters."""

import re

_DECORATOR = r"(?m)^(?:@[\w.]*deprecated(?!_(?:param|arg|kwarg|keyword))|#\[deprecated)"
_REMARK = r"(?im)^(?:> )?\**deprecated\b"
_TAG = r"(?m)^> \*\*Deprecated\*\*$"
"""A doc comment's `@deprecated`, which comes after all of its prose."""


def is_deprecated(signature: str, documentation: str) -> bool:
    """A remark counts only near the start, since a later one is usually about a parameter."""
    opening = "\n\n".join(documentation.split("\n\n", 2)[:2])
    places = (_DECORATOR, signature), (_REMARK, opening), (_TAG, documentation)
    return any(re.search(pattern, text) for pattern, text in places)


def is_deprecated_entry(text: str) -> bool:
    """The same for the Markdown of an entry. Of its overloads, the first one counts."""
    if "eprecated" not in text:
        return False
    signatures, _, documentation = text.lstrip().partition("\n```\n")
    return is_deprecated(signatures.partition("\n\n")[0], documentation.lstrip())
