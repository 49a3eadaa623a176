import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonsai.capture.formats.docstrings import convert_docstring
from bonsai.markdown.sections import sections

CASES = {
    "sphinx": (
        "python",
        "Get a :class:`.Row`::\n\n        get(1)\n\n    :param key: Its\n        name.\n"
        "    :type key: str\n    :return: The row.\n\n    .. deprecated:: 2 Use ``find``.",
        "Get a `Row`:\n\n```\nget(1)\n```\n\n- `key` (`str`): Its name.\n- **Returns**: The row."
        "\n\n*Deprecated since version 2:* Use `find`.",
    ),
    "google": (
        "python",
        "Sum.\n\nArgs:\n    *rest (int): The\n        others.\n\nExample:\n    >>> add(1)\n    1",
        "Sum.\n\n**Args**\n\n- `*rest` (int): The others.\n\n**Example**\n\n"
        "```pycon\n>>> add(1)\n1\n```",
    ),
    "numpy": (
        "python",
        "Sum.\n\nParameters\n----------\naxis : int, default 0\n    Which.\n\nNotes\n-----\nFast.",
        "Sum.\n\n**Parameters**\n\n- `axis` (int, default 0): Which.\n\n**Notes**\n\nFast.",
    ),
    "markdown in python": (
        "python",
        "See [`Row`][db.Row].\n\n!!! note\n    Slow.\n\n```py\n# one\n```",
        "See `Row`.\n\n> **Note**\n>\n> Slow.\n\n```py\n# one\n```",
    ),
    "a wrapped item": ("python", "* One\nline.\n* Two.", "- One line.\n- Two."),
    "jsdoc": (
        "jsdoc",
        "/**\n * Like {@link map}.\n * @param {{a: 1}} [opts={}] - Options.\n * @returns It.\n"
        " * @example\n * run()\n */",
        "Like `map`.\n\n- `[opts={}]` (`{a: 1}`): Options.\n- **Returns**: It.\n\n"
        "**Example**\n\n```js\nrun()\n```",
    ),
    "a repeated summary": (
        "jsdoc",
        "/**\n * @summary Boils it.\n * @description\n * Boils it.\n *\n * Slowly.\n */",
        "Boils it.\n\nSlowly.",
    ),
    "a short summary": ("jsdoc", "/** Boils\n * @remarks Boils over. */", "Boils\n\nBoils over."),
    "rust": ("rust", "# Examples\n```\n# use a;\nb();", "**Examples**\n```rust\nb();\n```"),
    "go": ("go", "Use:\n\n\tRun()\n", "Use:\n\n```\nRun()\n```"),
}
LINES = sorted({line for _, source, _ in CASES.values() for line in source.split("\n")})


@pytest.mark.parametrize("case", CASES)
def test_each_style(case):
    style, source, expected = CASES[case]
    assert convert_docstring(source, style) == expected


@given(st.lists(st.sampled_from(LINES)), st.sampled_from(["python", "jsdoc", "rust", "go"]))
def test_a_docstring_leaves_the_sections_around_it_alone(lines, style):
    markdown = convert_docstring("\n".join(lines), style)
    assert [each.title for each in sections(f"# a\n\n{markdown}\n\n# b\n")] == ["a", "b"]
