"""Embedding passages, and finding those that are near a question."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from bonsai.plugin import BonsaiError, RankerText, Similarity, WeightedWords, ask
from bonsai_semantic import vector_store
from bonsai_semantic.encoder import encoder, question_vectors
from bonsai_semantic.similarity import SignTable, block_cosines, cosines, signs
from bonsai_semantic.vector_store import PageVectors, key_of

EMBEDDED_WHEN_ASKED = 64
"""How many of a question's likeliest passages are embedded on the spot, at about 7 ms each."""
_RESCORED = 3
"""For each passage that is wanted, so many of the nearest by signs are compared in full."""
_BATCH = 16


def prepare(page: bytes, passages: Sequence[RankerText], stop: Callable[[], bool]) -> None:
    keys = [key_of(text) for text in passages]
    known = vector_store.vectors(keys)
    waiting = [text for key, text in zip(keys, passages, strict=True) if key not in known]
    new: dict[bytes, bytes] = {}
    try:
        for start in range(0, len(waiting), _BATCH):
            if stop():
                break
            new |= _embed(waiting[start : start + _BATCH])
    finally:
        # What was done is kept after an interrupt too.
        known |= new
        whole = None
        if all(key in known for key in keys):
            whole = page, PageVectors(b"".join(keys), signs([known[key] for key in keys]))
        _save(new, whole)


def nearest(question: WeightedWords, pages: Sequence[bytes], limit: int) -> list[tuple[int, int]]:
    targets = question_vectors(question)
    near = _sign_table(tuple(pages), vector_store.stamp()).nearest(targets[0], _RESCORED * limit)
    known = vector_store.vectors(key for _, _, key in near)
    near = [each for each in near if each[2] in known]
    scores = cosines(targets[:1], [known[key] for _, _, key in near])
    best = sorted(zip(scores, near, strict=True), key=lambda pair: -pair[0][0])[:limit]
    return [(page, number) for _, (page, number, _) in best]


def similarities(
    question: WeightedWords, passages: Sequence[RankerText], keep: bool
) -> list[Similarity | None]:
    keys = [key_of(text) for text in passages]
    known = vector_store.vectors(keys)
    likeliest = zip(keys[:EMBEDDED_WHEN_ASKED], passages, strict=False)
    if waiting := [text for key, text in likeliest if key not in known]:
        known |= (new := _embed(waiting))
        if keep:
            with suppress(BonsaiError):  # The question can be answered all the same.
                _save(new)
    targets, stored = question_vectors(question), [*known.values()]
    found = zip(known, cosines(targets, stored), block_cosines(targets[0], stored), strict=True)
    scores = {key: Similarity(row[0], blocks, row[1:]) for key, row, blocks in found}
    return [scores.get(key) for key in keys]


@lru_cache(maxsize=2)
def _sign_table(pages: tuple[bytes, ...], stamp: object) -> SignTable:
    """A server keeps it until the pages in scope or the stored vectors change."""
    stored = vector_store.pages(pages)
    return SignTable([stored.get(digest, PageVectors()) for digest in pages])


def _embed(texts: Sequence[RankerText]) -> dict[bytes, bytes]:
    return dict(zip(map(key_of, texts), encoder().encode_all(texts), strict=True))


def _save(found: Mapping[bytes, bytes], page: tuple[bytes, PageVectors] | None = None) -> None:
    try:
        vector_store.save(found, page)
    except (OSError, sqlite3.DatabaseError) as error:
        message = f"Vectors could not be stored in {vector_store.path()}: {error}."
        step = ask("Check the folder's permissions and free space, and run `bonsai embed` again.")
        raise BonsaiError("IO_ERROR", message, step) from error
