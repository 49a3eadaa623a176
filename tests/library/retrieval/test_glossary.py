"""Everyday words lead to the terms that manuals use."""

import random
import re
import runpy
from pathlib import Path

import pytest

from bonsai.library.retrieval.questions import glossary
from bonsai.library.retrieval.questions.question import parse_question
from bonsai.text.terms import stem
from tests.support.handbook import empty_library

INDEXER = runpy.run_path(str(Path(__file__).parents[3] / "scripts/index_glossary.py"))
CONCEPTS = [line.split(": ") for line in INDEXER["concepts"]()]
URL = "https://docs.kiln.test/api"
MANUAL = """# Kiln

## debounce

Delays a function until some milliseconds have passed since it was last invoked.

## userStop

Stops the kiln for a user.

## upsert

Adds the record, and merges it on a conflict.

## rowCount

How many rows there already are.
"""


@pytest.mark.parametrize(
    ("question", "anchor"),
    [
        ("wait until the user stops typing before searching", "debounce"),
        ("insert a row or update it if it already exists", "upsert"),
    ],
)
def test_everyday_words_find_an_entry_that_has_almost_none_of_them(
    user, monkeypatch, question, anchor
):
    library = empty_library(user, monkeypatch)
    library.import_text(MANUAL, URL)
    assert library.query(question).sources[0].anchor == anchor


@pytest.mark.parametrize(
    "question", ["user stops typing", "useState", "how do I do it", "как мне это быстро сделать"]
)
def test_keywords_names_and_grammar_get_no_suggestion(question):
    assert parse_question(question).suggested == {}


def test_each_line_has_terms_of_its_own_and_ways_to_ask():
    words = r"[a-z0-9']+( [a-z0-9']+)*"
    for terms, ways in CONCEPTS:
        assert re.fullmatch(words, terms), terms
        assert re.fullmatch(rf"{words}( \| {words})+", ways), ways
    assert len({frozenset(terms.split()) for terms, _ in CONCEPTS}) == len(CONCEPTS)


def test_the_index_is_up_to_date():
    is_current = Path(glossary.INDEX).read_text("ascii") == INDEXER["index"]()
    assert is_current, "Run `make glossary`."


def test_each_line_of_the_index_is_found_and_no_other():
    rows = {key: rest for key, *rest in map(str.split, INDEXER["index"]().strip().splitlines())}
    for key in [*random.Random(1).sample([*rows], 300), min(rows), max(rows)]:
        for asked in key, key[:-1], key + "a":
            assert glossary._row(asked) == rows.get(asked, [])
    assert glossary._row("!") == glossary._row("я") == []


def test_a_concept_is_found_by_its_own_wording():
    found = 0
    for terms, ways in random.Random(1).sample(CONCEPTS, 100):
        question = parse_question("how do I " + ways.split(" | ")[0])
        assert sum(question.suggested.values()) < 1
        assert question.suggested.keys().isdisjoint(each.term for each in question.terms)
        found += not set(question.suggested).isdisjoint(map(stem, terms.split()))
    assert found >= 95


def test_an_entry_with_the_suggested_terms_is_shown_though_it_has_no_word_of_the_question(
    user, monkeypatch
):
    library = empty_library(user, monkeypatch)
    library.import_text(MANUAL.replace("user", "potter").replace("Stop", "Halt"), URL)
    reading = library.query("wait until the user stops typing before searching").reading
    assert "Delays a function" in reading.content


def test_a_task_that_starts_like_an_instruction_is_no_prompt():
    assert not parse_question("Give each instance its own empty list").is_prompt
    assert parse_question("Give me the list of options").is_prompt
