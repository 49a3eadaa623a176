"""A floor under the quality of ranking by words."""

import pytest

from bonsai.library.maintenance.indexes import indexes
from tests.support.handbook import BY_WORDS, QUEUE, answered_first, library_with_handbook


@pytest.fixture
def library(user, monkeypatch):
    return library_with_handbook(user, monkeypatch)


def test_each_question_gets_its_answer_first(library):
    assert answered_first(library, BY_WORDS) == set(BY_WORDS)


def test_an_answer_is_the_same_after_a_rebuild_in_another_order(library):
    library.query("worker")
    library.import_text("# Spare\n\nA worker is a job.", f"{QUEUE}/spare")
    library.import_text("# Spare\n\nNothing yet.", f"{QUEUE}/spare")
    before = [library.query(question, budget=1000).reading.content for question in BY_WORDS]
    for index in indexes(library._cache):
        index.discard()
    assert [library.query(question, budget=1000).reading.content for question in BY_WORDS] == before


def test_release_notes_come_first_only_when_asked_for(library):
    def first(question):
        return library.query(question).sources[0].citation

    assert first("ferry retries") == f"{QUEUE}/jobs#retries"
    assert first("ferry 2.1 retries") == f"{QUEUE}/releases/2.1#retries"
    assert first("ferry retries release notes") == f"{QUEUE}/releases/2.1#retries"
    assert (
        first("in which release are the retries of ferry logged") == f"{QUEUE}/releases/2.1#retries"
    )
    assert first("my ferry retries stopped since I changed a job") == f"{QUEUE}/jobs#retries"


@pytest.mark.parametrize(
    ("question", "match", "advice"),
    [
        ("ferry retry a failing job", "strong", None),
        ("celery retry a failing job", "weak", "bonsai add pypi:celery"),
        ("redis key expiry", "weak", "bonsai add DOCS_URL --lib redis"),
        ("pantry redis key expiry", "strong", None),
        ("pantry retry a failing job", "weak", "--lib pantry"),
        ("quasimodo retry a failing job", "weak", "If quasimodo is a library"),
        ("zod discriminated union", "none", "bonsai add npm:zod"),
        ("how long to boil an egg", "none", "product's name"),
    ],
)
def test_it_says_how_sure_it_is_and_what_would_help(library, question, match, advice):
    reading = library.query(question).reading
    assert reading.match == match
    assert advice in reading.content if advice else reading.advice is None
    assert ("Weak match" in reading.content) == (match == "weak")
