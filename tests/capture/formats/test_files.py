import json
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bonsai.capture.formats.files import convert_file, is_documentation
from bonsai.capture.formats.rst import writer
from bonsai.errors import BonsaiError
from bonsai.markdown.sections import sections
from tests.support.web import page

FILES = {
    "src/app.py": b"import os\n\n\n@cached\ndef load():\n    return 1\n\n\nend = 2\n",
    "docs/part.md": b"---\ntitle: Part\n---\nShared text.\n",
    "docs/links.inc": b".. _home: https://example.test/\n.. |name| replace:: *Fern*\n",
    "docs/log.rst": b"1.0\n---\n\nFirst.\n",
    "docs/loop.md": b'Again.\n\n--8<-- "loop.md"\n',
}


def convert(name, text):
    return convert_file(f"docs/{name}", text.encode(), FILES.get).markdown.removesuffix("\n")


RST = {
    "roles": (
        "Call :func:`~os.getcwd`, :py:class:`a pool <x.Pool>` or ``a*b``; see :pep:`8` on List<T>.",
        "Call `getcwd()`, `a pool` or `a*b`; see PEP 8 on List\\<T>.",
    ),
    "labels": (
        "====\nTop\n====\n\nSee :ref:`set_up`.\n\n.. _set_up:\n\nSetting up\n----------\n",
        '# Top\n\nSee [Setting up](#set-up).\n\n## Setting up <a id="set-up"></a>',
    ),
    "a listing with markup": (
        ".. parsed-literal::\n\n   get **slug** *name* :meth:`close <a.close>` 2 * 3 \\*args\n",
        "```text\nget slug name close 2 * 3 *args\n```",
    ),
    "autodoc within a module": (
        ".. currentmodule:: q\n\n.. automethod:: Queue.get\n\n.. autofunction:: os.getcwd\n",
        "API reference: `q.Queue.get`\n\nAPI reference: `os.getcwd`",
    ),
    "links": (
        "|name| is at home_, `there <https://a.test>`_ and `here`__. from_ stays.\n\n"
        "__ https://b.\n   test\n\n.. include:: links.inc\n",
        "*Fern* is at [home](https://example.test/), [there](https://a.test) and "
        "[here](https://b.test). from_ stays.",
    ),
    "listings": (
        "Run::\n\n    a  = 1\n\n.. code-block:: sh\n   :caption: go.sh\n\n   ls *\n     -l\n",
        "Run:\n\n```\na  = 1\n```\n\n**go.sh**\n\n```sh\nls *\n  -l\n```",
    ),
    "admonitions": (
        ".. warning:: It is\n   final.\n\n.. versionadded:: 2.1 The flag.\n",
        "> **Warning**\n>\n> It is final.\n\n*Added in version 2.1:* The flag.",
    ),
    "entries": (
        ".. module:: q\n\n.. class:: Queue(*, size)\n\n   .. method:: get(key)\n\n"
        "      :param str key: Its name.\n      :raises KeyError: If absent.\n\n   More on it.\n",
        '# `class Queue(*, size)` <a id="q.Queue"></a>\n\n'
        '## `get(key)` <a id="q.Queue.get"></a>\n\n'
        "- `key` (`str`): Its name.\n- **Raises** `KeyError`: If absent.\n\n"
        "<!-- end h2 -->\n\nMore on it.",
    ),
    "an extension's label": (
        ".. setting:: DEBUG\n\n``DEBUG``\n=========\n",
        '# `DEBUG` <a id="setting-DEBUG"></a>',
    ),
    "a qualified entry": (".. module:: q\n\n.. data:: q.MAX", '# `q.MAX` <a id="q.MAX"></a>'),
    "a theme's marker": ("::\n\n  {execsql}SELECT 1", "```\nSELECT 1\n```"),
    "an unknown directive": (".. fancy:: Take care here\n\n   Text.", "Take care here\n\nText."),
    "a glossary": (
        ":orphan:\n\n.. glossary::\n\n   hot set\n   cache\n      What is kept.\n",
        '# hot set, cache <a id="term-hot-set"></a>\n\nWhat is kept.',
    ),
    "a grid table": (
        "+---+-----+\n| A | B   |\n+===+=====+\n| 1 | x|y |\n|   +-----+\n|   | z   |\n+---+-----+",
        "| A | B |\n| --- | --- |\n| 1 | x\\|y |\n| 1 | z |",
    ),
    "a list table": (
        ".. list-table::\n   :header-rows: 1\n\n   * - A\n     - B\n   * - ``a``\n     - So::\n\n"
        "         b()\n",
        "| A | B |\n| --- | --- |\n| `a` | So:<br>(below) |\n\n```\nb()\n```",
    ),
    "a broken table": ("== ==\na  bbbb  c\nno end", "```text\n== ==\na  bbbb  c\nno end\n```"),
    "includes": (
        "Log\n===\n\n.. literalinclude:: ../src/app.py\n   :pyobject: load\n\n.. include:: log.rst",
        "# Log\n\n```python\n@cached\ndef load():\n    return 1\n```\n\n## 1.0\n\nFirst.",
    ),
}
MARKDOWN = {
    "frontmatter": (
        "---\ntitle: Pools\ndescription: Lead.\n---\nText.",
        "# Pools\n\nLead.\n\nText.",
    ),
    "mkdocs": (
        '!!! warning "Final"\n    Text.\n\n=== "pip"\n\n    ```sh title="a.sh"\n    ls\n    ```\n',
        "> **Warning: Final**\n>\n> Text.\n\n**pip**\n\n**a.sh**\n\n```sh\nls\n```",
    ),
    "in a list": (
        "1. Go.\n\n    !!! tip\n        Now.",
        "1. Go.\n\n    > **Tip**\n    >\n    > Now.",
    ),
    "nested containers": (
        "::::note[Outer]\n::: danger\nHot.\n:::\n::::\nAfter.",
        "> **Note: Outer**\n>\n> > **Danger**\n> >\n> > Hot.\n\nAfter.",
    ),
    "blocks": ("/// tip | Try\nIt.\n///", "> **Tip: Try**\n>\n> It."),
    "gitbook": ('{% hint style="info" %}\nIt.\n{% endhint %}', "> **Info**\n>\n> It."),
    "alerts": ("> [!CAUTION]\n> Hot.", "> **Caution**\n>\n> Hot."),
    "myst": (
        "(top)=\n# A\n\n{func}`~a.b` and {ref}`the\nrest <r>`\n\n```{note}\nIt.\n```\n\n"
        "```{eval-rst}\n.. function:: f(x)\n```",
        '# A <a id="top"></a>\n\n`b()` and the rest\n\n> **Note**\n>\n> It.\n\n'
        '## `f(x)` <a id="f"></a>',
    ),
    "anchors": (
        '## A { #a1 }\n## B\n<a id="b1"></a>',
        '## A <a id="a1"></a>\n## B <a id="b1"></a>',
    ),
    "includes": (
        '{* ../src/app.py ln[1,5:6] hl[1] *}\n\n--8<-- "part.md"\n\n'
        '```py\n--8<-- "src/app.py:9:9"\n```',
        "```python\nimport os\n...\ndef load():\n    return 1\n```\n\nShared text.\n\n"
        "```py\nend = 2\n```",
    ),
    "a loop": ('--8<-- "loop.md"', "Again.\n\n*Not included: `loop.md`*"),
    "base64": ("See ![a chart](data:image/png;base64,AAAA).", "See a chart."),
    "mdx": (
        "import Part from './part.md'\nexport const A = () => {\n  a()\n\n  b()\n}\n\n"
        "{/* x\ny */}\n"
        '<Tabs items={["a>b"]}>\n  <Tab\n    title="npm"\n  >\n    Use `<Tab>` on Vec<Item>.\n'
        '  </Tab>\n</Tabs>\n<Callout type="warn">Hot.</Callout>\n<Part />',
        "**npm**\n\nUse `<Tab>` on Vec<Item>.\n\n> **Warning**\n>\n> Hot.\n\nShared text.",
    ),
    "fields and icons": (
        '<ParamField body="n" type="int" required>\nCount.\n</ParamField>\n\n| a | <Check /> |',
        "**`n`** (`int`, required)\n\nCount.\n\n| a | Check |",
    ),
}


