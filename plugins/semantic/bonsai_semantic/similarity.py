"""Comparing a question's vector with those of passages."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from bonsai_semantic.encoder import DIMENSIONS, Vectors
from bonsai_semantic.vector_store import KEY_SIZE, PageVectors

_SIGN_WORDS = DIMENSIONS // 64
_SIGNS_LENGTH = (DIMENSIONS * 2 / np.pi) ** 0.5
"""The dot product of a unit vector with its own signs, as a rule."""


def cosines(targets: Vectors, vectors: Sequence[bytes]) -> list[list[float]]:
    """For each passage, its cosine with each of the targets."""
    products = np.einsum("ij,kj->ik", _directions(_matrix(vectors)), _directions(targets))
    found: list[list[float]] = products.tolist()
    return found


def _directions(vectors: Vectors) -> NDArray[np.float32]:
    matrix = vectors.astype(np.float32)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    return matrix


def block_cosines(question: Vectors, vectors: Sequence[bytes]) -> list[list[float]]:
    """For each passage, an estimate for each of its blocks, whose signs follow its own vector."""
    packed = np.frombuffer(b"".join(each[DIMENSIONS:] for each in vectors), np.uint8)
    target = question.astype(np.float32)
    target /= np.linalg.norm(target) * _SIGNS_LENGTH
    positive = np.unpackbits(packed).reshape(-1, DIMENSIONS).astype(np.float32) @ target
    found = iter((2 * positive - target.sum()).tolist())
    return [[*islice(found, (len(each) - DIMENSIONS) * 8 // DIMENSIONS)] for each in vectors]


def signs(vectors: Sequence[bytes]) -> bytes:
    """One bit for each component. Comparing these is a close guide to the cosine."""
    return np.packbits(_matrix(vectors) > 0).tobytes()


def _matrix(vectors: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(each[:DIMENSIONS] for each in vectors), np.int8).reshape(
        -1, DIMENSIONS
    )


class SignTable:
    """The signs of every passage of some pages, to be scanned at once."""

    def __init__(self, pages: Sequence[PageVectors]) -> None:
        self._keys = b"".join(page.keys for page in pages)
        packed = np.frombuffer(b"".join(page.signs for page in pages), np.uint64)
        self._columns = np.ascontiguousarray(packed.reshape(-1, _SIGN_WORDS).T)
        self._starts = np.cumsum([0, *(len(page.keys) // KEY_SIZE for page in pages)])

    def nearest(self, question: Vectors, limit: int) -> list[tuple[int, int, bytes]]:
        """Each as a page's place, the passage's place in the page, and the key of its vector."""
        target = np.frombuffer(signs([question.tobytes()]), np.uint64)
        distances = np.bitwise_count(self._columns ^ target[:, None]).sum(axis=0, dtype=np.uint16)
        rows = np.argsort(distances, kind="stable")[:limit]
        pages = np.searchsorted(self._starts, rows, side="right") - 1
        numbers = rows - self._starts[pages]
        return [
            (page, number, self._keys[row * KEY_SIZE : (row + 1) * KEY_SIZE])
            for page, number, row in zip(
                pages.tolist(), numbers.tolist(), rows.tolist(), strict=True
            )
        ]
