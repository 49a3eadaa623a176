"""Part of stage three: reading other passages of the page that the best one is on."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile

from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.subjects import is_synopsis
from bonsai.library.retrieval.stages.symbol_features import own_name
from bonsai.store.index import passages
from bonsai.store.index.passage_fields import IndexedPassage
from bonsai.text.terms import terms

_NEAR, _FOLLOWING, _AT_THE_START, _ABOVE_THE_SYNOPSIS = 2, 3, 4, 2
_IN_A_SECTION, _IN_A_LIST = 50, 10
"""All are in passages."""


def around(indexes: Sequence[PassageIndex], best: Candidate, known: set[int]) -> list[Candidate]:
    """The passages near this one in its section, apart from those with `known` numbers."""
    steps = range(0 if best.passage.opens else -_NEAR, 1 if best.passage.closes else _NEAR + 1)
    near = _in_page(indexes, best, {max(best.number + step, 0) for step in steps} - known)
    return [each for each in near if each.section == best.section]


def of_section(indexes: Sequence[PassageIndex], best: Candidate) -> list[Candidate]:
    """The passages of this one's section, or of a very long one those that are nearest."""
    reach = min(best.in_section - 1, _IN_A_SECTION)
    first = best.number if best.passage.opens else max(best.number - reach, 0)
    last = best.number if best.passage.closes else best.number + reach
    near = _in_page(indexes, best, range(first, last + 1))
    return [each for each in near if each.section == best.section]


def surrounding(indexes: Sequence[PassageIndex], one: Candidate) -> list[Candidate]:
    """As many passages on each side of this one as a long list takes, whatever their sections."""
    return _in_page(indexes, one, range(max(one.number - _IN_A_LIST, 0), one.number + _IN_A_LIST))


def following(indexes: Sequence[PassageIndex], entry: Candidate) -> list[Candidate]:
    """What goes on from an entry: its own text, its members, and then its parent's text."""
    path = entry.passage.path
    after = _in_page(indexes, entry, range(entry.number + 1, entry.number + 1 + _FOLLOWING))
    return [*takewhile(lambda c: c.passage.path[: len(path)] in (path, path[:-1]), after)]


def page_start(
    indexes: Sequence[PassageIndex], one: Candidate, count: int = _AT_THE_START
) -> list[Candidate]:
    """The first passages of this one's page."""
    return _in_page(indexes, one, range(count))


def synopsis(indexes: Sequence[PassageIndex], best: Candidate) -> list[Candidate]:
    """The grammar at the top of this passage's page, if that is the page of a command."""
    top = page_start(indexes, best, _ABOVE_THE_SYNOPSIS + 1)
    return [each for each in top if is_synopsis(each)][:1]


def entries_named(indexes: Sequence[PassageIndex], beside: Candidate, name: str) -> list[Candidate]:
    """The passages on this one's page that start the entry for a name."""
    found = with_words(indexes, beside, name)
    return [each for each in found if each.passage.opens and own_name(each) == name]


def with_words(indexes: Sequence[PassageIndex], beside: Candidate, words: str) -> list[Candidate]:
    """The passages on this one's page that have all of these words, or are under them."""
    assert beside.entry, "A candidate from an index has its entry."
    search = partial(passages.with_terms, row=beside.entry.id, terms=terms(words).split())
    return [_on_page_of(beside, each) for each in indexes[beside.index_number].read(search)]


def _in_page(
    indexes: Sequence[PassageIndex], one: Candidate, numbers: Iterable[int]
) -> list[Candidate]:
    assert one.entry, "A candidate from an index has its entry."
    places = [(one.entry.id, number) for number in sorted(numbers)]
    found = indexes[one.index_number].read(partial(passages.load, places=places)) if places else ()
    return [_on_page_of(one, each) for _, each in found]


def _on_page_of(one: Candidate, other: IndexedPassage) -> Candidate:
    return Candidate(one.page, *other, one.address, one.title, one.entry, one.index_number)
