"""Part of stage three: the features of an API entry, or of another page in a library."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bonsai.library.retrieval.questions.question import is_identifier
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.markdown.records import Passage, split_signature
from bonsai.store.index.passage_fields import defined_names
from bonsai.store.index.titles import is_top_level_entry

_MEMBER, _BY_ALIAS, _WHOLE_NAME = 0.7, 2, 2.2
"""What a name counts for if it is a member's, if it follows an alias of its package, and if it is
all of an entry's name, as `open` is and `dbm.open` is not.
"""
_MIGRATION = (
    r"(migrat|upgrad)\w{1,4}[-_](guide|to|from|v?\d)|/(upgrading|migrating)\b|guide/migration\b"
)
_TYPE_DECLARATIONS = ("```typescript\ntype ", "```typescript\ninterface ")
_HELPER_MODULES = frozenset(("util", "utils", "internal", "internals", "compat", "helpers"))


def named(
    candidate: Candidate, typed: str, names: Sequence[str], top_level: Sequence[str], stub: float
) -> float:
    """A member counts for less than a name at the top of a package. A module is no entry.

    Many classes may have a member of one name, so one that is not explained counts for less again.
    """
    _, _, piece, opens, *_ = candidate.passage
    if not (opens and own_name(candidate) in names):
        return 0
    name, parameters = split_signature(candidate.passage.heading)
    if candidate.kind != "api" and is_top_level_entry(candidate.passage):
        return _WHOLE_NAME if candidate.passage.anchor == typed else 1
    if candidate.kind != "api":
        return _MEMBER * bool(parameters or is_identifier(own_name(candidate)))
    if not piece.text.lstrip().startswith("```"):
        return 0
    if name.count(".") > 1:
        return _MEMBER * (1 - stub / 2)
    # The entry has neither the alias nor the dotted name, which examples elsewhere have.
    return _BY_ALIAS if own_name(candidate) in top_level else 1


def own_name(candidate: Candidate) -> str:
    """`rm`, for a passage under the heading `fs.rm(path)`."""
    name = split_signature(candidate.passage.heading)[0]
    return name.rpartition(".")[2].removeprefix("class ")


def defines(candidate: Candidate, names: Sequence[str]) -> bool:
    text = candidate.passage.piece.text
    found = defined_names(text) if any(name in text for name in names) else ()
    bare = (re.split(r"[ =\[]", each)[0] for each in found)
    return any(each.rpartition(".")[2] in names for each in bare)


@lru_cache(maxsize=1024)
def is_migration_guide(address: str | None) -> bool:
    address = (address or "").lower()
    return ("migrat" in address or "upgrad" in address) and bool(re.search(_MIGRATION, address))


def is_aside(candidate: Candidate) -> bool:
    """Whether it is from a library's guide for contributors, or from a dependency's README."""
    address = candidate.address or ""
    path = address.lower().rpartition("@")[2]
    is_library_manual = bool(candidate.page[0]) and candidate.kind != "api"
    return is_library_manual and ("/node_modules/" in address or "contribut" in path)


def internal(passage: Passage) -> int:
    """One for each sign: `zod/core.parse`, `pandas.io.Writer`, `zod._parse`, `zod.util.x`.

    A type is one too, since it seldom answers what the function that takes it does not.
    """
    symbol = passage.heading
    parts = symbol.split(".")
    in_other_entry_point = symbol.count("/") > symbol.startswith("@")
    in_inner_module = len(parts) > 2 and not parts[1][:1].isupper()
    is_private = parts[-1].startswith(("_", "$"))
    is_helper = not _HELPER_MODULES.isdisjoint(parts[1:-1])
    is_type = passage.piece.text.lstrip().startswith(_TYPE_DECLARATIONS)
    return in_other_entry_point + in_inner_module + is_private + is_helper + is_type
