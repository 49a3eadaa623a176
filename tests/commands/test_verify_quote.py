import pytest

from tests.support.manual import TEXT, URL


@pytest.fixture(autouse=True)
def manual(user):
    user.note(URL, TEXT)


@pytest.mark.parametrize(
    ("quote", "anchor"),
    [
        ("it is not safe to call on a mount point. It doesn't wait", "fs-rm"),
        ("It is **not** safe to call\non a [mount point](elsewhere)", "fs-rm"),
        ("| `limit7` | Caps resource 7. |", "limits"),
        ("step_3(archive)\nstep_4(archive)", "archiving"),
        ("タイムアウトは\n三十秒", "設定"),
        ("is faster. Locking A lock", "fsrmdirpath-options"),
    ],
)
def test_markup_and_line_breaks_are_ignored(user, quote, anchor):
    checked = user.run("verify", URL, "--quote", quote)
    assert (checked.code, checked.out) == (0, f"Found at {URL}#{anchor} (fresh)\n")


@pytest.mark.parametrize(
    "quote", ["It is safe to call on a mount point", "It doesn't wait over 1", "ount point"]
)
def test_a_misquotation_fails_with_the_closest_passage(user, quote):
    checked = user.json("verify", URL, "--quote", quote)
    assert checked.failure == (1, "QUOTE_NOT_FOUND")
    assert (checked.data["found"], checked.data["anchor"]) == (False, "fs-rm")
    assert "**not** safe" in checked.data["closest"]


def test_the_cited_section_is_tried_first(user):
    cited = f"{URL}#fsrmdirpath-options"
    assert user.json("verify", cited, "--quote", "Ignore a missing path").data["citation"] == cited


def test_a_blank_quotation_and_an_uncached_page_are_errors(user):
    assert user.json("verify", URL, "--quote", " ").failure == (2, "INVALID_FLAG_VALUE")
    assert user.json("verify", "https://b.test/", "--quote", "x").failure == (1, "CACHE_MISS")


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("It returns a Vec<int>", True),
        ("It returns a Vec<string>", False),
        ("Run it on <file> with", True),
        ("Run it on <folder> with", False),
        ("<b>Run it</b> on", True),
        ("-1 for no limit", True),
        ("1 for no limit", False),
        ("non-blocking call", True),
        ("blocking call", False),
    ],
)
def test_a_placeholder_a_type_and_a_sign_are_words(user, quote, found):
    url = "https://docs.test/types"
    user.note(
        url, "It returns a `Vec<int>`. Run it on <file> with -1 for no limit. A non-blocking call."
    )
    assert user.json("verify", url, f"--quote={quote}").data["found"] is found
