"""What an answer holds: enough to code from, no more, and the way to the rest."""

import pytest

from tests.support.answers import FILLER, URL, ask
from tests.support.contract import conforms
from tests.support.web import page


def test_without_a_budget_it_stops_and_points_to_the_rest(user):
    mentions = "".join(f"## Step {n}\n\n{n}: Check the damper twice.\n\n" for n in range(5))
    user.note(URL, f"# Firing\n\n## Damper\n\nThe damper controls the draught.\n\n{mentions}")
    brief, full = user.json("query", "damper"), ask(user, "damper", "--budget", 1500)
    text, pointers = brief.data["content"].split("\n\nSee also:\n")
    assert "controls the draught" in text
    assert len(brief.data["passages"]) < len(full["passages"])
    assert (brief.data["truncated"], brief.data["match"]) == (False, "strong")
    assert len(pointers.splitlines()) == 3
    assert "Check the damper" in user.run("show", pointers.split()[-1]).out
    conforms(user, "query", brief)


def test_a_sentence_is_never_parted_from_its_example(user):
    example = (
        "To vent the kiln, open the lid and then\n\n```sh\nkiln vent\n```\n\nuntil it is cool."
    )
    user.note(URL, f"# Firing\n\n{FILLER}\n\n{example}\n\n{FILLER}\n\n{FILLER}")
    assert example in ask(user, "vent lid")["content"]
    for budget in range(90, 200, 25):
        text = ask(user, "vent lid glaze", "--budget", budget)["content"]
        assert "and then\n\n[…]" not in text


def test_an_entry_comes_with_its_signature_and_first_words(user):
    body = f"Heats the kiln. {FILLER}\n\n{FILLER}\n\n{FILLER}\n\nA thermocouple reports the heat."
    user.note(URL, f"# API\n\n## `kiln.fire(cone, soak=0)`\n\n{body}")
    text = ask(user, "kiln.fire thermocouple")["content"]
    assert text.startswith(
        f"## API > kiln.fire(cone, soak=0)\n{URL}#kilnfirecone-soak0 (fresh)\nHeats"
    )
    assert "A thermocouple" in text


def test_a_parameter_that_is_explained_under_another_entry_is_brought_in(user):
    user.note(
        URL,
        "# API\n\n## `kiln.load(tray, stack_high=False)`\n\nWith *stack_high*, trays are piled.\n\n"
        "## `kiln.refill(stack_high=False)`\n\nIts arguments are those of `load`.",
    )
    assert "trays are piled" in ask(user, "kiln.refill stack_high")["content"]


def test_an_explanation_comes_before_version_remarks(user):
    remarks = "Changed in version 2.1: Added *soak*.\n\nChanged in version 2.2: *soak* may be 0."
    user.note(URL, f"# A\n\n## One\n\n{remarks}\n\n## Two\n\nA *soak* holds the peak heat a while.")
    assert ask(user, "soak")["anchors"][0] == "two"
    assert ask(user, "soak changed")["anchors"][0] == "one"


def test_code_leads_when_it_is_asked_for(user):
    code = "Like so:\n\n```py\nvent(damper)\n```"
    user.note(URL, f"# A\n\n## Damper\n\nA damper is a plate.\n\n## Usage\n\n{code}")
    assert ask(user, "damper")["anchors"][0] == "damper"
    assert ask(user, "damper", "--code")["anchors"][0] == "usage"
    assert ask(user, "damper example")["anchors"][0] == "usage"
    assert user.json("show", URL, "--query", "damper", "--code").data["anchors"][0] == "usage"
    assert user.json("show", URL, "--code").code == 2


def test_a_heading_names_its_page(user):
    user.note(URL, "## FIRE\n\nStarts a firing.\n\n## Examples\n\nFire to cone six.")
    assert ask(user, "cone six")["content"].startswith("## FIRE > Examples\n")


def test_text_after_a_nested_entry_belongs_to_its_parent(user):
    nested = "### `open()`\n\nOpens it.\n\n<!-- end h3 -->\n\nA kiln must cool before unloading."
    user.note(URL, f"# API\n\n## Kiln\n\nAn oven.\n\n{nested}")
    assert ask(user, "cool unloading")["anchors"] == ["kiln"]
    assert "cool" not in user.run("show", f"{URL}#open").out


