from hypothesis import given
from hypothesis import strategies as st

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt, unique
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import Passage, Piece

TEXT = "abcdefghijklmnopqrstuvwxyz"


def excerpt(number, start, size):
    passage = Passage("", (), Piece(TEXT), True, True)
    candidate = Candidate(("", "key"), number, passage, None, 1, 1, "manual", 0, None, "")
    return Excerpt(Hit(candidate, 0, None, ()), Piece(TEXT[start : start + size]), start, 0)


def letters(parts):
    return [(part.candidate.number, letter) for part in parts for letter in part.piece.text]


@given(st.lists(st.builds(excerpt, st.integers(0, 1), st.integers(0, 25), st.integers(1, 9))))
def test_joining_excerpts_neither_loses_nor_repeats_text(parts):
    joined = unique(parts)
    assert sorted(letters(joined)) == sorted(set(letters(parts)))
    assert all(part.piece.text == TEXT[part.start : part.end] for part in joined)
    assert set(letters(parts[:1])) <= set(letters(joined[:1]))
