"""In read-only mode nothing is kept, so a next step must itself give what was asked for."""

import shlex

import pytest

from tests.support.web import FILLER, page

GUIDE = page(body=f"<p>{FILLER * 9}</p><h2 id='size'>Size</h2><p>A pool holds ten sockets.</p>")


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["show", "{}#size"], "ten sockets"),
        (["show", "{}", "--query", "pool sockets", "--format", "detailed"], "ten sockets"),
        (["verify", "{}", "--quote", "holds ten sockets"], "ten sockets"),
        (["inspect", "{}"], "#size"),
    ],
)
def test_the_step_after_a_miss_answers_the_request(user, web, words, wanted):
    url = web.add("/guide", GUIDE)
    missed = user.json(*(word.format(url) for word in words), "--read-only")
    assert missed.failure == (1, "CACHE_MISS")
    answer = user.run(*shlex.split(missed.envelope["next"]["do"])[1:])
    assert (answer.code, wanted in answer.out, "widget keeps" in answer.out) == (0, True, False)
    assert not user.files(user.data)


def test_a_download_that_could_not_be_kept_is_left_to_a_person(user):
    pytest.importorskip("bonsai_packages")
    (user.project / "requirements.txt").write_text("widget==1.0")
    for words in (["api", "spin", "--lib", "widget"], ["query", "spin", "--lib", "widget@2.0"]):
        assert user.json(*words).envelope["next"]["who"] == "agent"
        step = user.json(*words, "--read-only").envelope["next"]
        assert (step["who"], "outside read-only mode" in step["do"]) == ("person", True)
    assert user.json("diff", "https://a.test/", "--read-only").envelope["next"]["who"] == "person"
    assert "`bonsai sync` outside read-only" in user.run("query", "widget", "--read-only").out
