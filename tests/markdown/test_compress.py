import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bonsai.markdown.compress import compress
from tests.support.markdown import documents

LEVELS = ["conservative", "balanced", "aggressive"]
FILLER = "Many people enjoy this part of the library a great deal."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('See [the `hmac`](/a_(b) "x (y) z") page.', "See the `hmac` page."),
        ("See [one][r], [r][] and [r].\n\n[r]: https://a.test/", "See one, r and r."),
        ("Run `fns[i](x)` or a[i][j].", "Run `fns[i](x)` or a[i][j]."),
        ("[`a`](x)[`b`](y)", "`a` `b`"),
        ("[# of cores](x) matters", "[# of cores] matters"),
        ("See [<abbr>MDN</abbr>](x) and [1.](y)", "See <abbr>MDN</abbr> and 1."),
        ("At <https://a.test/x>.", "At <https://a.test/x>."),
        ("A\n\n![](logo.png)\n\n[![Yes](y.png)](x) B", "A\n\n[image: Yes] B"),
        ("A\n\n[![npm](//img.shields.io/v)](x)\n[![CI](//ci/badge.svg)](y)\n\nB", "A\n\nB"),
        ("A\n\n[![Docs](//docs.test/x/badge/?version=latest)](x)\n\nB", "A\n\nB"),
        ("[![Py 3](//img.shields.io/badge/3)](x)", "[image: Py 3]"),
        ("| A |\n|---|\n| [![v](//img.shields.io/v)](x) |", "| A |\n|---|\n| [image: v] |"),
        ("A ![Beta](//img.shields.io/beta) B", "A [image: Beta] B"),
        ('## Size <a id="s"></a>\n## Use { #u }\n## Q[¶](#q)', "## Size\n## Use\n## Q"),
        ('- <a id="x"></a> `x` is on', "- `x` is on"),
        ("A\n\n\n\n<!-- hidden -->\n\nB\n\n", "A\n\nB"),
        ("| a    |   b |\n|------|----:|\n| `x  ` |   |", "| a | b |\n|---|---:|\n| `x  ` | |"),
        ("Cited.[^1]\n\n[^1]: Source.", "Cited.[^1]\n\n[^1]: Source."),
        ("- a\n\n<!-- -->\n\n    code", "- a\n\n<!-- -->\n\n    code"),
        ("Größe [🌳](x)\r\n\r\n\r\n```\r\n[a](b)\r\n```", "Größe 🌳\n\n```\r\n[a](b)\r\n```"),
    ],
)
def test_conservative_removes_markup_alone(text, expected):
    assert compress(text) == expected


@pytest.mark.parametrize("level", LEVELS[1:])
@pytest.mark.parametrize(
    "caveat",
    [
        "Be very careful, or you might lose data.",
        "These calls are not thread-safe.",
        "It won't retry after that point.",
        "The default method is btree.",
        "Only load data that you trust.",
        "此操作不可撤销，请先备份全部数据。",
    ],
)
def test_prose_is_cut_and_marked_but_caveats_stay(level, caveat):
    text = f"# Pool\n\nA pool holds workers. {FILLER} {FILLER} {caveat} {FILLER}"
    assert compress(text, level) == f"# Pool\n\nA pool holds workers. […] {caveat} […]"
    assert compress(text) == text


def test_aggressive_keeps_one_lead_for_a_section_and_balanced_one_for_a_paragraph():
    text = f"# Pool\n\nFirst. {FILLER}\n\nSecond comes here. {FILLER}"
    assert compress(text, "balanced") == "# Pool\n\nFirst. […]\n\nSecond comes here. […]"
    assert compress(text, "aggressive") == "# Pool\n\nFirst. […]"


@pytest.mark.parametrize(
    "block",
    [
        f"- Item. {FILLER}",
        f"> Quoted. {FILLER}",
        f"| a |\n|---|\n| Cell. {FILLER} |",
        f"**Warning:** hot. {FILLER}",
        f":::danger\n\nHot. {FILLER}\n\n:::",
    ],
)
def test_structure_and_alerts_are_never_cut(block):
    assert compress(f"Lead.\n\n{block}", "aggressive") == f"Lead.\n\n{block}"


def structure(text):
    tokens = MarkdownIt().enable("table").parse(text)
    kept = ("fence", "code_block", "heading_open", "tr_open", "list_item_open")
    return [(token.type, token.content) for token in tokens if token.type in kept]


@given(documents, st.sampled_from(LEVELS))
def test_no_level_changes_code_or_loses_structure(text, level):
    assert structure(compress(text, level)) == structure(text)


@given(st.text("[]()!<>`#-|\\ \n\r\tab{}é\ud800", max_size=40), st.sampled_from(LEVELS))
def test_stray_marks_never_add_words(text, level):
    assert compress(text, level).count("b") <= text.count("b")