@pytest.mark.parametrize("name", ["@>", "??", "?", "@kiln/core", ".env", "$ref"])
def test_punctuation_can_be_the_name(user, name):
    plain = "The kiln core has an env and a ref. Is the core in the env? Ask the kiln ref."
    user.note(URL, f"# A\n\n## Words\n\n{plain}\n\n## Marks\n\nWrite `{name}` for that.")
    assert ask(user, "--", name)["anchors"][0] == "marks"


def test_a_cross_reference_can_be_followed(user):
    user.note(URL, "# Firing\n\nCones bend with heat. See [Section 4](../ref/cones#chart).")
    assert ask(user, "cones bend")["content"].endswith(
        "See Section 4.\n\nSee also:\n- Section 4: https://docs.kiln.test/ref/cones#chart"
    )


def test_a_page_that_lacks_the_answer_names_its_likely_links(user):
    links = "[Safety](/safety), [More](/ref/glaze-recipes), [Mail](mailto:recipes@kiln.test)"
    user.note(URL, f"# Firing\n\nHeat it slowly. {links}")
    data = user.json("show", URL, "--query", "glaze recipes").data
    assert data["match"] == "none"
    assert data["content"].endswith("See also:\n- More: https://docs.kiln.test/ref/glaze-recipes")


def test_a_pasted_prompt_gets_each_thing_that_it_asks_for(user):
    user.note(
        URL,
        "# Firing\n\n## About this page\n\nAll details and information, including a full list.\n\n"
        "## Cones\n\nA witness cone bends at the peak temperature.\n\n"
        f"## Glaze\n\n{FILLER}\n\n## Power\n\nThe relay needs a 30 amp breaker.",
    )
    prompt = (
        "Extract all the information on this page about how a witness cone shows the peak "
        "temperature, and please also include details of which breaker the relay needs."
    )
    assert user.json("show", URL, "--query", prompt).data["anchors"] == ["cones", "power"]
    assert len(user.json("show", URL, "--query", "Summarize this page").data["anchors"]) == 4


def test_filters_decide_what_is_absent_and_say_when_they_leave_nothing(user):
    user.note(URL, "# Firing\n\nThe damper controls the draught.", "--topic", "Kilns")
    user.note(f"{URL}2", "# Wheels\n\nThe pedal controls the speed.", "--topic", "Wheels")
    assert "Not mentioned: pedal" in ask(user, "pedal controls", "--topic", "kilns")["content"]
    nothing = ask(user, "damper", "--topic", "kiln")
    assert (nothing["match"], nothing["content"]) == (
        "none",
        "[Nearest topics: Kilns, Wheels]\n\nNo cached page passes the filters.",
    )
    assert "*docs.kiln.test*" in ask(user, "damper", "--url", "kiln.test")["content"]


def test_what_is_gone_says_so_and_comes_after_current_text(user, web):
    old = web.add("/old", page("Damper", "<p>The damper opens. Set the damper to half.</p>"))
    new = web.add("/new", page("Vents", "<p>Leave the damper shut until it is warm.</p>"))
    user.run(old, new)
    web.add("/old", "Gone", status=410)
    user.run("refresh", "--force")
    data = ask(user, "damper")
    assert [(each["url"], each["flaw"]) for each in data["passages"]] == [
        (new, None),
        (old, "gone"),
    ]
    assert f"{old}#damper (gone)" in data["content"]
    assert [row["sourceUrls"] for row in user.json("search", "damper").data] == [[new], [old]]


def test_a_note_shows_its_topic_date_sources_and_state(user):
    user.note(URL, "# Firing\n\nCone six.")
    note = ["import", "--source-url", URL, "--topic", "Our kiln", "--stdin"]
    user.run(*note, stdin="The studio fires on Fridays.")
    assert '(fresh)\nNote on "Our kiln", 20' in ask(user, "studio Fridays")["content"]
    user.note(URL, "# Firing\n\nCone ten.")
    text = ask(user, "studio Fridays")["content"]
    assert "(outdated)" in text
    assert f", from {URL}\n" in text


