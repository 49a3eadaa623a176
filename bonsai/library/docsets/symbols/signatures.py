"""What differs between two versions of a signature, in any of the languages."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(r"""=>|->|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'(?!\w)|[()\[\]{}<>,]""")
_PARAMETER = re.compile(r"(?:(?:mut|readonly|public) )?((?:\*{1,2}|\.\.\.)?[\w$]+)(\??)")
_REST = {"*": "*args", "**": "**kwargs", "...": "...rest"}
"""What such a parameter is called makes no difference to a caller."""
_MOST_NAMED = 12


def differences(old: list[str], new: list[str]) -> list[str]:
    """Phrases on the parameters and defaults. A change of types alone gives none."""
    before, after = _parameters(old), _parameters(new)
    if before is None or after is None:
        values = [_value(each[0]) if each else None for each in (old, new)]
        is_changed = before is after is None and all(values) and values[0] != values[1]
        return [f"was `{values[0]}`, is `{values[1]}`"] if is_changed else []
    phrases = []
    if lost := [name for name in before if name not in after]:
        phrases.append(f"lost {_listed(lost)}")
    if gained := [name for name in after if name not in before]:
        phrases.append(f"gained {_listed(gained)}")
    for name in (name for name in before if name in after and before[name] != after[name]):
        if after[name] is None:
            phrases.append(f"`{name}` is now required")
        elif _is_literal(before[name]) and _is_literal(after[name]):
            phrases.append(f"`{name}` defaults to `{after[name]}`, not `{before[name]}`")
    return phrases


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMED]) + more


def _is_literal(value: str | None) -> bool:
    return bool(
        re.fullmatch(r"""None|[Tt]rue|[Ff]alse|null|-?\d[\d._]*|'[^'`]*'|"[^"`]*\"""", value or "")
    )


def _value(signature: str) -> str | None:
    value = signature.partition(" = ")[2]
    return value if _is_literal(value) else None


def _parameters(signatures: Iterable[str]) -> dict[str, str | None] | None:
    """The default of each parameter of any overload, or None if nothing is callable."""
    found: dict[str, str | None] | None = None
    for signature in signatures:
        code = " ".join(" ".join(re.findall(r"(?m)^[^@#/\n].*", signature)).split())
        code = re.sub(r"^func \([^()]*\) |/\*.*?\*/", "", code)
        if "(" not in code or code.startswith(("class ", "type ")) or re.match(r"[^(<]* = ", code):
            continue
        found = found or {}
        for parameter in _first_list(code):
            if (
                (named := _PARAMETER.match(parameter))
                and named[1] not in ("self", "cls", "this")
                and not named[1].startswith("__")
            ):
                _, sign, default = re.sub("=>", "", parameter).rpartition("=")
                name = _REST.get(re.sub(r"[\w$]", "", named[1]), named[1])
                found[name] = found.get(name) or (default.strip() if sign else named[2] or None)
    return found


def _first_list(code: str) -> Iterator[str]:
    """The items in the first round brackets that are not inside others."""
    depth, start = 0, None
    for token in _TOKEN.finditer(code):
        mark = token[0]
        if start is not None and depth == 1 and mark in (",", ")"):
            yield code[start : token.start()].strip()
            start = token.end()
            if mark == ")":
                return
        elif mark in ("(", "[", "{", "<"):
            depth += 1
            start = token.end() if depth == 1 and mark == "(" else start
        elif mark in (")", "]", "}", ">"):
            depth -= 1
