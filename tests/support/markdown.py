"""Random Markdown, made of the constructs that are easy to get wrong."""

from hypothesis import strategies as st

_INLINE = [
    *("Keep the pool small.", "It drains slowly, and then it closes.", "Größe 🌳", "設定を開く。"),
    *("`fns[i](x)`", "``a`b``", '[the `pool`](https://a.test/(x) "t)")', "[ref][r]", "[r][]"),
    *("![chart](c.png)", "![](c.png)", "**bold. Text**", '<a id="x"></a>', "<!-- note -->"),
]
_line = st.lists(st.sampled_from(_INLINE), min_size=1, max_size=8).map(" ".join)
_code = st.lists(
    st.sampled_from(["handlers[name](req);", "# no heading", "", "  a  |  b  ", "![x](y)"]),
    min_size=1,
    max_size=40,
).map(lambda lines: "\n".join(["```js", *lines, "```"]))
_prose = _line.map("See ".__add__)
_table = st.lists(_prose, min_size=1, max_size=8).map(
    lambda cells: "| Name   | Use |\n|--------|:---:|" + "".join(f"\n| a   | {c} |" for c in cells)
)
_leaf = st.one_of(
    _prose, _code, _table, st.builds("{} {}".format, st.sampled_from(["#", "##"]), _line)
)
_block = st.one_of(
    _leaf,
    _leaf.map(lambda block: "> " + block.replace("\n", "\n> ")),
    _leaf.map(lambda block: "- Step\n\n  " + block.replace("\n", "\n  ")),
    st.sampled_from(["[r]: /target", "<!-- hidden -->", "***", ""]),
)
documents = st.lists(_block, max_size=12).map("\n\n".join)