def test_a_library_answers_query_and_search_for_its_version(user, tmp_path):
    for version, option in (("4", "logger"), ("5", "loggerInstance")):
        (docs := tmp_path / version).mkdir()
        (docs / "log.md").write_text(f"# Log\n\n## Custom\n\nPass a custom logger as `{option}`.")
        user.run("add", docs, "--lib", f"kiln@{version}")
    user.note(URL, "# Other\n\nA custom logger for something else.")
    data = ask(user, "custom logger", "--lib", "kiln@4")
    (passage,) = data["passages"]
    assert (passage["citation"], passage["line"]) == ("kiln@4/log.md#custom", 3)
    assert passage["source"] == str(tmp_path / "4/log.md")
    assert "loggerInstance" not in data["content"]
    (row,) = user.json("search", "custom", "logger", "--lib", "kiln@5").data
    assert (row["sourceUrls"], "loggerInstance" in row["snippet"]) == (["kiln@5/log.md"], True)
    assert user.json("query", "logger", "--lib", "kiln@6").failure == (1, "LIBRARY_NOT_FOUND")


def test_a_cut_answer_names_the_sections_that_come_next(user):
    steps = "".join(f"## Step {n}\n\n{n}: Check the damper. {FILLER}\n\n" for n in range(9))
    user.note(URL, f"# Firing\n\n{steps}")
    first = ask(user, "damper", "--budget", 750)
    named = first["content"].partition("[Further sections: ")[2].partition("]")[0].split("; ")
    shown = [each["anchor"] for each in first["passages"]]
    assert len(first["content"]) <= 4 * 750
    assert named == [f"Step {n}" for n in range(9) if f"step-{n}" not in shown]


def test_a_further_section_with_a_common_heading_is_named_with_its_page(user):
    for n in range(4):
        user.note(f"{URL}{n}", f"# Tool{n}\n\n## Notes\n\n{n}: Check the damper. {FILLER}")
    first = ask(user, "damper", "--budget", 340)["content"]
    named = first.partition("[Further sections: ")[2].partition("]")[0].split("; ")
    assert sorted(named) == [f"Tool{n} > Notes" for n in range(4) if f"## Tool{n}" not in first]


def test_a_symbol_that_the_package_exports_comes_before_an_inner_one(user):
    entries = (
        f"## kiln.{name}\n\nOpens the damper a little.{' Slowly.' * n}\n\n"
        for n, name in enumerate(["parts.vent", "Oven.vent"])
    )
    user.note("https://docs.kiln.test/kiln/oven.py", "# kiln/oven.py\n\n" + "".join(entries))
    assert ask(user, "open the damper")["content"].startswith("## kiln.Oven.vent\n")


def test_an_ordinary_word_is_not_taken_for_a_library(user):
    user.note(URL, "# Firing\n\nThe damper controls the draught.")
    assert "is a library" not in ask(user, "hide damper draught")["content"]
    assert "is a library" not in ask(user, "possible values for damper")["content"]
    assert "is a library" in ask(user, "zorbix damper draught")["content"]


def test_a_name_gets_its_own_entry_before_those_that_mention_it(user):
    mention = "Calls `kiln.vent()`. Use `kiln.vent()` to vent first, and vent again after it."
    entries = f"## `.cool(vent)`\n\n{mention}\n\n## `.vent(size)`\n\nOpens: `kiln.vent(2)`."
    user.note(URL, f"# Kiln\n\n{entries}")
    assert ask(user, "kiln.vent")["anchors"][0] == "ventsize"


def test_an_answer_has_no_line_that_announces_what_it_does_not_show(user):
    user.note(
        URL,
        "# API\n\n## Shelves\n\nA shelf has the following methods:\n\n"
        "### `shelf.tilt()`\n\n### `shelf.lift(height)`\n\nRaises the shelf.\n\n"
        "A rack has the following attribute:\n\n### `rack.width`\n\nHow wide it is.",
    )
    text = ask(user, "raise the shelf", "--budget", 1000)["content"].partition("See also")[0]
    assert "Raises the shelf.\n\n[…]" in text
    assert "following" not in text
    assert "tilt" not in text


def test_a_long_answer_makes_room_for_an_example(user):
    notes = "".join(f"## Case {n}\n\nCase {n}: soak the kiln. {FILLER}\n\n" for n in range(12))
    example = "## Usage\n\nFor instance:\n\n```python\nsoak(kiln, 30)\n```"
    user.note(URL, f"# Firing\n\n{notes}{example}")
    text = ask(user, "soak the kiln")["content"]
    assert "soak(kiln, 30)" in text
    assert text.count("## Firing > Case") < 12