@pytest.mark.parametrize("name", ["a.rst", "a.txt"])
@pytest.mark.parametrize("case", RST)
def test_restructured_text(case, name):
    source, expected = RST[case]
    marked = f".. default-role:: any\n\n{source}" if name == "a.txt" else source
    assert convert(name, marked) == expected


@pytest.mark.parametrize("case", MARKDOWN)
def test_markdown_dialects(case):
    source, expected = MARKDOWN[case]
    assert convert("a.md", source) == expected


@pytest.mark.parametrize(("name", "cases"), [("a.rst", RST), ("a.md", MARKDOWN)])
def test_line_ends_marks_and_case_change_nothing(name, cases):
    for source, expected in cases.values():
        assert (
            convert(name.upper(), "\ufeff" + source.replace("\n", " \r\n")).split()
            == expected.split()
        )


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\n    !!! note\n    <Directory>\n    </Directory>",
        "import taxes apply to List<Item>.",
        "````md\n:::tip\n```{note}\n```\n:::\n<Tabs />\n````",
        "- ```\n  !!! note\n  ```",
        "---\n\nA rule, not metadata: see\n\n---",
    ],
)
def test_plain_markdown_is_unchanged(text):
    assert convert("a.md", text) == text


def test_a_notebook_keeps_text_code_and_short_output():
    outputs = [
        {"output_type": "stream", "text": ["\x1b[1mdone\n", "more\n" * 99]},
        {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 6x4>"]}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Plots\n", "![x](attachment:x.png)"]},
        {"cell_type": "code", "source": "plot()", "outputs": outputs},
    ]
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "julia"}}}
    markdown = convert("a.ipynb", json.dumps(notebook))
    assert markdown.startswith("# Plots\nx\n\n```julia\nplot()\n```\n\nOutput:\n\n```text\ndone\n")
    assert markdown.endswith("more\n[… the rest of the output is left out]\n```")
    assert "AAAA" not in markdown


