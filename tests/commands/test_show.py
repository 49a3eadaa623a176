import shlex

import pytest

from tests.support.manual import TEXT, URL
from tests.support.user import key_of
from tests.support.web import page


@pytest.fixture
def path(user):
    return user.note(URL, TEXT)


def test_any_age_is_served_without_a_request(user, web):
    url = web.add("/a")
    user.age(user.json(url).data["cache"]["path"], 400)
    before = len(web.requests)
    shown = user.json("show", url)
    assert (shown.code, shown.data["cache"]["freshness"]) == (0, "stale_expired")
    assert "Each widget" in shown.data["content"]
    assert "stale_expired" in shown.err
    assert len(web.requests) == before


def test_a_miss_names_the_fetch(user):
    missed = user.json("show", f"{URL}#fs-rm")
    assert missed.failure == (1, "CACHE_MISS")
    assert missed.envelope["next"]["do"] == f"bonsai {URL}"


def test_a_section_answers_to_each_of_its_names(user, path):
    expected = user.run("show", f"{URL}#fs-rm").out
    assert expected.startswith("### `fs.rm(path[, options])`\n\n- `force`")
    assert expected.endswith("call on a mount point. It doesn’t wait over 1.5 seconds.\n")
    for name in ("#fs-rm", "fsrmpath-options", "FS.RM(path[, options])", "fs.rm"):
        assert user.run("show", key_of(URL)[:12], "--section", name).out == expected


def test_a_section_reads_as_it_does_in_the_page(user, path):
    assert "See the guide first." in user.run("show", f"{URL}#files").out
    assert "三十秒" in user.run("show", f"{URL}#%E8%A8%AD%E5%AE%9A").out
    assert (
        "(https://burrowjs.test/mounts)" in user.run("show", f"{URL}#fs-rm", "-f", "detailed").out
    )


def test_a_repeated_heading_names_its_namesakes(user, path):
    assert "#example-1" in user.run("show", URL, "--section", "Example").out
    assert "An err on" in user.run("show", URL, "--section", "Errors > Example").out


def test_a_missing_section_offers_the_nearest(user, path):
    missed = user.json("show", URL, "--section", "lokcing")
    assert missed.failure == (1, "SECTION_NOT_FOUND")
    assert user.run(*shlex.split(missed.envelope["next"]["do"])[1:]).out.startswith("## Locking")


def test_the_outline_gives_anchors_and_true_costs(user, path):
    cost = user.json("show", f"{URL}#fs-rm").data["tokenEstimate"]
    outline = user.run("show", URL, "--outline").out.splitlines()
    assert f"    - fs.rm(path[, options]) #fs-rm ({cost})" in outline
    assert len(user.run("show", f"{URL}#removing", "--outline").out.splitlines()) == 3


@pytest.mark.parametrize(
    ("anchor", "frame", "line"),
    [("archiving", "```python\n", "step_{}(archive)"), ("limits", "| Name |", "`limit{}`")],
)
def test_long_code_and_tables_continue_well_formed(user, path, anchor, frame, line):
    parts = [user.json("show", f"{URL}#{anchor}", "--budget", 400).data]
    while command := parts[-1]["nextCommand"]:
        assert parts[-1]["truncated"]
        parts.append(user.run(*shlex.split(command)[1:]).data)
    texts = [part["content"] for part in parts]
    assert len(texts) > 1
    assert all(len(t) <= 1600 and frame in t and t.count("```") % 2 == 0 for t in texts)
    assert all("".join(texts).count(line.format(number)) == 1 for number in range(120))


def test_a_question_can_be_put_to_one_section(user, path):
    found = user.run("show", f"{URL}#fsrmdirpath-options", "--query", "maxRetries").out
    assert "`7`" in found
    assert "`3`" not in found
    assert "No passage matches" in user.run("show", URL, "--query", "zebra").out


def test_one_call_fetches_and_answers(user, web):
    data = user.json(
        web.add("/files.md", TEXT, type="text/markdown"), "--query", "fs.rm maxRetries"
    ).data
    assert (data["cache"]["status"], data["anchors"][0]) == ("miss", "fs-rm")
    assert "Default: `3`" in data["content"]


def test_earlier_revisions(user, web):
    url = web.add("/a", page("First"))
    user.run(url)
    web.add("/a", page("Second"))
    user.run(url, "--force")
    assert user.run("show", url, "--revision", 1).out.startswith("# First")
    assert user.json("show", url, "--revision", 2).failure == (1, "REVISION_NOT_FOUND")


def test_a_long_page_earns_a_tip(user):
    user.note(URL, TEXT * 5)
    assert "--query" in user.run("show", URL).err
    assert user.run("show", URL, "--outline").err == ""


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--query", " "], "INVALID_FLAG_VALUE"),
        (["--budget", "0"], "INVALID_FLAG_VALUE"),
        (["--query", "a", "--outline"], "CONFLICTING_FLAGS"),
    ],
)
def test_bad_flags(user, flags, code):
    assert user.json("show", URL, *flags).failure == (2, code)
