"""What rankers add to a question: candidates that share no word with it, and a feature."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.retrieval.indexes import PassageIndex
from bonsai.library.retrieval.meaning import rankers
from bonsai.library.retrieval.meaning.implied_words import implied
from bonsai.library.retrieval.meaning.rankers import Similarity, WeightedWords
from bonsai.library.retrieval.questions.question import Question
from bonsai.library.retrieval.questions.term_weights import word_rarities
from bonsai.library.retrieval.stages.ranking import Hit, with_similarities
from bonsai.library.retrieval.stages.retrieve import Place
from bonsai.store.index import passages
from bonsai.store.index.ranker_text import RankerText, ranker_text
from bonsai.store.index.shortlist import Corpus

MOST_NEAR, NEAR_KEYWORDS = 60, 24
"""How many passages a ranker adds. A few keywords find most of theirs by their words."""


class Meaning:
    """The rankers that one question uses. One that fails is named in a warning, and dropped."""

    def __init__(self, cache: Cache | None, question: Question, corpus: Corpus) -> None:
        self._cache = cache
        self._rankers = rankers.ready(cache) if cache and _can_help(question) else []
        self._question = question
        self._words = word_rarities(question, corpus) if self._rankers else ()

    def nearest(self, indexes: Sequence[PassageIndex]) -> list[Place]:
        if not self._rankers:
            return []
        pages = [
            (number, row, digest)
            for number, index in enumerate(indexes)
            for row, digest in index.read(partial(passages.page_digests, where=index.where))
        ]
        digests = [digest for _, _, digest in pages]
        limit = NEAR_KEYWORDS if self._question.is_short else MOST_NEAR
        found: list[Place] = []
        for ranker in [*self._rankers] if pages else ():
            with self._guarded(ranker):
                near = ranker.nearest(self._words, digests, limit)
                found += [(*pages[page][:2], number) for page, number in near]
        return found

    def rescore(self, hits: list[Hit]) -> list[Hit]:
        """The hits, best first, with their similarity added in."""
        if not (self._rankers and hits):
            return hits
        candidates = [hit.candidate for hit in hits]
        texts = [
            ranker_text(each.address, each.title, each.kind, each.passage) for each in candidates
        ]
        opinions = []
        for ranker in [*self._rankers]:
            with self._guarded(ranker):
                judged = zip(ranker.similarities(self._words, texts), texts, strict=True)
                found = [each and _complete(each, text, self._words) for each, text in judged]
                opinions.append(_filled(found, len(self._words)))
        if not opinions:
            return hits
        means = opinions[0] if len(opinions) == 1 else [*map(_mean, zip(*opinions, strict=True))]
        return with_similarities(hits, means, implied(self._question, self._words, hits, means))

    @contextmanager
    def _guarded(self, ranker: rankers.Ranker) -> Iterator[None]:
        try:
            yield
        except BonsaiError as error:
            self._rankers.remove(ranker)
            if self._cache:
                self._cache.reporter.warn(f"Ranked by words alone. {error.message} {error.next.do}")


def _can_help(question: Question) -> bool:
    """Not with an exact name, or one and a word. Nor with a script that models know badly."""
    is_exact = question.is_name or (question.names and len(question.text.split()) <= 2)
    is_latin = 2 * sum(map(str.isascii, question.text)) > len(question.text)
    return bool(question.terms) and is_latin and not is_exact


def _complete(found: Similarity, text: RankerText, words: WeightedWords) -> Similarity:
    """As plain numbers. If not every word was judged, each is as near as the whole question."""
    passage = float(found.passage)
    return Similarity(
        passage,
        [*map(float, found.blocks)] if len(found.blocks) == len(text.blocks) else (),
        [*map(float, found.words)] if len(found.words) == len(words) else [passage] * len(words),
    )


def _filled(found: list[Similarity | None], word_count: int) -> list[Similarity]:
    """A passage that was not judged is taken to be like the poorer ones that were."""
    judged = [each for each in found if each]
    if len(judged) == len(found):
        return judged
    rows = [(each.passage, *each.words) for each in judged] or [(0.0,) * (1 + word_count)]
    passage, *words = (sorted(column)[len(rows) // 4] for column in zip(*rows, strict=True))
    return [each or Similarity(passage, (), words) for each in found]


def _mean(opinions: Sequence[Similarity]) -> Similarity:
    def means(rows: Iterable[Sequence[float]]) -> list[float]:
        return [sum(column) / len(column) for column in zip(*filter(None, rows), strict=True)]

    passages, blocks, words = zip(*opinions, strict=True)
    return Similarity(sum(passages) / len(passages), means(blocks), means(words))