def test_links_in_an_html_file_stay_relative():
    markdown = convert("a.html", page(body='<p>See <a href="../api/b.html#c">the API</a>.</p>'))
    assert "[the API](../api/b.html#c)" in markdown


def test_only_the_caller_reads_files(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    source = f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n"
    source += f".. csv-table::\n   :file: {secret}\n"
    assert convert("a.rst", source) == f"*Not included: `{secret}`*"


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.md", "\0\1\2" * 99, "binary"),
        ("openapi.json", "// Ours\n{}", "not a JSON object"),
        ("a.ipynb", '{"cells": 3}', "not a valid notebook"),
        ("a.md", ":::tip\n" * 99, "nested"),
        ("a.rst", "".join(f"{' ' * n}a\n\n" for n in range(999)), "nested"),
        ("a.md", '--8<-- "part.md"\n' * 2001, "includes more than 2,000"),
        ("a.rst", f".. |a| replace:: {'x' * 99999}\n\n{'|a| ' * 999}", "expand"),
    ],
    ids=[
        "binary",
        "description",
        "notebook",
        "containers",
        "quotations",
        "includes",
        "substitutions",
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(name, text, why):
    with pytest.raises(BonsaiError, match=f"docs/{name} cannot be read: .*{why}"):
        convert(name, text)


def test_which_files_are_documentation():
    names = [
        "a.MD",
        "b.rst",
        "c.txt",
        "README",
        "openapi.yaml",
        "requirements-dev.txt",
        "package.json",
        "a.py",
    ]
    assert [name for name in names if is_documentation(f"docs/{name}")] == names[:5]


LINES = sorted({line for pair in (RST | MARKDOWN).values() for line in pair[0].split("\n")})
SHUFFLED = st.lists(st.tuples(st.sampled_from(["", "", "   ", "\n"]), st.sampled_from(LINES)))


@given(SHUFFLED, st.sampled_from(["a.rst", "a.md", "a.mdx", "a.txt"]))
def test_any_mix_of_markup_converts(lines, name):
    markdown = convert(name, "Kept.\n\n" + "\n".join(map("".join, lines)))
    assert "Kept." in markdown
    assert all(section.level <= 7 for section in sections(markdown))


@given(st.lists(st.sampled_from([line for line in LINES if line.strip()]), max_size=8))
def test_code_comes_out_exactly(lines):
    code = "\n".join(["start", *lines])
    fence = "`" * 9
    for name, source in (
        ("a.rst", f".. note::\n\n  .. code:: text\n\n{textwrap.indent(code, '     ')}"),
        ("a.mdx", f"<Note>\n{fence}text\n{code}\n{fence}\n</Note>"),
    ):
        tokens = MarkdownIt().parse(convert_file(name, source.encode()).markdown)
        assert [token.content for token in tokens if token.type == "fence"] == [f"{code}\n"]


@pytest.mark.parametrize(("version", "line"), [("legacy", "*Status: legacy*\n\n"), ("2.1", "")])
def test_frontmatter_says_when_a_feature_is_not_stable(version, line):
    page = f"---\ntitle: env\nversion: {version}\n---\n\nText."
    assert convert("a.md", page) == f"# env\n\n{line}Text."


def test_markdown_is_converted_without_loading_other_formats():
    script = (
        "import sys; from bonsai.capture.formats.files import convert_file;"
        "convert_file('README.md', b'# Ferry'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"docutils", "bonsai.capture.html.rules"}.isdisjoint(loaded)


def chain(suffix, line, levels, copies):
    """Files of which each includes the next one several times."""
    return {
        f"{n}.{suffix}": (f"- Level {n}\n\n" + line.format(n + 1) * copies * (n < levels)).encode()
        for n in range(levels + 1)
    }


RST_INCLUDE = ".. include:: {}.rst\n\n"


@pytest.mark.parametrize(
    "files",
    [
        chain("rst", RST_INCLUDE, levels=6, copies=10),
        dict.fromkeys(
            (f"{n}.rst" for n in range(10)), "".join(map(RST_INCLUDE.format, range(10))).encode()
        ),
    ],
    ids=["chain", "cycles"],
)
def test_includes_that_multiply_are_refused_before_most_are_parsed(files, monkeypatch):
    parsed, parse = [], writer.parse
    monkeypatch.setattr(writer, "parse", lambda text: parsed.append(text) or parse(text))
    with pytest.raises(BonsaiError, match="includes more than 2,000"):
        convert_file("0.rst", files["0.rst"], files.get)
    assert 0 < len(parsed) < 40


@pytest.mark.parametrize(("suffix", "line"), [("rst", RST_INCLUDE), ("md", '--8<-- "{}.md"\n\n')])
def test_repeated_includes_within_the_limit_are_all_shown(suffix, line):
    files = chain(suffix, line, levels=3, copies=6)
    markdown = convert_file(f"0.{suffix}", files[f"0.{suffix}"], files.get).markdown
    assert [markdown.count(f"Level {n}") for n in range(4)] == [1, 6, 36, 216]