def test_the_example_beside_the_best_passage_comes_though_it_shares_no_word(user):
    example = "So you might write:\n\n```python\nrun(30)\n```"
    text = f"A long soak evens the heat. {FILLER}\n\n{example}\n\n{FILLER[:400]}"
    user.note(URL, f"# Firing\n\n## Timing\n\n{text}")
    assert "run(30)" in ask(user, "soak evens heat")["content"]


def test_a_table_of_contents_is_no_filler_and_a_note_is_cited_by_its_section(user):
    contents = "".join(f"  - Damper part {n}\n" for n in range(8))
    user.note(f"{URL}/contents", f"# Contents\n\n- Kiln\n{contents}")
    note = "> ### Note\n>\n> The damper sticks when it is cold."
    user.note(URL, f"# Firing\n\n## Damper\n\nThe damper controls the draught.\n\n{note}")
    data = ask(user, "damper", "--budget", 1000)
    assert {each["citation"] for each in data["passages"]} == {f"{URL}#damper"}
    assert "sticks when it is cold" in data["content"]


def test_an_everyday_word_is_not_reported_as_absent(user):
    user.note(URL, "# Firing\n\nThe damper controls the draught.")
    text = ask(user, "keep the damper open until the draught roars")["content"]
    assert "[Not mentioned: open, roars]" in text


def test_a_question_of_nothing_but_grammar_has_no_strong_answer(user):
    user.note(URL, "# Firing\n\n## How do I do it?\n\nYou do it as I do it, with care.")
    assert ask(user, "how do I do it")["match"] == "weak"


def test_a_signature_with_no_heading_stays_with_its_explanation_and_example(user):
    entries = (
        f"`step_{n}` ( `x` ) → `y`\n\nTakes step {n}. {FILLER[:186]}\n\n`step_{n}(5)` → `6`\n\n"
        for n in range(12)
    )
    user.note(URL, f"# Functions\n\n{''.join(entries)}")
    for n in range(0, 12, 3):
        text = ask(user, f"step_{n}", "--budget", 400)["content"]
        assert f"`step_{n}` ( `x` ) → `y`\n\nTakes step {n}." in text
        assert f"`step_{n}(5)` → `6`" in text


def test_a_library_answers_a_question_that_names_another_product_in_passing(user, tmp_path):
    (tmp_path / "log.md").write_text("# Log\n\nEach firing is written to a log in the store.")
    user.run("add", tmp_path, "--lib", "kiln@1")
    data = ask(user, "write the firing log to redis", "--lib", "kiln")
    assert (data["match"], "Each firing" in data["content"]) == ("weak", True)


def test_a_name_gets_its_members_and_the_text_that_goes_on_after_them(user):
    member = "#### `load(tray)`\n\nAdds a tray.\n\n<!-- end h3 -->\n\nTrays cool in turn."
    entries = f"### `class kiln.Rack`\n\nHolds things.\n\n{member}\n\n## Wheels\n\nThey spin."
    user.note(URL, f"# API\n\n## Storage\n\n{entries}")
    text = ask(user, "kiln.Rack")["content"]
    assert all(each in text for each in ("Holds things", "Adds a tray", "cool in turn"))
    assert "spin" not in text


def test_a_question_on_a_command_gets_its_synopsis_and_not_its_back_matter(user):
    user.note(
        URL,
        "# FIRE\n\nStarts a kiln.\n\n## Synopsis\n\n```\nFIRE name [ HOLD n ]\n```\n\n"
        "## Parameters\n\nA soak lasts some minutes.\n\n## Compatibility\n\nA soak was a soak.",
    )
    assert ask(user, "fire soak")["anchors"][:2] == ["parameters", "synopsis"]
    assert "synopsis" not in ask(user, "soak minutes")["anchors"]
    assert ask(user, "soak compatibility")["anchors"][0] == "compatibility"


def test_a_further_passage_is_not_cut_inside_a_row(user):
    rows = f"| A | B |\n|---|---|\n| one | {FILLER} Then the damper shuts. |\n| two | Rest. |"
    user.note(URL, f"# Firing\n\n## Damper\n\nThe damper is a plate.\n\n## Steps\n\n{rows}")
    for budget in (110, 130, 150):
        text = ask(user, "damper shuts plate", "--budget", budget)["content"]
        assert text.count("| one |") == text.count("shuts. |")


