"""Pages that move to something other than a page."""

import time

import pytest

from bonsai.capture.errors import Declined
from bonsai.errors import FetchError
from tests.support.web import FILLER, Reply, page

ARCHIVE = Reply(b"PK\3\4", type="application/zip")
NOTES = Reply("# Notes\n\nPools now close.\n", type="text/plain")
ATTACHED = Reply(page(), headers={"Content-Disposition": "attachment"})


def interrupted(script):
    """A page with a script in the middle, where a move stops the parser."""
    return f"<title>Get</title><h1>Get</h1><p>{FILLER}</p><script>{script}</script><p>Last words"


@pytest.fixture(autouse=True)
def short_wait(monkeypatch):
    monkeypatch.setattr("bonsai.capture.browser.settle._QUIET_WITHOUT_CONTENT", 0.5)


@pytest.mark.parametrize(
    ("script", "reply"),
    [
        ("location = '/end'", Reply("", 204)),
        ("setTimeout(() => location = '/hop', 100)", ARCHIVE),
        ("location = '/end'", ATTACHED),
        ("location = '/end#' + Math.random()", NOTES),
        ("location = '/end'; setTimeout(stop, 100)", lambda _: time.sleep(2) or NOTES),
        ("location = 'about:blank'", NOTES),
        ("location = URL.createObjectURL(new Blob(['<p>Other'], {type: 'text/html'}))", NOTES),
        ("location = 'editor://open'", NOTES),
    ],
    ids=["204", "download", "attachment", "text", "stopped", "blank", "blob", "app"],
)
def test_the_page_that_was_there_is_read_whole(web, capture, script, reply):
    web.add("/end", reply)
    web.add("/hop", status=302, headers={"Location": "/end"})
    url = web.add("/", interrupted(script))
    found = capture(url, rendered=True)
    assert (found.url, found.title, found.notes) == (url, "Get", ())
    assert "Last words" in found.markdown


def test_a_page_may_still_move_to_a_real_one(web, capture):
    web.add("/end", status=204)
    new = web.add("/new")
    script = "location = '/end'; setTimeout(() => location = '/new', 300)"
    assert capture(web.add("/", interrupted(script)), rendered=True).url == new


def test_a_page_that_only_leads_to_a_document_gives_that(web, capture):
    notes = web.add("/notes.md", NOTES)
    note = "<p>If the notes do not open in a moment, allow scripts on this site."
    url = web.add("/", f"{note}<script>location = '/notes.md'</script>")
    found = capture(url, rendered=True)
    assert (found.url, found.title) == (notes, "Notes")
    with pytest.raises(Declined):
        capture(url, rendered=True, may_follow=lambda _: False)


def test_a_page_that_is_sent_as_an_attachment_is_read(web, capture):
    assert capture(web.add("/", ATTACHED), rendered=True).title == "Widgets"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("location = '/none'", "204 No Content from .*/none"),
        ("location = '/all.zip'", "all.zip is application/zip"),
        ("location = 'about:blank'", "no readable content"),
        ("history.back()", "its script left it for about:blank"),
    ],
)
def test_with_no_page_to_give_the_error_names_the_cause(web, capture, script, cause):
    web.add("/none", status=204)
    web.add("/all.zip", ARCHIVE)
    with pytest.raises(FetchError, match=cause):
        capture(web.add("/", f"<script>{script}</script>"), rendered=True)


def test_a_page_with_ever_new_dead_ends_is_given_up(web, capture):
    def another(handler):
        end = web.add(f"/{len(web.requests)}", status=204)
        return Reply(interrupted(f"location = '{end}'"))

    with pytest.raises(FetchError, match="keeps moving"):
        capture(web.add("/", another), rendered=True)
    assert web.paths.count("/") == 4
