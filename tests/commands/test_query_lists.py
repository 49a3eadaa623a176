"""A question about all the values of something gets all of them, and not a few by chance."""

import pytest

from tests.support.answers import FILLER, URL

NAMES = [f"bisque{letter}" for letter in "abcdefghijklmnop"]
MEANING = "Holds the heat for a while, and then lets the chamber cool down by itself, slowly."
TABLE = "| Name | Meaning |\n|---|---|\n" + "".join(f"| `{n}` | {MEANING} |\n" for n in NAMES)
ITEMS = "".join(f"- `{name}`: {MEANING}\n" for name in NAMES)
ROWS = {
    "table": TABLE,
    "code": ITEMS,
    "bold": ITEMS.replace("`", "**"),
    "sentences": ITEMS.replace("- `", "- A `"),
    "two lists": ITEMS.replace(
        "- `bisquei`", f"\n{FILLER}\n\nThese modes are rare:\n\n- `bisquei`"
    ),
}


def answer(user, *args):
    return user.run("query", "--json", *args).data["content"]


def note_modes(user, rows):
    text = f"Fires the kiln in a mode.\n\n{FILLER}\n\n{FILLER}\n\nThe modes are:\n\n{rows}"
    user.note(URL, f"# API\n\n## `fire(mode)`\n\n{text}")


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize("question", ["kiln fire modes", "possible values for fire mode"])
def test_a_list_that_is_asked_for_is_whole(user, rows, question):
    note_modes(user, rows)
    text = answer(user, question)
    assert [name for name in NAMES if name in text] == NAMES


def test_a_question_on_one_row_does_not_get_them_all(user):
    note_modes(user, TABLE)
    text = answer(user, "bisquep fire modes")
    assert "bisquep" in text
    assert sum(name in text for name in NAMES) < len(NAMES)


def test_a_whole_list_keeps_to_the_budget(user):
    note_modes(user, TABLE)
    data = user.json("query", "kiln fire modes", "--budget", 200).data
    assert len(data["content"]) <= 800
    assert data["truncated"]


def test_a_row_may_have_the_name_of_the_whole_list(user):
    rows = f"{ITEMS}- `cone`: Bends in the heat.\n"
    text = f"Cone markers show the heat. {FILLER}\n\n{FILLER}\n\nThese come with it:\n\n{rows}"
    user.note(URL, f"# API\n\n## Cone markers\n\n{text}")
    text = answer(user, "cone markers")
    assert [name for name in NAMES if name in text] == NAMES


def test_a_list_under_the_question_s_words_is_chosen_though_its_function_is_elsewhere(user):
    entry = "## `kiln.fire(mode)`\n\nFires in a mode, which is one of the mode codes."
    other = "## Kinds\n\nFor `kiln.fire`:\n\n| Mode |\n|---|\n| `a` |\n| `b` |\n| `c` |"
    user.note(URL, f"# API\n\n{entry}\n\n{other}\n\n## Fire mode codes\n\n{TABLE}")
    text = answer(user, "kiln.fire mode codes")
    assert [name for name in NAMES if name in text] == NAMES