def test_text_that_follows_an_example_brings_it(user):
    first = f"{FILLER}\n\n```py\nfirst()\n```\n\n{FILLER}"
    code = "\n".join(f"step_{n}(tray, rack, shelf)" for n in range(20))
    explained = f"Here the relay trips at the end. {FILLER}"
    user.note(URL, f"# Firing\n\n{first}\n\nLike so:\n\n```py\n{code}\n```\n\n{explained}")
    assert code in ask(user, "relay trips")["content"]


def test_a_small_passage_takes_the_room_that_a_large_one_leaves(user):
    code = "\n".join(f"step_{n}(tray, rack, shelf, lid)" for n in range(36))
    first = "## Move the damper\n\nMove the damper by hand."
    large = f"## Damper\n\nMove the damper so:\n\n```py\n{code}\n```"
    small = "## Care\n\nOil the damper, and move it when the kiln is cold."
    user.note(URL, f"# Firing\n\n{first}\n\n{large}\n\n{small}")
    whole, cut = (ask(user, "move damper", "--budget", n) for n in (1500, 200))
    assert whole["anchors"] == ["move-the-damper", "damper", "care"]
    assert cut["anchors"] == ["move-the-damper", "care"]
    assert "--offset 1 " in cut["nextCommand"]


def test_overloads_stay_together_with_their_explanation(user):
    forms = "`lock_{0}` ( `key` ) → `void`\n\n`lock_{0}` ( `a`, `b` ) → `void`\n\nTakes lid{0}."
    entries = "".join(f"{forms.format(n)} {FILLER[:434]}\n\n" for n in range(6))
    user.note(URL, f"# Functions\n\n{entries}")
    assert forms.format(3) in ask(user, "lid3", "--budget", 220)["content"]


def test_a_paragraph_inside_an_item_stays_with_it(user):
    items = "".join(
        f"- `--flag{n}`: {FILLER}\n\n  It spares lid{n}. {FILLER}\n\n" for n in range(4)
    )
    user.note(URL, f"# Firing\n\n{items}")
    assert "- `--flag2`" in ask(user, "lid2", "--budget", 400)["content"]


def test_a_warning_is_shown_whole(user):
    warning = f"> **Warning**\n>\n> Shut the lid. {FILLER}\n>\n> {FILLER}\n>\n> Or the relay burns."
    user.note(URL, f"# Firing\n\n{FILLER}\n\n{warning}\n\n{FILLER}")
    assert " ".join(warning.split()) in " ".join(ask(user, "relay burns")["content"].split())


def test_no_pointer_leads_to_a_section_that_is_shown(user):
    user.note(URL, '# Firing\n\n## Vents <a id="air"></a>\n\nOn the damper, see [Vents](#vents).')
    assert "See also" not in ask(user, "damper")["content"]


def test_a_pointer_to_another_page_may_have_the_title_of_a_shown_section(user):
    user.note(URL, "# Firing\n\n## Vents\n\nOn the damper, see [Vents](parts#vents).")
    assert "- Vents: https://docs.kiln.test/guide/parts#vents" in ask(user, "damper")["content"]


def test_a_page_is_cited_before_one_that_holds_the_whole_manual(user):
    own = f"## Damper\n\nThe damper controls the draught. {FILLER}"
    others = "".join(f"## Step {n}\n\nDo step {n}.\n\n" for n in range(220))
    user.note(f"{URL}/all", f"# Damper manual\n\n{own}\n\n{others}")
    user.note(URL, f"# Firing\n\n{own}")
    cited = [each["citation"] for each in ask(user, "damper manual draught")["passages"]]
    assert cited == [f"{URL}#damper"]


def test_a_subsection_is_not_taken_for_an_asynchronous_twin(user):
    user.note(URL, "# Math\n\n## sin(x)\n\nThe sine.\n\n### asin(x)\n\nThe inverse of it.")
    assert ask(user, "asin")["passages"][0]["anchor"] == "asinx"


