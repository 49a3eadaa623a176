"""Whatever the markup, a Markdown parser reads back the text that a browser would show."""

from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from bonsai.capture.html import extract

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
PIECES = [*'ab1 *_`~\\[]()<>&#|!-+=.:"$注：', "&amp;", "<b>", "1. ", "---", "VBTM0X", "  ", "__"]

text = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
code = st.lists(st.sampled_from([*PIECES, "\n", "\n\n\n", "\t", "```"]), max_size=8).map(
    lambda pieces: f"x{''.join(pieces)}x"
)


def within(templates, inner):
    return st.builds(str.format, st.sampled_from(templates), inner)


def several(strategy):
    return st.lists(strategy, min_size=1, max_size=3).map("".join)


STYLES = [
    "<b>{}</b>",
    "<i>{}</i>",
    "<del>{}</del>",
    "<code>{}</code>",
    "<a href=/a(>{}</a>",
    "{}<br>",
]
inline = several(st.recursive(text.map(escape), lambda s: within(STYLES, several(s)), max_leaves=4))
CONTAINERS = [
    "<ul><li>{}</li><li>z</li></ul>",
    "<ol start=9><li>z</li><li>{}</li></ol>",
    "<ul><li>z{}</li></ul>",
    "<blockquote>{}</blockquote>",
    "<table><tr><td>z</td><td>{}</td></tr><tr><td>z</td><td>z</td></tr></table>",
]
leaf = within(["<p>{}</p>", "<h2>z{}</h2>"], inline) | within(["<pre>{}</pre>"], code.map(escape))
blocks = several(st.recursive(leaf, lambda s: within(CONTAINERS, several(s)), max_leaves=5))


def rendered(html):
    markdown = extract(f"<main><p>start</p>{html}</main>", "https://docs.test/").page.markdown
    return LexborHTMLParser(PARSER.render(markdown))


def visible(tree):
    return "".join(tree.body.text().split())


@settings(max_examples=150)
@given(within(["<p>{}</p>", "<h2>z{}</h2>", "<ul><li>{}</li></ul>"], inline))
def test_prose_reads_back(html):
    assert visible(rendered(html)) == "start" + visible(LexborHTMLParser(html))


@settings(max_examples=100)
@given(inline)
def test_a_cell_reads_back_in_its_column(html):
    tree = rendered(f"<table><tr><th>a<th>b<tr><td>{html}<td>last</table>")
    cells = ["".join(cell.text().split()) for cell in tree.css("td")]
    assert cells == [visible(LexborHTMLParser(html)), "last"]


@settings(max_examples=150)
@given(blocks)
def test_code_is_exact_at_any_depth(html):
    listings = [pre.text() + "\n" for pre in LexborHTMLParser(html).css("pre")]
    assert [pre.text() for pre in rendered(html).css("pre")] == listings


@settings(max_examples=150)
@given(blocks.filter(lambda html: "<table" not in html))
def test_nested_blocks_read_back(html):
    assert visible(rendered(html)) == "start" + visible(LexborHTMLParser(html))
