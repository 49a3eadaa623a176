"""Masking the credentials in what the library returns. A page's own text stays exact."""

from collections.abc import Iterator
from typing import Any, TypeVar

from bonsai.secrets import redact

T = TypeVar("T")

_EXACT_FIELDS = frozenset(
    ["compressed", "detailed", "content", "closest", "lines", "path", "key", "cache_key", "anchor"]
)
"""Fields that hold a page's text, or a name by which something is found again."""


def masked(value: T) -> T:
    """A copy of a record, list or dictionary with each credential in its strings masked."""
    texts = dict.fromkeys(_strings(value))
    # Nearly always there is none, and one pass over all the strings shows that quickest.
    joined = "\n".join(texts)
    return value if redact(joined) == joined else _copy(value)


def _fields(record: Any) -> list[str]:
    return [name for name in record._fields if name not in _EXACT_FIELDS]


def _strings(value: Any) -> Iterator[str]:
    waiting = [value]
    for item in waiting:
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, (list, tuple)):
            is_record = hasattr(item, "_fields")
            waiting += [getattr(item, name) for name in _fields(item)] if is_record else item


def _copy(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if hasattr(value, "_fields"):
        return value._replace(**{name: _copy(getattr(value, name)) for name in _fields(value)})
    if type(value) is dict:
        return {name: _copy(item) for name, item in value.items()}
    return type(value)(map(_copy, value)) if isinstance(value, list | tuple) else value
