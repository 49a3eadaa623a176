"""What a question names is in its answer: options, parameters, members and sides."""

import pytest

from tests.support.answers import FILLER, URL, ask
from tests.support.entries import put


def options(*names):
    return "".join(f"- `{name}`: Sets the {name}. {FILLER[:150]}\n" for name in names)


@pytest.mark.parametrize(
    "question",
    [
        "kiln.fire soak_time cone",
        "kiln.fire(soak_time=30, cone='six')",
        "kiln.fire(x, { cone: 6, soak_time })",
    ],
)
def test_each_parameter_that_is_named_is_explained(user, question):
    others = [f"vent{n}" for n in range(24)]
    listed = options(*others[:8], "cone", *others[8:16], "soak_time") + "  - `0`: No soak.\n"
    user.note(
        URL, f"# API\n\n## `kiln.fire(**all)`\n\nHeats it.\n\n{listed}{options(*others[16:])}"
    )
    text = ask(user, question)["content"]
    assert all(each in text for each in ("Heats it.", "- `cone`", "- `soak_time`", "`0`: No soak"))
    assert "vent12" not in text
    assert "six" not in text


def test_an_option_that_is_only_listed_brings_the_paragraph_that_explains_it(user):
    listed = "- `options` {Object}\n  - `cone` {number}\n  - `soak` {number}"
    explained = "With `soak`, the peak is held for that many minutes."
    entry = f"{listed}\n\n{FILLER}\n\n{FILLER}\n\n{FILLER}\n\n{FILLER}\n\n{explained}\n\n{FILLER}"
    user.note(URL, f"# Kiln\n\n## `kiln.fire(options)`\n\n{entry}")
    assert explained in ask(user, "kiln.fire soak")["content"]


def test_the_first_option_of_a_list_is_found_after_its_lead_in(user):
    items = (f"- `--{flag}` is for {flag}. {FILLER[:124].strip()}" for flag in ("soak", "vent"))
    listed = "The flags are:\n\n" + "\n".join(items)
    usage = f"Pass `--soak` and `--vent` to fire the kiln. {FILLER}"
    user.note(URL, f"# Kiln\n\n## Fire\n\n{usage}\n\n{FILLER}\n\n{FILLER}\n\n{listed}")
    assert listed in ask(user, "--", "kiln fire --soak --vent")["content"]


def test_a_setting_comes_before_an_attribute_of_the_same_words(user):
    attribute = "## `Oven.peak_heat`\n\nThe peak heat. By default, this is `PEAK_HEAT`."
    user.note(URL, f"# Kiln\n\n{attribute}\n\n## `PEAK_HEAT`\n\nHow hot it gets. {FILLER}")
    assert ask(user, "PEAK_HEAT")["passages"][0]["anchor"] == "peak_heat"


def test_a_flag_brings_its_row_from_another_page(user):
    rows = "".join(f"| `--vent{n}` | Opens vent {n} of the row. |\n" for n in range(60))
    table = f"| Option | Does |\n|---|---|\n{rows}| `-s`, `--soak` | Holds the peak. |\n"
    user.note(f"{URL}/cli", f"# Commands\n\n## Options\n\n{table}")
    user.note(URL, "# Soak\n\nRun `kiln fire --soak` to soak. A soak evens out the fire.")
    assert "| `-s`, `--soak` | Holds the peak. |" in ask(user, "--", "fire --soak")["content"]


def test_both_sides_of_a_comparison_get_their_entries(user):
    notes = "".join(
        f"## Note {n}\n\nUse `bisque` or `raku` {n} times. {FILLER[:200]}\n\n" for n in range(30)
    )
    entries = (
        f"## `bisque(cone)`\n\nFires slowly. {FILLER}\n\n## `raku(lid)`\n\nFires fast. {FILLER}"
    )
    user.note(URL, f"# Firing\n\n{notes}{entries}")
    data = ask(user, "bisque vs raku")
    assert {"bisquecone", "rakulid"} <= {each["anchor"] for each in data["passages"][:3]}
    assert (data["match"], "Not mentioned" in data["content"]) == ("strong", False)


def test_a_common_word_is_compared_as_the_entry_beside_the_other_side(user):
    for n in range(70):
        text = f"# Step {n}\n\n## Wait {n}\n\nWait, and wait {n} times."
        put(user, f"{URL}{n}", text, title=f"Step {n}")
    user.note(URL, f"# Kiln\n\n## `gather(*pots)`\n\nAll at once.\n\n## `wait(pots)`\n\n{FILLER}")
    assert "waitpots" in [each["anchor"] for each in ask(user, "gather vs wait")["passages"][:3]]


