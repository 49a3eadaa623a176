"""Whether a passage says in other terms those words of the question that it does not mention."""

from collections.abc import Iterator, Sequence

from bonsai.library.retrieval.meaning.rankers import Similarity, WeightedWords
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.text.terms import analyse


def implied(
    question: Question,
    words: WeightedWords,
    hits: Sequence[Hit],
    similarities: Sequence[Similarity],
) -> Iterator[float]:
    """For each hit, how much nearer it is to those words than the average hit is.

    Similarity to the whole question mostly rewards the words that both have, which the other
    features have counted already.
    """
    places = {each.term: place for place, each in enumerate(question.terms)}
    total = sum(rarity for _, rarity in words)
    columns = zip(*(each.words for each in similarities), strict=True)
    counted = [
        (
            {places[term] for term, _ in analyse(word) if term in places},
            rarity / total,
            sum(column) / len(column),
            column,
        )
        for (word, rarity), column in zip(words, columns, strict=True)
        if rarity
    ]
    for number, hit in enumerate(hits):
        mentioned = {mention[0].place for mention in hit.mentions}
        yield sum(
            share * (column[number] - usual)
            for terms, share, usual, column in counted
            if mentioned.isdisjoint(terms)
        )