def test_a_table_whose_heading_was_asked_for_is_whole(user):
    rows = "".join(f"| `%{n}` | Stands for part {n} of a date, in full. |\n" for n in range(60))
    user.note(
        URL, f"# Dates\n\n## Format codes\n\nThese are the codes.\n\n| A | B |\n|-|-|\n{rows}"
    )
    assert rows.strip() in ask(user, "format codes")["content"]


def test_two_signatures_of_one_function_share_their_text(user):
    stacked = "## `load(tray)`\n\n## `aload(tray)`\n\nPuts a tray in."
    user.note(URL, f"# API\n\n{stacked}\n\n## `empty()`\n\n## `vent()`\n\nLets the air out.")
    (passage,) = (data := ask(user, "load()"))["passages"]
    assert "Puts a tray in." in data["content"]
    assert "Puts a tray in." in user.run("show", passage["citation"]).out
    assert "Lets the air out." not in user.run("show", f"{URL}#empty").out


def test_no_pointer_leads_to_a_page_that_the_library_lacks(user, tmp_path):
    (docs := tmp_path / "docs").mkdir()
    links = "see [vents](the%20vents.md) and see [lids](lids.md)"
    (docs / "fire.md").write_text(f"# Firing\n\nOn the damper, {links}.")
    (docs / "the vents.md").write_text("# Vents\n\nThey let the air out.")
    user.run("add", docs, "--lib", "kiln@4")
    text = ask(user, "damper", "--lib", "kiln")["content"]
    assert text.endswith("See also:\n- vents: kiln@4/the%20vents.md")


def test_an_entry_that_only_refers_elsewhere_comes_with_the_details(user):
    details = "https://docs.kiln.test/guide/heat"
    entry = f"Sets the soak time. Details can be found in [Holding]({details}#holding)."
    user.note(URL, f"# API\n\n## `kiln.soak_time`\n\n{entry}")
    holding = "With `kiln.soak_time`, the heat is held for ten minutes at most."
    user.note(details, f"# Heat\n\n## Holding\n\n{FILLER}{holding}")
    assert holding in ask(user, "kiln.soak_time sets")["content"]


def test_a_passage_that_ends_in_a_colon_comes_with_what_it_announces(user):
    steps = "### Wedge\n\nKnead the clay.\n\n### Throw\n\nShape it on the wheel."
    user.note(URL, f"# Guide\n\n## Making a pot\n\n{FILLER}To make a pot, do this:\n\n{steps}")
    assert "Knead the clay" in ask(user, "make a pot")["content"]


def test_a_plain_word_names_the_entry_that_takes_the_parameter(user):
    user.note(
        URL,
        f"# API\n\n## `trays(batch_size=None)`\n\nLoads them. Each load has a `batch_size`.\n\n"
        f"## `batch_size`\n\nThe `batch_size` of a loader.\n\n"
        f"## `loader(batch_size=20)`\n\n{FILLER}",
    )
    assert ask(user, "loader batch_size")["anchors"][0] == "loaderbatch_size20"


def test_a_name_gets_its_entry_though_it_is_the_first_word(user):
    user.note(
        URL,
        "# API\n\n## `class ConeRef(cone)`\n\nUse `ConeRef` in a `Firing` to refer to its cone.\n\n"
        f"## `class Firing(kiln)`\n\nHeats the ware. {FILLER}",
    )
    assert "Heats the ware" in ask(user, "Firing ConeRef")["content"]


def test_a_paragraph_that_starts_with_a_name_keeps_the_example_above_it(user):
    example = "To add one, call this:\n\n```py\nkiln.add_shelf(Mullite)\n```"
    explained = "`add_shelf()` takes the shelf's class. Mullite is the usual one."
    user.note(
        URL, f"# Loading\n\n{FILLER}\n\n{FILLER}\n\n{FILLER[:250]}\n\n{example}\n\n{explained}"
    )
    assert f"{example}\n\n{explained}" in ask(user, "add_shelf mullite")["content"]


def test_a_member_is_found_after_the_askers_own_variable(user):
    steps = "".join(f"## Step {n}\n\nSet the heat for the peak.\n\n" for n in range(900))
    user.note(URL, f"# Kiln\n\n## `kiln.setPeakHeat(degrees)`\n\nLimits it.\n\n{steps}")
    found = ask(user, "oven.setPeakHeat")
    assert (found["match"], found["anchors"][0]) == ("weak", "kilnsetpeakheatdegrees")
    assert "[Not mentioned: oven.setPeakHeat]" in found["content"]
    assert ask(user, "oven.setLowHeat")["match"] == "none"


