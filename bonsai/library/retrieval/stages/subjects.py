"""Whether a question, or a link, is about a passage's page or entry as a whole."""

from collections.abc import Sequence

from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.text.terms import terms

_SYNOPSIS = terms("synopsis") + " "
_LONGEST_COMMAND = 60
"""In characters of a page's title."""


def names_page(question: Question, candidate: Candidate) -> bool:
    """Whether the question has half of the title, as "rebase onto" has of `git-rebase`."""
    title = terms(candidate.title[:_LONGEST_COMMAND]).split()
    return 2 * len({each.term for each in question.terms}.intersection(title)) >= len(title) > 0


def is_synopsis(candidate: Candidate) -> bool:
    """Whether it starts the grammar of a command."""
    return candidate.passage.opens and candidate.fields.heading == _SYNOPSIS


def named_entry(question: Question, hits: Sequence[Hit]) -> Candidate | None:
    """A manual's entry for the name that was asked. The start of its page may rank above it."""
    leading = (hit.candidate for hit in hits[:2] if hit.candidate.kind != "api")
    entries = (each for each in leading if each.passage.opens and "." in each.passage.anchor)
    return next((each for each in entries if own_name(each) in question.names), None)


def refers_to(one: Candidate, other: Candidate) -> bool:
    """Whether a link of the first has the other's anchor, or one of its headings for a label."""
    return any(
        other.address == target.partition("#")[0]
        and (label in other.passage.path[1:] or target.endswith(f"#{other.passage.anchor}"))
        for label, target in one.passage.references
    )
