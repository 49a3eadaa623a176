from hypothesis import given
from hypothesis import strategies as st

from bonsai.markdown.compress import compress
from bonsai.markdown.markup import markup
from bonsai.markdown.passages import passages
from bonsai.markdown.pieces import pieces
from bonsai.markdown.sections import sections
from bonsai.markdown.terms import terms
from tests.support.markdown import documents


@given(documents, st.integers(10, 300), st.integers(0, 200))
def test_pieces_add_up_to_the_text(text, longest, offset):
    assert "".join(piece.text for piece in pieces(text, longest, longest, offset)) == text[offset:]


@given(documents, st.integers(30, 300))
def test_every_piece_closes_its_fences(text, longest):
    assert all(piece.framed.count("```") in (0, 2) for piece in pieces(text, longest, longest))


@given(documents)
def test_passages_are_verbatim_and_lose_no_code(text):
    found = [passage.piece.text for passage in passages(text, sections(text), markup(text))]
    whole = compress(text)
    assert all(passage.strip() in whole for passage in found)
    assert "".join(found).count("handlers[name](req);") == text.count("handlers[name](req);")


def test_spellings_of_an_identifier_share_their_terms():
    assert (
        terms("maxRetries")
        == terms("max_retries")
        == terms(r"MAX\_RETRIES")
        == terms("max-retries")
    )


def test_forms_of_a_word_share_a_term():
    for forms in ("cache caches cached caching", "run runs ran running", "Café cafe\u0301 CAFE"):
        assert len(set(terms(forms).split())) == 1, forms
