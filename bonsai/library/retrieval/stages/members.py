"""Part of stage five: an entry such as `interface Options` says nothing without its members."""

from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.scope import Scope
from bonsai.library.docsets.symbols import table
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.cutoff import Kept
from bonsai.steps import Step
from bonsai.text.sanitize import one_line

_MOST_NAMES = 50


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
    distinct = [*dict.fromkeys(map(one_line, names))]
    listed = ", ".join(distinct[:_MOST_NAMES]) + ", …" * (len(distinct) > _MOST_NAMES)
    step = cache.reporter.word(Step("api", owner, lib=(best.page[0],)))
    return [f"- Its own members ({listed}): {step}"] if names else []
