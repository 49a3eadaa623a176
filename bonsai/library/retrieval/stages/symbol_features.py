"""Part of stage three: the features of an API entry, or of another page in a library."""

from collections.abc import Sequence

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.markdown.records import split_signature

_MEMBER, _BY_ALIAS = 0.7, 2
"""What a name counts for if it is a member's, and if it follows an alias of its package."""
_HELPER_MODULES = frozenset(("util", "utils", "internal", "internals", "compat", "helpers"))


def named(candidate: Candidate, names: Sequence[str], top_level: Sequence[str]) -> float:
    """A member counts for less than a name at the top of a package. A module is no entry."""
    _, path, piece, opens, *_ = candidate.passage
    name, parameters = split_signature("".join(path[-1:]))
    if not (opens and name.rpartition(".")[2] in names):
        return 0
    if candidate.kind != "api":
        return _MEMBER * bool(parameters)
    if not piece.text.lstrip().startswith("```"):
        return 0
    if name.count(".") > 1:
        return _MEMBER
    # The entry has neither the alias nor the dotted name, which examples elsewhere have.
    return _BY_ALIAS if name.rpartition(".")[2] in top_level else 1


def is_deprecated(candidate: Candidate) -> bool:
    return candidate.kind == "api" and "> **Deprecated" in candidate.passage.piece.text


def is_aside(candidate: Candidate) -> bool:
    """Whether it is from a library's guide for contributors, or from a dependency's README."""
    address = candidate.address or ""
    path = address.lower().rpartition("@")[2]
    is_library_manual = bool(candidate.page[0]) and candidate.kind != "api"
    return is_library_manual and ("/node_modules/" in address or "contribut" in path)


def internal(symbol: str) -> int:
    """One for each sign: `zod/core.parse`, `pandas.io.Writer`, `zod._parse`, `zod.util.x`."""
    parts = symbol.split(".")
    in_other_entry_point = symbol.count("/") > symbol.startswith("@")
    in_inner_module = len(parts) > 2 and not parts[1][:1].isupper()
    is_private = parts[-1].startswith(("_", "$")) and not parts[-1].endswith("__")
    is_helper = not _HELPER_MODULES.isdisjoint(parts[1:-1])
    return in_other_entry_point + in_inner_module + is_private + is_helper