def test_a_call_that_adds_a_listener_asks_about_its_event(user):
    events = "".join(
        f"## Event: '{name}'\n\nFor `kiln.on()`.\n\n" for name in ("hot", "cool", "ajar")
    )
    user.note(URL, f"# Kiln\n\n{events}")
    assert ask(user, "kiln.on('ajar', close)")["passages"][0]["anchor"] == "event-ajar"


def test_every_flag_that_is_named_is_shown(user):
    flags = [*(f"--vent{n}" for n in range(60)), "--größe"]
    items = "".join(
        f"- `{flag}`: Opens one more part of the kiln while it fires.\n" for flag in flags
    )
    user.note(URL, f"# Kiln\n\n## `kiln fire`\n\nHeats it.\n\n{items}")
    text = ask(user, "--", " ".join(["kiln fire", *flags[::10]]))["content"]
    assert all(f"- `{flag}`" in text for flag in flags[::10])


def test_each_form_of_an_option_is_shown(user):
    forms = "- `--soak 30` holds the peak.\n- `--soak auto` waits for the cone.\n"
    listed = f"{options('--vent')}{forms}{options('--cool')}"
    user.note(URL, f"# Kiln\n\n{FILLER}\n\n{FILLER}\n\nThe flags are:\n\n{listed}")
    assert forms.strip() in ask(user, "--", "kiln --soak")["content"]


def test_a_keyword_of_a_command_brings_its_item(user):
    example = "## Examples\n\nTo fire a load and soak it, use `FIRE LOAD` with `SOAK`."
    items = options("QUICK", "VENT", "COOL", "GLAZE") + "- `SOAK`: Holds the peak.\n"
    user.note(URL, f"# FIRE LOAD\n\n## Parameters\n\n{items}\n{example} {FILLER * 3}")
    assert "- `SOAK`: Holds the peak." in ask(user, "FIRE LOAD SOAK")["content"]


@pytest.mark.parametrize("item", ["SOAK", "--soak"])
@pytest.mark.parametrize("command", ["fire", "explain", "extract", "DESCRIBE"])
def test_a_plain_word_finds_the_keyword_or_flag_of_a_command(user, command, item):
    items = options("QUICK", "VENT", "COOL", "GLAZE") + f"- `{item}`: Holds the peak.\n"
    sections = f"## Synopsis\n\n`{command} [option]`\n\n## Options\n\n{items}\n## Notes\n\n"
    notes = f"Use `{command}` to soak a load, since a load must soak. {FILLER * 3}"
    user.note(URL, f"# {command}\n\n{sections}{notes}")
    assert f"- `{item}`: Holds the peak." in ask(user, f"{command} load soak")["content"]


def test_a_plain_word_that_is_a_parameter_brings_its_paragraph(user):
    explained = "Use `soak=True` to hold the peak."
    entry = f"Heats it to `peak_heat`, for a soak. {FILLER}\n\n" + f"{FILLER}\n\n" * 9 + explained
    user.note(URL, f"# Kiln\n\n## `kiln.fire(peak_heat, soak)`\n\n{entry} {FILLER}")
    assert explained in ask(user, "kiln.fire peak_heat soak")["content"]


def test_a_value_that_is_listed_after_its_option_is_explained(user):
    values = '- <a id="HOLD_PEAK"></a> `HOLD_PEAK`: Keeps the heat for an hour.'
    entry = "## `Kiln.on_peak` {#Kiln.on_peak}\n\nWhat happens at the top, such as `HOLD_PEAK`."
    user.note(URL, f"# Kiln\n\n{entry}\n\n<!-- end h2 -->\n\n{values}")
    assert "Keeps the heat for an hour.\n" in ask(user, "Kiln.on_peak HOLD_PEAK")["content"] + "\n"


def test_a_class_names_the_members_that_are_not_shown(user):
    names = ["load", "fire", "vent", "soak", "cool", "open"]
    members = "".join(f"### `{n}(now)` {{#kiln.Oven.{n}}}\n\n{n}: {FILLER}\n\n" for n in names)
    other = "## `class kiln.Wheel` {#kiln.Wheel}\n\n### `spin(oven)` {#kiln.Wheel.spin}\n\nSpins."
    user.note(URL, f"# API\n\n## `class kiln.Oven` {{#kiln.Oven}}\n\n{FILLER}\n\n{members}{other}")
    data = ask(user, "kiln.Oven")
    left = [f"{name}(now)" for name in names if f"kiln.Oven.{name}" not in data["anchors"]]
    assert "open(now)" in left
    assert f"\n- Other members of Oven: {', '.join(left)}\n" in data["content"] + "\n"


