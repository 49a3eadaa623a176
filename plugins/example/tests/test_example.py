import re
from pathlib import Path

import jsonschema

HERE = Path(__file__).parents[1]
GUIDE = (HERE.parents[1] / "docs/plugins.md").read_text("utf-8")
URL = "https://docs.example.com/start"
PAGE = (
    "# Start\n\n```sh\nmake\n```\n\n1. Then:\n\n   ```Python\n   if ready:\n       go()\n   ```\n"
)


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", GUIDE, re.DOTALL | re.MULTILINE)


def test_the_tutorial_is_this_plugin():
    assert blocks("python")[0] == (HERE / "bonsai_example/__init__.py").read_text("utf-8")
    assert blocks("toml")[0] in (HERE / "pyproject.toml").read_text("utf-8")


def test_the_tutorials_commands_run(user):
    user.note(re.search(r"https://\S+", blocks("sh")[0])[0], PAGE)
    for line in blocks("sh")[0].splitlines():
        assert user.run(*line.split()[1:]).code == 0, line


def test_it_fetches_a_page_and_prints_its_code(user, web):
    url = web.add("/start", PAGE, type="text/markdown")
    assert user.run("code", url).out == "make\n\nif ready:\n    go()\n"
    jsonschema.validate(user.json("code", url).envelope, user.run("schema", "code").envelope)


def test_the_flag_wins_over_the_setting(user):
    user.note(URL, PAGE)
    user.run("config", "set", "code_language", "python")
    assert user.json("code", URL).data == ["if ready:\n    go()\n"]
    assert user.json("code", URL, "--language", "sh").data == ["make\n"]
    assert user.json("code", URL, "--language", "c").failure == (1, "NO_CODE")
