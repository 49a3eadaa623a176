"""How `status` and `inspect` say which entry they speak of."""

from typing import TypedDict

from bonsai.library.lookup import Lookup
from bonsai.secrets import redact


class Located(TypedDict):
    cacheKey: str
    cachePath: str
    normalizedUrl: str | None


def located(found: Lookup) -> Located:
    url = found.url and redact(found.url)
    return {"cacheKey": found.key, "cachePath": found.path, "normalizedUrl": url}


def located_fields(data: Located) -> list[tuple[str, str]]:
    return [
        ("URL", data["normalizedUrl"] or ""),
        ("Cache Key", data["cacheKey"]),
        ("Cache Path", data["cachePath"]),
    ]
