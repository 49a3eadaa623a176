"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from bonsai.markdown.sections import sections
from tests.support.contract import in_shell
from tests.support.web import FILLER, Reply, page

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("plugins/*/README.md")])
BODY = f"""<p>{FILLER}</p><pre>code()</pre>
<h2 id="fsrmpath-options-callback">fs.rm(path)</h2><p>It removes files and directories.</p>"""
# The browser has its own tests, and `mcp` waits for a client.
NOT_RUN = ("--rendered", "bonsai mcp")


def tokens(path):
    return MarkdownIt("commonmark").enable("table").parse(path.read_text("utf-8"))


def blocks(path, language):
    return [
        token.content for token in tokens(path) if token.type == "fence" and token.info == language
    ]


def examples(path):
    lines = (line for block in blocks(path, "sh") for line in block.splitlines())
    runs = (line for line in lines if re.match(r"(\w+=\S+ )*bonsai ", line))
    return [line for line in runs if not any(part in line for part in NOT_RUN)]


def name(path):
    return str(path.relative_to(ROOT))


class Everywhere(dict):
    """Routes that answer any path, less the files that a crawl looks for."""

    version = 0

    def get(self, path, missing):
        if path.endswith((".txt", ".xml")):
            return missing
        body = f"{BODY}<p>Version {self.version} of {path}.</p><a href='library/os'>More</a>"
        return Reply(page("Files", body if "library/" not in path else BODY))


@pytest.mark.parametrize("path", [*filter(examples, PAGES)], ids=name)
def test_examples_run(user, web, path):
    """Every site is played by one on loopback, and what an example takes as given is set up."""
    web.routes = Everywhere()
    known = f"{web.origin}/api/fs.html"
    for web.routes.version in range(4):
        user.run(known, "--force")
    note = user.json("import", "--stdin", "-t", "Files", "--source-url", known, stdin="A note.")
    for file in ("deploys.md", "pools.md"):
        (user.project / file).write_text("# Ours\n\nSome text.")
    for example in examples(path):
        line = re.sub(r"https?://[^/\s]+", web.origin, example)
        line = re.sub(r"(?<=BONSAI_ALLOW_HOSTS=)", "127.0.0.1,", line)
        line = line.replace(" URL ", f" {known} ").replace(
            "0f115db062b7", note.data["cache"]["key"]
        )
        run = in_shell(user, line)
        assert run.code == 0, (example, run.err)


def test_the_transcript_is_what_bonsai_prints(user, web):
    web.add("/retries.html", (ROOT / "scripts/sample/retries.html").read_bytes())
    (transcript,) = blocks(ROOT / "README.md", "console")
    steps = transcript.replace("http://127.0.0.1:8000", web.origin).split("$ ")[1:]
    for step in steps:
        command, _, printed = step.partition("\n")
        assert in_shell(user, command).out == printed


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_links_lead_somewhere(path):
    inline = (child for token in tokens(path) for child in token.children or [])
    for link in (child.attrs["href"] for child in inline if child.type == "link_open"):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            text = (path.parent / file if file else path).read_text("utf-8")
            assert anchor in ("", *(section.anchor for section in sections(text))), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in map(name, ROOT.glob("docs/*.md")) if f"({page})" not in readme] == []
