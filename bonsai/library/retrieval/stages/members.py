"""Part of stage five: a line that names the members of the class or type that was asked for."""

from collections.abc import Sequence
from operator import attrgetter

from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import Scope
from bonsai.library.docsets.symbols import table
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.cutoff import Kept
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.subjects import named_entry
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.markdown.records import split_owner, split_signature
from bonsai.steps import Step
from bonsai.text.sanitize import one_line

_MOST_NAMES, _MOST_SIGNATURES, _LONGEST_PARAMETERS = 50, 12, 60


def other_members(question: Question, kept: Kept, hits: Sequence[Hit]) -> list[str]:
    """For the name of a class in a manual, a line with the members that are not shown."""
    owner = named_entry(question, hits) if question.is_name else None
    shown = {part.candidate.section for part in kept.parts}
    if not (owner and owner.section in shown):
        return []
    members = (hit.candidate for hit in hits if hit.candidate.is_member_of(owner))
    left = sorted((each for each in members if each.section not in shown), key=attrgetter("number"))
    names = [_in_short(each, len(left) <= _MOST_SIGNATURES) for each in left]
    return [f"- Other members of {one_line(own_name(owner))}: {_listed(names)}"] if names else []


def _in_short(member: Candidate, with_parameters: bool) -> str:
    parameters = split_signature(member.passage.heading)[1]
    is_spelled_out = with_parameters and len(parameters) <= _LONGEST_PARAMETERS
    _, name = split_owner(member.passage.anchor)
    return name + parameters * is_spelled_out


def _listed(names: list[str]) -> str:
    distinct = [*dict.fromkeys(map(one_line, names))]
    return ", ".join(distinct[:_MOST_NAMES]) + ", …" * (len(distinct) > _MOST_NAMES)


def members_pointer(cache: Cache, question: Question, kept: Kept, scope: Scope) -> list[str]:
    """If the entry for the name that was asked has no prose, a line that names its members."""
    best = kept.parts[0].candidate if kept.parts and question.is_name else None
    if not (best and best.entry and best.passage.path and best.kind == "api"):
        return []
    if best.fields.body.strip():
        return []
    owner = best.passage.heading
    names = [
        last
        for docset, db in scope.indexes
        if docset.id == best.entry.root
        for last, member in table.members(db, table.key(owner))
        if table.is_offered(last, member)
    ]
    step = cache.reporter.word(Step("api", owner, lib=(best.page[0],)))
    return [f"- Its own members ({_listed(names)}): {step}"] if names else []