def test_a_product_that_is_named_in_passing_does_not_shorten_the_answer(user):
    logs = "## Logs\n\nThe kiln writes a firing log.\n\n## Export\n\nExport the firing log as CSV."
    user.note(URL, f"# Records\n\n{logs}")
    found = ask(user, "How do I export the kiln firing log for pandas?")
    assert (found["match"], found["anchors"]) == ("weak", ["export", "logs"])
    assert ask(user, "pandas export firing log")["anchors"] == ["export"]


def test_a_wrapped_line_that_ends_in_a_bracket_ends_no_sentence(user):
    motor = "It moves the damper\n" + "and turns the wheel (slowly)\n" * 18 + "`at` last."
    user.note(
        URL, f"# Firing\n\n## Damper\n\nA damper. {FILLER[:124]}\n\n## Damper motor\n\n{motor}"
    )
    for budget in (150, 170, 190):
        text = ask(user, "damper", "--budget", budget)["content"]
        assert text.startswith("## Firing > Damper\n")
        assert ")\n\n[…]" not in text


@pytest.mark.parametrize(
    ("question", "second", "is_shown"),
    [
        ("vent", "cjs\nconst { vent } = require('kiln');\nvent(lid, fast, twice, now);", False),
        ("vent cjs", "cjs\nconst { vent } = require('kiln');\nvent(lid, fast, twice, now);", True),
        ("vent require", "cjs\nconst { vent } = require('kiln');\nvent(lid, fast, twice);", True),
        ("vent (CommonJS)", "cjs\nconst { vent } = kiln;\nvent(lid, fast, twice, now);", True),
        ("vent", "cjs b.cjs\nconst { vent } = kiln;\nvent(lid, fast, twice, now);", True),
        ("vent", "tsx\nimport { vent } from 'kiln';\nvent(lid, fast, twice, now);", True),
        ("vent", "cjs\nmodule.exports = { vent: true };", True),
        ("vent", "mjs\nimport { vent } from 'kiln';\nvent(lid, slow, twice, now);", True),
    ],
)
def test_an_example_in_two_dialects_is_shown_in_one(user, question, second, is_shown):
    first = "```mjs\nimport { vent } from 'kiln';\nvent(lid, fast, twice, now);\n```"
    user.note(URL, f"# Vent\n\nTo vent it:\n\n{first}\n\n```{second}\n```\n\nThen wait.")
    between = f"```{second}\n```" if is_shown else "[…]"
    assert ask(user, question)["content"].endswith(f"{first}\n\n{between}\n\nThen wait.")


def test_a_command_gets_its_own_page_before_others_that_mention_it(user):
    user.note(f"{URL}/ls", f"# shelf ls\n\n## Description\n\nPrints every one. {FILLER[:124]}")
    for other in ("tray", "cone", "glaze"):
        see = f"Like `kiln shelf ls`, `kiln {other} ls` prints a table."
        user.note(f"{URL}/{other}", f"# {other} ls\n\n## Output of ls\n\n{see} {FILLER[:124]}")
    assert ask(user, "kiln shelf ls")["passages"][0]["url"] == f"{URL}/ls"


def test_a_title_finds_its_page_though_many_passages_lead_with_the_word(user):
    sections = (f"## Vent {n}\n\nVent {n} is a vent. {FILLER[:62]}\n\n" for n in range(120))
    user.note(f"{URL}/a", "# Parts\n\n" + "".join(sections))
    user.note(f"{URL}/z", f"# 8.2. VENT — let the heat out\n\nOpens the lid. {FILLER[:62]}")
    for question in "vent", "kiln VENT":
        assert ask(user, question)["passages"][0]["url"] == f"{URL}/z"


@pytest.mark.parametrize("title", ["vent(now)", "kiln{n}.vent(now)"])
def test_a_function_with_no_owner_comes_before_others_of_its_name(user, title):
    others = (
        f"## `{title.format(n=n)}` {{#kiln{n}.vent}}\n\nIt will vent. Vent {n}. {FILLER[:62]}\n\n"
        for n in range(120)
    )
    user.note(f"{URL}/a", f"# Modules\n\n{''.join(others)}")
    user.note(URL, f"# API\n\n## `vent(lid)` {{#vent}}\n\nOpens any lid. {FILLER[:124]}")
    assert ask(user, "vent")["anchors"][0] == "vent"


