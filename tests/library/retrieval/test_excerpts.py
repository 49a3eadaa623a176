"""Whichever blocks a ranker prefers, an answer is well formed and marks what it leaves out."""

import random
import re
import zlib
from array import array
from itertools import count, pairwise

import pytest

from bonsai.library.retrieval.meaning import rankers
from bonsai.plugin import Selection, Similarity
from tests.support.handbook import empty_library

URL = "https://docs.kiln.test/firing"
WORDS = ["kiln", "glaze", "clay", "rack", "heat", "lid", "the", "of", "with"]


class Arbitrary:
    """A ranker whose opinion of a block follows from its checksum."""

    def __init__(self, shape=list):
        self._shape = shape

    def nearest(self, question, pages, limit):
        return []

    def similarities(self, question, passages):
        return [
            Similarity(0.5, self._shape([zlib.crc32(b.encode()) % 100 / 200 for b in each.blocks]))
            for each in passages
        ]


@pytest.fixture
def library(user, monkeypatch):
    monkeypatch.setattr(rankers, "ready", lambda cache: [Arbitrary()])
    return empty_library(user, monkeypatch)


def random_page(chance):
    """Its lines are numbered in order, and each row has the number of its table."""
    numbers, tables = count(), count()

    def line():
        return f"N{next(numbers)}n {' '.join(chance.choices(WORDS, k=chance.randint(4, 18)))}."

    def lines(form, most):
        return "\n".join(form.format(line()) for _ in range(chance.randint(2, most)))

    def table():
        number, rule = next(tables), chance.choice(["| --- | --- |", "---|---"])
        rows = lines(f"| T{number} | {{}} |", 20), "| - | - |", lines(f"| T{number} | {{}} |", 4)
        return "\n".join([f"| H{number} | b |", rule, *rows])

    blocks = [
        line,
        table,
        lambda: f"{line()}\n{table()}",
        lambda: f"```py\n{lines('{}', 30)}\n```",
        lambda: lines("- {}", 6),
        lambda: lines("> {}\n>", 4),
    ]
    return "# Firing\n\n" + "\n\n".join(chance.choice(blocks)() for _ in range(10))


def answers(library, budget):
    entry, offset = library.entry(URL), 0
    while offset is not None:
        reading = library.read(entry, Selection(query="kiln glaze", budget=budget, offset=offset))
        assert len(reading.content) < 4 * budget
        yield reading.content
        offset = reading.next_offset


@pytest.mark.parametrize("seed", range(12))
def test_rows_have_their_header_fences_close_and_gaps_are_marked(library, seed):
    chance = random.Random(seed)
    library.import_text(random_page(chance), URL)
    for answer in answers(library, chance.randint(120, 500)):
        assert answer.count("```") % 2 == 0
        for block in answer.split("\n\n"):
            assert len({*re.findall(r"\| [HT](\d+)", block)}) == block.count("| H")
        for run in answer.split("[…]"):
            assert all(b == a + 1 for a, b in pairwise(map(int, re.findall(r"N(\d+)n", run))))


def test_the_count_of_what_is_left_goes_down(library):
    library.import_text(random_page(random.Random(1)), URL)
    left = [int(n) for each in answers(library, 300) for n in re.findall(r"(\d+) more pass", each)]
    assert len(left) > 2
    assert all(later < earlier for earlier, later in pairwise(left))


@pytest.mark.parametrize("shape", [lambda scores: array("f", scores), lambda scores: scores[:2]])
def test_a_ranker_may_give_any_sequence_of_scores(library, monkeypatch, shape):
    monkeypatch.setattr(rankers, "ready", lambda cache: [Arbitrary(shape)])
    library.import_text(random_page(random.Random(2)), URL)
    assert library.query("kiln glaze heat").reading.match == "strong"
