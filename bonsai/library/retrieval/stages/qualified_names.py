"""Also stage one: the entries that a question names by another owner than their own.

`DataFrame.head` is documented under a base class, and `df.head` starts with a variable. The entry
lacks those words while many other passages have them, so it is ranked as if its heading had them.
"""

import re
from collections.abc import Sequence

from bonsai.library.docsets.records import DocsetIndex
from bonsai.library.docsets.symbols.table import bare_name, is_empty
from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.named_symbols import MOST_NAMES, entry_passages
from bonsai.library.retrieval.stages.retrieve import Place
from bonsai.store.index.passage_fields import symbol_terms
from bonsai.store.index.shortlist import Corpus, allowed
from bonsai.text.terms import is_dotted, terms

_MOST_PASSAGES = 24
"""Of one entry."""
_MOST_DOCSETS, _LONGEST_NAME = 60, 200
_QUALIFIED = r"[A-Za-z_$][\w$]*+((\.|::)[A-Za-z_$][\w$]*+)++"


class QualifiedNames:
    def __init__(
        self, question: Question, indexes: Sequence[PassageIndex], docsets: list[DocsetIndex]
    ) -> None:
        """The last of the `indexes` are those of the `docsets`."""
        self.places: dict[Place, list[str]] = {}
        """The passages of the entries, each with the terms of the name that the question has."""
        self._typed: dict[str, list[str]] = {}
        """The same for the term of an entry's own name, which its entry in a manual has too."""
        if len(docsets) <= _MOST_DOCSETS and not all(is_empty(each.db) for each in docsets):
            for name in _names(question):
                self._add(name, indexes, docsets)

    def _add(self, name: str, indexes: Sequence[PassageIndex], docsets: list[DocsetIndex]) -> None:
        from bonsai.library.docsets.symbols.search import search_in  # Few questions need it.

        for source, symbol in search_in(docsets, name):
            number = len(indexes) - len(docsets) + docsets.index(source)
            found = entry_passages(source.db, symbol)[:_MOST_PASSAGES]
            if allowed(source.db, {row for row, _ in found}, indexes[number].where):
                typed = terms(name).split()
                self.places |= {(number, row, each.number): typed for row, each in found}
                for own in filter(is_dotted, symbol_terms(symbol.name).split()):
                    self._typed[f" {own} "] = typed

    def in_corpus(self, corpus: Corpus) -> Corpus:
        """No term of a name that was found is absent."""
        typed = {term for each in self.places.values() for term in each}
        frequency = {term: n or int(term in typed) for term, n in corpus.frequency.items()}
        return corpus._replace(frequency=frequency)

    def renamed(self, candidate: Candidate) -> Candidate:
        """With the terms that were typed, if it is from such an entry, in the manual or the API."""
        heading, context, *_ = fields = candidate.fields
        typed = [term for own, each in self._typed.items() if own in heading for term in each]
        if candidate.entry:
            typed += self.places.get(
                (candidate.index_number, candidate.entry.id, candidate.number), ()
            )
        if not typed:
            return candidate
        lacking = [term for term in dict.fromkeys(typed) if f" {term} " not in heading]
        heading += "".join(f"{term} " for term in lacking if is_dotted(term))
        context += "".join(f"{term} " for term in lacking if not is_dotted(term))
        fields = fields._replace(heading=heading, context=context)
        return candidate._replace(fields=fields, is_meant=True)


def _names(question: Question) -> list[str]:
    words = (chunk[:_LONGEST_NAME].strip("`,:") for chunk in question.text.split())
    names = (bare_name(word) for word in words if "." in word or "::" in word)
    return [name for name in names if re.fullmatch(_QUALIFIED, name)][:MOST_NAMES]
