"""Turning text into vectors with MiniLM."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bonsai.plugin import RankerText, WeightedWords
from bonsai_semantic import model_files

DIMENSIONS = 384
_MOST_TOKENS = 254
_MOST_CHARACTERS = 8 * _MOST_TOKENS
_MOST_THREADS = 8
_START, _END = 101, 102
"""The ids of the tokens that stand around every text."""
_FIRST_WORD = 1996
"""Tokens with a lower id are punctuation and single characters."""
_LEAST_SHARE = 1e-4
"""Every token has this much weight, so that a text with no words has a direction too."""
_MARKS = re.compile(r"(?m)^[ >]*(?:```|~~~).*$|<[^<>\n]{1,80}>|-{3,}|[`*|#\\]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
"""The tokenizer ignores letter case, so it would not see the words of `isWithinInterval`."""

Vectors = NDArray[np.int8]
TokenIds = NDArray[np.int64]


class Encoder:
    def __init__(self, weights: str, tokenizer: str) -> None:
        options = onnxruntime.SessionOptions()
        # One text to a thread is quicker than several threads to a text, and none spins when idle.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def encode(self, text: RankerText) -> bytes:
        """A passage's vector, and then the signs of each block's, read under the heading.

        A token counts for less each time that it is repeated.
        """
        parts = [self._tokens(each) for each in (text.context, text.heading, *text.blocks)]
        ids = np.concatenate(parts)[:_MOST_TOKENS]
        tokens = self._weighted(ids, np.bincount(ids)[ids] ** -0.5)
        starts = np.cumsum([len(each) for each in parts[:-1]])
        _, heading, *blocks = (each.sum(axis=0) for each in np.split(tokens[1:-1], starts))
        signs = np.packbits(np.array(blocks) + heading > 0)
        return _quantized(tokens.sum(axis=0)).tobytes() + signs.tobytes()

    def encode_question(self, words: WeightedWords) -> Vectors:
        """The vector of a question, and then that of each of its words.

        A word does not count for much more by having many tokens.
        """
        parts = [self._tokens(word) for word, _ in words]
        sizes = np.array([len(each) for each in parts])
        ids = np.concatenate(parts)[:_MOST_TOKENS]
        tokens = self._weighted(ids, np.ones(len(ids)))
        sums = np.array([each.sum(axis=0) for each in np.split(tokens[1:-1], sizes.cumsum()[:-1])])
        weights = np.array([weight for _, weight in words]) / np.sqrt(sizes.clip(1))
        whole = weights @ sums + tokens.sum(axis=0) * _LEAST_SHARE
        # A word with no tokens, or one past the limit, stands for the whole question.
        return _quantized(np.array([whole, *(each if each.any() else whole for each in sums)]))

    def _tokens(self, text: str) -> TokenIds:
        plain = _CAMEL_CASE.sub(" ", _MARKS.sub(" ", text[:_MOST_CHARACTERS]))
        plain = plain.encode(errors="replace").decode()
        found = self._tokenizer.encode(
            plain, add_special_tokens=False, padding=None, truncation=None
        )
        return np.array(found.ids, np.int64)

    def _weighted(self, ids: TokenIds, weights: NDArray[np.floating]) -> NDArray[np.floating]:
        """The direction of each token, and of the two around them, times its weight.

        Punctuation is left out. Their sum finds more answers than the plain mean that the model was
        trained with. Texts are not batched: the model quantizes a batch as a whole, so a vector
        would depend on its neighbours.
        """
        framed = np.array([[_START, *ids, _END]], np.int64)
        inputs = {
            "input_ids": framed,
            "attention_mask": np.ones_like(framed),
            "token_type_ids": np.zeros_like(framed),
        }
        tokens = self._session.run(None, inputs)[0][0]
        shares = np.pad(weights * (ids >= _FIRST_WORD), 1) + _LEAST_SHARE
        found: NDArray[np.floating] = tokens * (shares / np.linalg.norm(tokens, axis=1))[:, None]
        return found

    def encode_all(self, texts: Sequence[RankerText]) -> list[bytes]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return list(pool.map(self.encode, texts))


def _quantized(vectors: NDArray[np.floating]) -> Vectors:
    """Each scaled to a largest component of 127."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True)
    found: Vectors = np.rint(vectors * (127 / largest)).astype(np.int8)
    return found


def encoder() -> Encoder:
    """It is loaded once in a process."""
    return _load(model_files.WEIGHTS.path, model_files.TOKENIZER.path)


@lru_cache(maxsize=1)
def _load(weights: str, tokenizer: str) -> Encoder:
    try:
        return Encoder(weights, tokenizer)
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        if damaged := model_files.unsound():
            raise model_files.unavailable(damaged) from error
        raise


@lru_cache(maxsize=8)
def question_vectors(question: WeightedWords) -> Vectors:
    return encoder().encode_question(question)
