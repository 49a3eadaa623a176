"""Which passage comes first, when several have the question's words."""

import pytest

from tests.support.answers import FILLER
from tests.support.handbook import empty_library

SITE = "https://docs.kiln.test"
SOURCE = f"{SITE}/kiln/oven.py"


@pytest.fixture
def library(user, monkeypatch):
    return empty_library(user, monkeypatch)


def anchors(library, question, budget=None):
    return [each.anchor for each in library.query(question, budget=budget).sources]


def sections(library, url=f"{SITE}/firing", title="Firing", **texts):
    body = "".join(f"## {name}\n\n{text}\n\n" for name, text in texts.items())
    library.import_text(f"# {title}\n\n{body}", url)


def symbols(library, entries):
    sections(library, SOURCE, "kiln/oven.py", **entries)


def test_words_in_one_sentence_count_for_more_than_words_apart(library):
    sections(
        library,
        apart="The lid is heavy. The clay is wet. The crack is old.",
        together="It is old. It is heavy. A wet crack in the clay is from the lid.",
    )
    assert anchors(library, "lid clay crack")[0] == "together"


def test_a_comment_in_a_sample_file_counts_as_prose(library):
    sections(
        library,
        output="```text\nhold peak minutes\n```",
        sample="```toml\n# How many minutes to hold at the peak\nsoak = 10\n```",
    )
    assert anchors(library, "minutes hold peak")[0] == "sample"


def test_a_heading_that_starts_with_a_dot_is_a_member_of_its_page(library):
    sections(library, f"{SITE}/guide", "Guide", usage="Call `reply.vent()` when the reply is hot.")
    sections(library, f"{SITE}/reply", "Reply", **{"`.vent(size)`": "Opens the damper."})
    assert anchors(library, "reply.vent")[0] == "ventsize"


def test_a_guide_to_upgrading_comes_first_only_when_asked_for(library):
    sections(library, f"{SITE}/migration-guide", "Moving on", old="The damper opens the damper.")
    sections(library, new="The damper is a plate that opens.")
    assert anchors(library, "damper opens")[0] == "new"
    assert anchors(library, "damper opens upgrade")[0] == "old"


def test_an_entry_gains_by_being_named_in_a_likely_passage(library):
    same = "Lets the hot air out of the {}."
    entries = {"`blow()`": same.format("top"), "`vent()`": same.format("side")}
    sections(library, cooling="To let hot air out, call `vent()`.", **entries)
    found = anchors(library, "let the hot air out", 1000)
    assert found.index("vent") < found.index("blow")


def test_a_list_of_other_pages_is_no_filler(library):
    menu = "- kiln vent\n- kiln fire\n- kiln load"
    sections(library, related=menu, about="Run kiln vent to let the hot air out.")
    assert anchors(library, "kiln vent", 1000) == ["about"]
    assert anchors(library, "kiln related")[0] == "related"


def test_a_symbol_with_a_short_name_comes_before_a_special_case(library):
    text = "Opens the damper by a number of steps, and waits until it has moved."
    symbols(library, {"kiln.apply_side_flue_gap": text, "kiln.vent": f"{text} Then it rests."})
    assert anchors(library, "move the damper")[0] == "kilnvent"


def test_a_name_gets_the_entry_that_explains_it(library):
    signature = "```python\ndef vent(size)\n```"
    explained = f"{signature}\n\nOpens the damper by a number of steps, and waits until it moves."
    symbols(library, {"kiln.Chain.vent": signature, "kiln.Oven.vent": f"{explained} {FILLER}"})
    assert anchors(library, "vent")[0] == "kilnovenvent"


def test_a_bare_signature_is_followed_by_words_on_it(library):
    symbols(library, {"kiln.vent_gap": "```python\ndef vent_gap(size)\n```"})
    sections(library, cooling=f"Use `vent_gap` to let the hot air out. {FILLER}")
    text = library.query("vent_gap").reading.content
    assert "def vent_gap(size)" in text
    assert "let the hot air out" in text


def test_a_member_of_a_type_that_is_not_exported_is_a_strong_answer(library):
    text = "Opens the damper by a number of steps, and waits until it has moved all of the way."
    symbols(library, {"kiln._internal.Oven.vent": text})
    assert library.query("open the damper").reading.match == "strong"
    symbols(library, {"kiln._Oven.vent": text})
    assert library.query("open the damper").reading.match == "weak"


@pytest.mark.parametrize(
    ("decorator", "remark", "is_deprecated"),
    [
        ("@deprecated('Use vent.')\n", "", True),
        ("@util.deprecated('1.4')\n", "", True),
        ("", "> **Deprecated**\n>\n> Use vent.", True),
        ("@util.deprecated_params(size='1.4')\n", "", False),
        ("", "- `size`: How far.\n\n  > **Deprecated**\n  >\n  > Leave it out.", False),
    ],
)
def test_a_deprecated_symbol_comes_later_but_not_one_with_a_deprecated_parameter(
    library, decorator, remark, is_deprecated
):
    entry = "```python\n{}def {}(size)\n```\n\nOpens the damper {}.\n\n" + FILLER + "\n\n{}"
    entries = {
        "`kiln.blow`": entry.format(decorator, "blow", "fully", remark),
        "`kiln.vent`": entry.format("", "vent", "slowly, and fully", ""),
    }
    symbols(library, entries)
    assert anchors(library, "damper fully")[0] == ("kilnvent" if is_deprecated else "kilnblow")


@pytest.mark.parametrize(
    "path", ["history/changelog-2.1", "releaselog/3_8_0", "whats_new_3_0", "news/release-5.0.0rc1"]
)
def test_release_notes_are_known_by_a_path_with_a_version(library, path):
    sections(library, f"{SITE}/{path}.html", old="The damper opens the damper.")
    sections(library, new="The damper is a plate that opens.")
    assert anchors(library, "damper opens")[0] == "new"


def test_a_match_is_weak_if_many_passages_have_its_words_in_passing(library):
    def mention(n):
        return f"{FILLER}\nThe lid is number {n}. {FILLER} So is the rope."

    sections(library, **{f"part{n}": mention(n) for n in range(60)})
    assert library.query("lid rope").reading.match == "weak"
    sections(library, f"{SITE}/lids", "Lids", **{"Lid rope": "The lid rope lifts the lid."})
    assert library.query("lid rope").reading.match == "strong"


def test_a_heading_that_only_mentions_a_name_is_not_its_entry(library):
    texts = {
        "Venting with `Kiln.vent()`": "`Kiln.vent()` is slow in a gas kiln.",
        "`Kiln.vent(size)`": f"Opens the damper. {FILLER}",
    }
    sections(library, **texts)
    assert anchors(library, "Kiln.vent")[0] == "kilnventsize"


def test_a_pasted_error_finds_the_passage_that_quotes_it(library):
    sections(
        library,
        lids="A lid is an open error when hot. Still, open a hot lid. Hot still is the lid.",
        safety=f"{FILLER} It stops with `lid is still\nhot`, so wait.",
    )
    assert anchors(library, "OpenError: Lid is still hot.")[0] == "safety"
