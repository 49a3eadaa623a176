import shlex

import pytest

from bonsai.cli.app import App
from bonsai.store.index import shortlist
from bonsai.store.index.entries_table import Filters
from tests.support.manual import TEXT, URL

OTHER = "https://warren.test/files"


@pytest.fixture
def path(user):
    return user.note(URL, TEXT, "--topic", "Burrow")


def citations(user, *args, **options):
    found = user.run("query", "--json", *args, **options).data["passages"]
    return [passage["citation"] for passage in found]


def test_a_passage_is_verbatim_and_cited(user, path):
    assert user.run("query", "fs.rm maxRetries").out.startswith(
        f"## Files > Removing > fs.rm(path[, options])\n{URL}#fs-rm (fresh)\n"
        "- `force` Ignore a missing path. Default: `false`.\n"
    )


def test_the_entry_for_the_very_name_ends_the_answer(user, path):
    assert citations(user, "fs.rmdir maxRetries") == [f"{URL}#fsrmdirpath-options"]


def test_each_kind_of_question_finds_its_section_first(user, path):
    expected = {
        "fs.rm": "fs-rm",
        "fs.rmdir max retries": "fsrmdirpath-options",
        "--frozen": "example",
        "ERR_DISK_FULL": "errors",
        "1.0.21": "errors",
        "タイムアウト": "設定",
        "接続が切れるまでの既定のタイムアウトを教えてください": "設定",
        "How do I delete a folder?": "fs-rm",
    }
    found = {question: citations(user, "--", question)[0] for question in expected}
    assert found == {question: f"{URL}#{anchor}" for question, anchor in expected.items()}


def test_the_named_product_comes_first(user):
    for url in (URL, OTHER):
        user.note(url, f"# Locks\n\nA lock expires after {len(url)} seconds.")
    assert citations(user, "burrow lock expires")[0] == f"{URL}#locks"
    assert citations(user, "warren lock expires")[0] == f"{OTHER}#locks"


def test_a_page_about_the_question_comes_before_a_passing_mention(user):
    shared = "# Notes\n\n## First\n\nA lease lasts {} minutes.\n\n## Second\n\n{}"
    user.note(URL, shared.format("ten", "Paint the fence."))
    user.note(OTHER, shared.format("six", "Renew it early."))
    found = citations(user, "how many minutes a lease lasts before I renew")
    assert found.index(f"{OTHER}#first") < found.index(f"{URL}#first")


def test_an_explanation_comes_before_a_use_in_code(user):
    code = "```\nrenew(lease)\n```"
    user.note(URL, f"# One\n\n{code}\n\n# Two\n\nYou can renew a lease at any time of day.")
    assert citations(user, "renew lease") == [f"{URL}#two", f"{URL}#one"]


def test_a_row_of_a_long_table_comes_with_its_header(user, path):
    out = user.run("query", "limit77", "--budget", 150).out
    assert "[…]\n\n| Name | Meaning |\n|---|---|\n" in out
    assert "| `limit77` | Caps resource 77. |" in out
    assert len(out) <= 600


def test_nothing_relevant_is_said_and_not_padded(user, path):
    answer = user.json("query", "kubernetes ingress controller path")
    assert (answer.code, answer.data["passages"]) == (0, [])
    assert answer.envelope["summary"]["empty"]
    assert answer.data["content"] == (
        "[Not mentioned: kubernetes, ingress, controller]\n"
        "[Add its documentation: bonsai add DOCS_URL --lib kubernetes]\n\n"
        "Nothing relevant is cached."
    )


def test_a_question_in_chinese_needs_only_its_key_words(user):
    user.note(URL, "# 网络\n\n连接超时默认为三十秒。\n\n# 日志\n\n日志写入标准错误。")
    assert citations(user, "如何设置连接的超时时间？") == [f"{URL}#网络"]
    assert citations(user, "今天的天气怎么样？") == []


def test_a_word_of_grammar_among_keywords_is_a_name(user):
    user.note(URL, "# burrow list\n\nPass `--deep`.\n\n# burrow why\n\nPass `--deep` too.")
    assert citations(user, "burrow why --deep")[0] == f"{URL}#burrow-why"


def test_a_parameter_finds_its_paragraph_and_not_the_whole_entry(user):
    filler = "The pool starts its workers one after another and waits for each. " * 9
    parts = ["# pool.run(task, timeout=None)", filler, filler, "A *timeout* kills it. " + filler]
    user.note(URL, "\n\n".join(parts))
    assert "A *timeout* kills it." in user.run("query", "pool.run timeout", "--budget", 400).out


def test_an_empty_cache_and_a_blank_question(user):
    assert user.run("query", "pool").out.endswith("Nothing relevant is cached.\n")
    assert user.json("query", " ").failure == (2, "MISSING_ARGUMENT")


def test_search_syntax_is_only_text(user, path):
    with_lockfile, with_or = f"{URL}#example", f"{URL}#example-1"
    assert set(citations(user, 'lockfile" OR * NEAR(')[:2]) == {with_lockfile, with_or}
    assert citations(user, '"*" (') == []


def test_continuing_keeps_the_filters_and_reaches_every_passage(user, path):
    user.note(OTHER, "# Caps\n\nCaps on a resource.")
    answer = user.json("query", "caps resource", "--topic", "burrow", "--budget", 700)
    text = answer.data["content"]
    while command := answer.envelope["summary"]["nextCommand"]:
        answer = user.run(*shlex.split(command)[1:])
        text += answer.data["content"]
    assert all(f"`limit{number}`" in text for number in range(120))
    assert OTHER not in text


def test_answers_follow_the_files(user, path):
    user.age(path, 35)
    assert "#errors (stale_grace)" in user.run("query", "ERR_DISK_FULL").out
    assert citations(user, "ERR_DISK_FULL", "--freshness", "fresh") == []
    path.write_text(path.read_text("utf-8").replace("no space", "no quota"), "utf-8")
    assert "no quota is left" in user.run("query", "quota").out
    path.unlink()
    assert citations(user, "quota") == []


def test_read_only_answers_and_writes_nothing(user, path):
    before = user.files()
    assert citations(user, "lockfile", "--read-only") == [f"{URL}#example"]
    assert user.files() == before


def test_a_note_is_cited_in_a_form_that_show_reads(user):
    note = "# Findings\n\nPools leak on fork."
    user.run("import", "--source-url", URL, "--topic", "Pools", "--stdin", stdin=note)
    (cited,) = citations(user, "leak on fork")
    assert user.run("show", cited).out == note + "\n"


def test_common_words_still_find_the_answer_when_few_passages_can_be_scored(user, monkeypatch):
    crowd = "".join(
        f"## Part {n}\n\n{word} number {n}.\n\n"
        for n in range(150)
        for word in ("Socket", "Deadline")
    )
    user.note(OTHER, crowd, "--topic", "crowd")
    user.note(URL, "# Waiting\n\nEach socket has a deadline.", "--topic", "answer")
    monkeypatch.setattr("os.environ", user.env)
    monkeypatch.chdir(user.project)
    monkeypatch.setattr(shortlist, "MOST_SCORED", 20)
    library = App().library
    assert library.query("socket deadline").sources[0].citation == f"{URL}#waiting"
    assert library.query("socket", Filters(topic="answer")).sources[0].citation == f"{URL}#waiting"
