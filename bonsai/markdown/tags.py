"""Keyword tags for a page."""

import re
from collections import Counter


def tags(text: str) -> tuple[str, ...]:
    """Up to five lower-case keywords, the most frequent first."""
    words = Counter(re.findall(r"\b[a-z]{5,20}\b", text[:20_000].lower()))
    return tuple(word for word, _ in words.most_common(5))
