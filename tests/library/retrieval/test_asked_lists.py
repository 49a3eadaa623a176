import pytest

from bonsai.library.retrieval.questions.question import parse_question


@pytest.mark.parametrize(
    ("question", "listed"),
    [
        ("open file modes", "modes"),
        ("what are the isolation levels?", "levels"),
        ("possible values for sslmode", "sslmode"),
        ("strftime format codes", "format"),
        ("how to remove duplicate rows", ""),
        ("threads vs processes", ""),
        ("exit status", ""),
        ("define class", ""),
        ("modes", ""),
        ("all possible values", ""),
    ],
)
def test_the_word_that_names_a_list(question, listed):
    assert parse_question(question).listed == listed