def test_a_function_in_a_long_list_is_shown_beside_the_chapter_on_its_subject(user):
    for n in range(30):
        text = f"# Nested keys {n}\n\nSet a nested kiln key. A kiln has {n} nested keys to set."
        put(user, f"{URL}{n}", text, title=f"Nested keys {n}")
    user.note(URL, f"# Functions\n\n{options(*'abcdef')}- `kiln_set` (path): Replaces an item.")
    assert "- `kiln_set` (path): Replaces an item." in ask(user, "kiln_set nested key")["content"]


@pytest.mark.parametrize("question", ["\\soak", "\\soak+"])
def test_a_backslash_is_part_of_a_command_s_name(user, question):
    user.note(f"{URL}/soak", "# Soak\n\nA soak evens out the heat. Soak every load.")
    user.note(URL, f"# Shell\n\n{FILLER}\n\n`\\soak[+] [ minutes ]`: Holds the peak.")
    assert ask(user, question)["passages"][0]["url"] == URL


@pytest.mark.parametrize("question", ["{% for load in pots %}", "for template tag"])
def test_a_template_tag_finds_its_entry(user, question):
    steps = (f"## Step {n}\n\nA template tag for pots, for load {n}.\n\n" for n in range(120))
    user.note(f"{URL}/own", f"# Guide\n\n{''.join(steps)}")
    user.note(URL, f"# Built in\n\n## Template tags\n\n### `for`\n\nRepeats a block. {FILLER}")
    assert ask(user, question)["anchors"][0] == "for"


def test_keywords_that_start_with_a_command_get_its_page_and_synopsis(user):
    grammar = "".join(f"FIRE {{ LOAD{n} | SHELF{n} }} [ WITH soak [, ...] ]\n" for n in range(60))
    text = "## Description\n\nIt may take all pots in a rack at once."
    user.note(URL, f"# FIRE\n\n## Synopsis\n\n```\n{grammar}```\n\n{text}")
    user.note(f"{URL}/plan", "# PLAN\n\n## Examples\n\nFire all pots in a rack, later on.")
    data = ask(user, "FIRE all pots in rack")
    assert data["passages"][0]["url"] == URL
    assert "FIRE { LOAD0" in data["content"]


@pytest.mark.parametrize("name", ["--hold-peak-heat", "hold_peak"])
def test_an_option_that_is_typed_with_spaces_is_shown(user, name):
    others = options(*(f"--vent{n}" for n in range(30)))
    text = f"It can hold the peak heat, as peak heat is easy to hold. {FILLER * 3}"
    user.note(URL, f"# kiln_run\n\n{text}\n\n## Options\n\n{others}- `{name}`: Soaks.\n{others}")
    assert f"- `{name}`: Soaks." in ask(user, "kiln_run hold peak heat")["content"]


def test_a_keyword_that_the_name_s_entry_lacks_brings_a_passage_with_both(user):
    user.note(URL, f"# API\n\n## `kiln.on_cool(call)`\n\nRuns it later. {FILLER}")
    user.note(f"{URL}/t", f"# Tools\n\n{FILLER}In a test, `kiln.on_cool()` never runs.")
    user.note(f"{URL}/u", "# Test\n\nA test is a test.")
    assert "never runs" in ask(user, "kiln.on_cool test")["content"]


def test_a_short_section_that_has_the_name_in_its_heading_is_whole(user):
    values = "Valid values are:\n\n" + "".join(f"- `{each}`\n" for each in ("bisque", "raku"))
    section = f"`kiln_trunc` cuts. {FILLER}\n\n{FILLER}\n\n{values}\n{FILLER}"
    user.note(URL, f"# Functions\n\n## 9.2. `kiln_trunc`\n\n{section}\n\nSo does `kiln_trunc`.")
    user.note(f"{URL}/all", f"# Table\n\n- `kiln_trunc` (x): `kiln_trunc` cuts. {FILLER}")
    text = ask(user, "kiln_trunc")["content"]
    assert (values in text, "[…]" in text) == (True, False)
