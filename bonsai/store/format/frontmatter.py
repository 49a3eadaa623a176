"""An entry's frontmatter, in two dialects.

We write YAML, and say so with `dialect: yaml`. The TypeScript Bonsai writes every value raw, which
is often not YAML. Both are read line by line, which suits the raw dialect. PyYAML is slow, so it
is given only the values that may need quotes.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from bonsai.store.entry import Value
from bonsai.text.sanitize import inert

DIALECT = "dialect"
MAX_NAME = 64

# Words, a URL or a digest, none of which YAML could take for a boolean, null or number.
_PLAIN = (
    r"(?a)(?!(?i:yes|no|true|false|on|off|null)\Z)"
    r"[A-Za-z](?:[\w./(),-]|[: ](?=[\w/(]))*|(?=.*[acdf])[0-9a-f]{64}"
)


class Damaged(Exception):
    """The file cannot be trusted as an entry. The message completes "The file ..."."""


class Time(str):
    """Written without quotes, which the TypeScript Bonsai would keep, and so find no date."""


def parse(text: str) -> dict[str, Value]:
    lines = [line.rstrip() for line in text.split("\n")]
    is_yaml = any(line.replace(" ", "").lower() == f"{DIALECT}:yaml" for line in lines)
    scalar = _yaml_scalar if is_yaml else str
    fields: dict[str, Value] = {}
    name = ""
    for number, line in enumerate(lines, start=2):
        bare = line.lstrip()
        if not bare or bare[0] == "#":
            continue
        if name and (bare[0] == "-" or line[0].isspace()) and not isinstance(fields[name], str):
            fields[name] = _nested(fields[name], bare, scalar, number)
            continue
        name, value = _pair(bare, scalar, number)
        if name in fields:
            raise Damaged(f"has a repeated field on line {number}")
        fields[name] = value or None
    return fields


def _nested(parent: Any, line: str, scalar: Callable[[str], str], number: int) -> Value:
    if line[0] == "-" and not isinstance(parent, dict):
        items: list[str] = parent or []
        items.append(scalar(line[1:].lstrip()))
        return items
    if isinstance(parent, list):
        raise Damaged(f"has a malformed list on line {number}")
    pairs: dict[str, str] = parent or {}
    pairs.update([_pair(line, scalar, number)])
    return pairs


def _pair(line: str, scalar: Callable[[str], str], number: int) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    name = scalar(name.rstrip()).lower()
    if not (colon and len(name) <= MAX_NAME and name.isprintable() and name[:1].isidentifier()):
        raise Damaged(f"has a malformed field on line {number}")
    return name, scalar(value.lstrip())


def _yaml_scalar(raw: str) -> str:
    if raw in ("", "~", "null"):
        return ""
    if len(raw) > 1 and raw[0] == raw[-1] == "'":
        return raw[1:-1].replace("''", "'")
    if raw[0] in "'\"#" or " #" in raw:
        value = load(raw)
        return raw if isinstance(value, list | dict) else value or ""
    return raw


def load(raw: str) -> Any:
    """One YAML value with every scalar left as text, or `raw` itself if it is not YAML."""
    import yaml

    try:
        value = yaml.load(raw, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return raw
    if isinstance(value, list):
        return [_harmless(item) for item in value if isinstance(item, str)]
    return _harmless(value) if isinstance(value, str) else value


def _harmless(text: str) -> str:
    """YAML's escapes can spell controls and line breaks that the file itself does not hold."""
    return inert(text.encode(errors="ignore").decode()).replace("\n", " ")


def render(fields: Mapping[str, object]) -> str:
    """One line for each field and item, indented as the TypeScript Bonsai needs."""
    lines = []
    for name, value in {**fields, DIALECT: "yaml"}.items():
        if isinstance(value, list):
            lines += [f"{_written(name)}:", *(f"  - {_written(item)}" for item in value)]
        elif isinstance(value, dict):
            pairs = (f"  {_written(key)}: {_written(item)}" for key, item in value.items())
            lines += [f"{_written(name)}:", *pairs]
        else:
            lines.append(f"{_written(name)}:" + ("" if value is None else f" {_written(value)}"))
    return "\n".join(lines) + "\n"


def _written(value: object) -> str:
    """A YAML scalar. Most need no quotes, and PyYAML takes 1 ms an entry to find that out."""
    text = str(value)
    if isinstance(value, int | Time) or re.fullmatch(_PLAIN, text):
        return text
    import yaml

    style = None if text.isprintable() else '"'
    item = yaml.safe_dump([text], allow_unicode=True, default_style=style, width=2**31)
    return item.removeprefix("- ").removesuffix("\n")
