import pytest
from hypothesis import given

from bonsai.markdown.units import first_sentence
from tests.support.markdown import documents


@pytest.mark.parametrize(
    ("block", "sentence"),
    [
        ("Opens the lid. It must be cool.\n\n", "Opens the lid."),
        ("\nOpens the\r\nlid", "Opens the lid"),
        ("Opens a part, e.g. The Lid. Or not.", "Opens a part, e.g. The Lid."),
        ("Splits at `. A` in the text. Or not.", "Splits at `. A` in the text."),
        ("`lid` is opened. Or not.", "`lid` is opened."),
        ("For example:\n\n", ""),
        ("Default: 5 seconds.", ""),
        ("`open(lid)`\n\n", ""),
        ("1. Open the lid.", ""),
        ("- Open the lid.", ""),
        ("```python\nopen()\n```", ""),
        ("> **Note**\n>\n> It is hot.", ""),
    ],
)
def test_the_first_sentence_of_a_block(block, sentence):
    assert first_sentence(block) == sentence


@given(documents)
def test_a_first_sentence_is_verbatim(text):
    for block in text.split("\n\n"):
        assert " ".join(block.split()).startswith(first_sentence(block))
