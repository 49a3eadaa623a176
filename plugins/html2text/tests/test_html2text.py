from pathlib import Path

import pytest
from bonsai_html2text import convert
from markdown_it import MarkdownIt

from bonsai.capture.html import extract

PAGES = sorted((Path(__file__).parents[3] / "tests/capture/html/fixtures").glob("*.html"))
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def meaning(html, converter):
    """The rendered page, whether its lists are tight or loose."""
    rendered = PARSER.render(extract(html, "https://docs.test/", converter).page.markdown)
    return rendered.replace("<p>", "").replace("</p>", "").replace("\n", "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_it_means_what_the_built_in_converter_does(page):
    html = page.read_text("utf-8")
    assert meaning(html, convert) == meaning(html, None)


def test_the_config_key_chooses_it(user, web):
    body = "<main><h1>Limits</h1><table><tr><th>Plan<th>Jobs<tr><td>Team<td>40</table></main>"
    url = web.add("/limits", body)
    assert user.json("config", "set", "converter", "html2text").data
    assert "\n---|---" in user.json(url, "--format", "detailed").data["content"]
