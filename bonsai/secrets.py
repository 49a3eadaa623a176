"""Recognise credentials in text, so that they are neither committed nor printed."""

import re

_RULES = (
    ("a GitHub token", r"gh[pousr]\\?_[A-Za-z0-9]{36,}"),
    ("an AWS access key", r"AKIA(?![A-Z0-9]*EXAMPLE)[A-Z0-9]{16}"),
    ("a private key", r"-----BEGIN [A-Z ]*PRIVATE KEY"),
)


def find(text: str) -> str | None:
    """The kind of the first credential in the text, never its value."""
    return next((kind for kind, pattern in _RULES if re.search(pattern, text)), None)


def redact(text: str) -> str:
    """The text with each credential masked."""
    for _, pattern in _RULES:
        text = re.sub(pattern, "REDACTED", text)
    return text
