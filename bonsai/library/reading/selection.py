"""Which part of a page is wanted, and what came of it. Cheap to import: a cache hit loads it."""

from typing import Literal, NamedTuple

from bonsai.errors import Next
from bonsai.steps import Step

MIN_BUDGET = 10
"""Any less leaves no room to say what was left out."""
QUERY_BUDGET = 1500
"""The most that a question gets if it names no budget, in tokens."""

MatchStrength = Literal["strong", "weak", "none"]


class Selection(NamedTuple):
    query: str | None = None
    section: str | None = None
    outline: bool = False
    budget: int | None = None
    offset: int = 0
    """Where to continue: excerpts to skip for a query, and characters for anything else."""
    code: bool = False
    """Whether the answer to `query` should lead with code."""


class Reading(NamedTuple):
    content: str
    """With a final newline it still fits the budget, marks and the way to continue included."""
    next_command: str | None = None
    omitted: str | None = None
    """What was left out, in words."""
    anchors: tuple[str, ...] = ()
    """The sections that were asked for or found, best first."""
    next_offset: int | None = None
    """The offset that `next_command` continues from."""
    next_step: Step | None = None
    """The request that continues, which `next_command` puts in words."""
    match: MatchStrength | None = None
    """For a question, how sure it is that this is the answer."""
    advice: Next | None = None
    """What would help, if that is not strong."""
