import pytest
from hypothesis import given

from bonsai.markdown.sections import sections, title
from tests.support.markdown import documents


def anchors(text):
    return [section.anchor for section in sections(text)]


def test_offsets_and_paths_hold_past_non_ascii_text():
    text = "é🌳\n\n# Bäume\n\n日本語\n\n## Roots\n\ndeep\n\n### Hairs\n\nfine\n\n## Leaves\n\ngreen"
    top, roots, hairs, leaves = sections(text)
    assert text[roots.start : roots.body_end] == "## Roots\n\ndeep\n\n"
    assert text[roots.start : roots.end] == "## Roots\n\ndeep\n\n### Hairs\n\nfine\n\n"
    assert hairs.path == ("Bäume", "Roots", "Hairs")
    assert top.end == leaves.end == len(text)


@pytest.mark.parametrize(
    "heading",
    [
        '## Pool size <a id="own"></a>',
        "## <a name='own'></a> Pool size",
        "## Pool size {#own}",
        "## Pool size { #own .wide }",
        "## Pool size {/*own*/}",
        '## Pool size[¶](#own "Permalink")',
        '<a name="own"></a>\n## Pool size',
        '<a id="own"></a>\n\nPool size\n---',
    ],
)
def test_the_sites_anchor_wins_and_ours_is_an_alias(heading):
    (section,) = sections(f"{heading}\n\ntext")
    assert (section.title, section.anchor, section.aliases) == ("Pool size", "own", ("pool-size",))


def test_repeated_and_non_ascii_headings_get_distinct_anchors():
    text = '# Use\n# Use\n# Other <a id="use-1"></a>\n# Café\n# 設定\n# ?!\n# ?!\n'
    assert anchors(text) == ["use", "use-2", "use-1", "café", "設定", "section", "section-1"]


def test_the_typescript_slug_is_an_alias():
    first, second = sections("## `url.to_json()`\n## Café")
    assert (first.aliases, second.aliases) == (("urltojson",), ("caf",))


def test_braces_that_are_no_anchor_stay_in_the_title():
    assert title("# GET /users/{id}") == "GET /users/{id}"


def test_code_and_frontmatter_hold_no_headings():
    text = "---\nname: x\n---\n\n```\n# a\n```\n\n~~~\n# b\n~~~\n\n    # c\n\n# Real\n"
    assert anchors(text) == ["real"]


def test_an_entry_in_a_list_ends_with_its_item():
    text = '## Flags\n\n- <a id="fast"></a>`--fast` skips checks.\n- Plain.\n\nAfter.\n'
    flags, fast = sections(text)
    assert text[fast.start : fast.end] == '- <a id="fast"></a>`--fast` skips checks.\n'
    assert fast.path == ("Flags", "--fast skips checks.")
    assert flags.end == len(text)


def test_a_heading_in_a_quote_does_not_end_the_section_around_it():
    outer, aside = sections(text := "## Outer\n\n> ## Aside\n> note\n\nmore")
    assert outer.end == len(text)
    assert "more" not in text[aside.start : aside.end]


def test_the_title_is_the_first_top_heading():
    assert [title(t) for t in ("## B\n# *A* `c`", "## B\n## C", "text")] == ["A c", "B", None]


@given(documents)
def test_sections_are_distinct_and_within_the_page(text):
    found = sections(text)
    assert len({section.anchor for section in found}) == len(found)
    assert all(0 <= s.start <= s.body_end <= s.end <= len(text) for s in found)


def test_an_endless_heading_is_not_repeated_in_every_path():
    _, inner = sections("# " + "word " * 10_000 + "\n\n## Inner")
    assert (len(inner.path[0]), inner.path[0][-5:]) == (2000, "word…")


def test_a_signature_with_no_text_of_its_own_keeps_the_text_after_it():
    text = "## A\n\n### `f(x)`\n\n<!-- end h3 -->\n\nOn f.\n\n### `g(x)`\n\nOn g."
    _, f, _ = sections(text)
    assert text[f.start : f.end].endswith("On f.\n\n")


def test_an_end_mark_ends_the_sections_of_its_level_and_deeper():
    text = "## A\n\n### B\n\nb\n\n#### C\n\nc\n\n<!-- end h3 -->\n\nmore of a\n\n### D\n\nd"
    a, b, c, d = sections(text)
    assert (a.end, b.end, c.end) == (len(text), text.index("<!--"), text.index("<!--"))
    assert d.path == ("A", "D")