def test_a_comparison_gets_the_passage_that_draws_one(user):
    listed = f"## Clays\n\nIt fires porcelain and stoneware. {FILLER[:124]}"
    compared = f"## Notes\n\nThe difference of porcelain from stoneware is grain. {FILLER[:124]}"
    user.note(URL, f"# Kiln\n\n{listed}\n\n{compared}")
    assert ask(user, "porcelain vs stoneware")["anchors"][0] == "notes"


def test_an_entry_with_no_example_brings_the_one_that_it_refers_to(user):
    entry = f"Heats it. {FILLER}See [Loads]({URL}/guide#loads) for example usage."
    user.note(URL, f"# API\n\n## `fire_kiln(load)`\n\n{entry}")
    wrong = "## Faults\n\nCall `fire_kiln` again, as `fire_kiln` may fail:\n\n```\nretry()\n```"
    right = f"## Loads\n\n{FILLER}Then:\n\n```\nfire_kiln(pots)\n```"
    user.note(f"{URL}/guide", f"# Guide\n\n{wrong}\n\n{right}")
    assert "fire_kiln(pots)" in ask(user, "fire_kiln")["content"]


def test_text_after_the_only_entry_of_a_section_is_found_by_that_entry_s_name(user):
    entry = "### `class kiln.HotBatch` {#kiln.HotBatch}\n\nHolds pots.\n\n<!-- end h3 -->"
    after = f"{FILLER}\n\n{FILLER}\n\nOn a crack, the rest are cooled. {FILLER}"
    others = "".join(f"## Step {n}\n\nA hot kiln may crack batch {n}.\n\n" for n in range(9))
    user.note(URL, f"# API\n\n{others}## Groups\n\nOf pots.\n\n{entry}\n\n{after}")
    assert "the rest are cooled" in ask(user, "kiln.HotBatch crack", "--budget", 400)["content"]


def test_the_example_is_one_that_uses_the_name(user):
    without = f"It saves this. {FILLER}\n\n```\ntry:\n    light()\n```"
    entry = f"{without}\n\n{FILLER}\n\n{FILLER}\n\nSo:\n\n```\nfire_once(pots)\n```"
    user.note(URL, f"# API\n\n## `fire_once(load)`\n\n{entry}")
    assert "fire_once(pots)" in ask(user, "fire_once", "--code", "--budget", 200)["content"]


def test_a_pointer_to_a_common_heading_names_its_page(user):
    user.note(URL, "# Firing\n\n## Damper\n\nThe damper controls the draught.")
    user.note(f"{URL}/vent", f"# VENT\n\n## Notes\n\n{FILLER}Check the damper.")
    assert f"- VENT > Notes: {URL}/vent#notes" in ask(user, "damper")["content"]


def test_a_table_of_contents_does_not_lead(user):
    items = "".join(f"  - Unload {each} safely\n" for each in ("hot pots", "a kiln", *"abcde"))
    user.note(f"{URL}/all", f"# Kiln\n\n- Unload a hot kiln\n{items}")
    user.note(URL, "# Cooling\n\nWait a day, and then you can unload a kiln that was hot safely.")
    assert ask(user, "how do I safely unload a hot kiln")["passages"][0]["url"] == URL


def test_a_shortened_heading_keeps_the_class_of_a_member(user):
    title = "The reference for every part of the kiln, and for its controller"
    entries = "### `class kiln.Oven` {#kiln.Oven}\n\n#### `peak` {#kiln.Oven.peak}\n\nHow hot."
    user.note(URL, f"# {title}\n\n## Objects that hold a load of pots\n\n{entries}")
    assert ask(user, "Oven.peak")["content"].startswith(f"## {title} > … > Oven.peak\n")


@pytest.mark.parametrize("prompt", ["Extract cone steps", "explain the cone steps"])
def test_a_short_prompt_s_verb_is_no_keyword(user, prompt):
    user.note(URL, "# Firing\n\n## Fans\n\nExtract fumes. Explain it.\n\n## Cones\n\nCone steps.")
    assert user.json("show", URL, "--query", prompt).data["anchors"] == ["cones"]
