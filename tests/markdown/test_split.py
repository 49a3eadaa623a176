import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonsai.markdown.compress import compress
from bonsai.markdown.markup import markup
from bonsai.markdown.passages import passages
from bonsai.markdown.records import Piece, split_code
from bonsai.markdown.sections import sections
from bonsai.markdown.split import pieces
from bonsai.text.terms import terms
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


@given(documents)
def test_a_passages_blocks_add_up_to_it_and_none_splits_code(text):
    for passage in passages(text, sections(text), markup(text)):
        assert "".join(passage.blocks) == passage.piece.text
        assert all(passage.blocks)
        assert all(block.count("```") % 2 == 0 for block in passage.blocks[1:-1])


def test_blocks_are_paragraphs_items_and_rows_with_what_is_nested_in_them():
    blocks = ["Intro.\n\n", "- One\n  - Inner\n", "- Two\n\n", "| A |\n|---|\n| 1 |\n", "| 2 |"]
    text = "".join(blocks)
    assert [each.blocks for each in passages(text, sections(text), markup(text))] == [blocks]


@pytest.mark.parametrize("middle", ["etc. exist", "etc.\nexist", "e.g. `A`", "vs. B"])
def test_a_long_paragraph_is_not_cut_after_an_abbreviation(middle):
    first = "The first sentence ends right here. "
    text = f"{first}If files, {middle} and so on, then all of them are renamed."
    assert next(pieces(text, 65, 65)).text == first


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


def test_endings_come_off_alike():
    groups = """
    string strings | array arrays | update updated | copy copies copying | promise promises
    create creation | variable variables | note noted | complete completely | modify modifying
    """
    for forms in groups.replace("\n", "|").split("|"):
        assert len(set(terms(forms).split())) <= 1, forms


def test_short_words_stay_apart():
    words = "str string opt option cli client not note fill file app apply pip pipe cors core"
    assert len(set(terms(words).split())) == len(words.split())


def test_code_is_told_from_prose():
    text = "Use ```a``` so:\n\n- ````md\n  ```\n  inner\n  ```\n  ````\n\nDone."
    prose, code = split_code(Piece(text))
    assert (prose.split(), "inner" in code) == (["Use", "```a```", "so:", "Done."], True)
    assert split_code(Piece("rest()\n~~~\nAfter.", "~~~js\n")) == ("After.", "rest()\n~~~")
