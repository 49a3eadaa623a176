"""Each kind of markup has a page in fixtures/, and beside it the Markdown that it must give."""

from pathlib import Path

import pytest

from bonsai.capture.html import extract

PAGES = sorted(Path(__file__).with_name("fixtures").glob("*.html"))
URL = "https://docs.test/guide/page"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["lf", "crlf"])
def test_markup(page, start, newline):
    html = start + page.read_text("utf-8").replace("\n", newline)
    assert extract(html, URL).page.markdown + "\n" == page.with_suffix(".md").read_text("utf-8")
