import os
import signal
import sqlite3
from contextlib import closing

import pytest

from bonsai.errors import BonsaiError
from bonsai.library.docsets.storage import file_stamps
from bonsai.store.index.entries_table import Filters
from tests.support.contract import conforms
from tests.support.handbook import empty_library

PAGE = "# Boiling\n\nIntro.\n\n## Descaling\n\nUse citric acid monthly.\n"


def paths(user, word):
    return sorted({each["url"] for each in user.json("query", word).data["passages"]})


def test_a_citation_names_the_source_and_reads_back(user, write):
    folder = write(user.project / "kettle-2.1/docs", {"care/a #1.md": PAGE})
    added = user.json("add", folder)
    conforms(user, "add", added)
    assert [added.data[name] for name in ("name", "version", "pages")] == ["kettle", "2.1", 1]
    (passage,) = user.json("query", "citric acid").data["passages"]
    cited = passage["citation"]
    assert cited == "kettle@2.1/care/a%20%231.md#descaling"
    assert (passage["source"], passage["line"]) == (str(folder / "care/a #1.md"), 5)
    assert user.run("show", cited).out.startswith("## Descaling")
    assert user.run("verify", cited, "--quote", "citric acid monthly").code == 0
    assert user.json("list").data == []
    missed = user.json("show", "kettle@2/a%20%231.md")
    assert missed.failure == (1, "CACHE_MISS")
    assert cited.partition("#")[0] in missed.envelope["next"]["do"]


def test_it_follows_edits_new_files_includes_and_removals(user, write):
    files = {"a.rst": "A\n=\n\n.. include:: part.inc\n", "part.inc": "About zinc.", "b.md": "Tin."}
    folder = write(user.project / "docs", files)
    user.run("add", folder, "--lib", "metals")
    assert paths(user, "zinc") == ["metals@local/a.rst"]
    write(folder, {"deep/er/c.md": "About cobalt.", "b.md": "Lead."})
    assert paths(user, "cobalt") == ["metals@local/deep/er/c.md"]
    write(folder, {"part.inc": "About iron."})
    assert (paths(user, "iron"), paths(user, "zinc tin")) == (["metals@local/a.rst"], [])
    (folder / "deep/er/c.md").unlink()
    assert paths(user, "cobalt") == []
    folder.rename(user.project / "moved")
    answer = user.run("query", "--lib", "metals", "lead").out
    assert "Lead." in answer
    assert "is gone" in answer


def test_it_honours_gitignore_and_reads_nothing_outside(user, write):
    write(
        user.project, {".gitignore": "\ufeffdocs/_build/\r\n!\r\n", "secret.md": "quartz outside"}
    )
    inside = ["_build/a.md", "draft.md", "sub/draft.md", ".hidden/a.md", "node_modules/a.md"]
    folder = write(user.project / "docs", dict.fromkeys(inside, "quartz ignored"))
    includes = "".join(f".. include:: {p}\n\n" for p in ("../secret.md", "link.md", ".env"))
    write(folder, {".gitignore": "draft.md", "sub/.gitignore": "!draft.md", ".env": "quartz"})
    write(folder, {"page.rst": f"Page\n====\n\nText.\n\n{includes}", "binary.md": b"\0\1\2"})
    (folder / "link.md").symlink_to("../secret.md")
    (folder / "env.md").symlink_to(".env")
    (folder / "up").symlink_to("..")
    os.mkfifo(folder / "pipe.md")
    added = user.json("add", folder, "--lib", "x@1").data
    assert sorted(part["what"].split()[0] for part in added["missing"]) == [
        "binary.md", "env.md", "link.md", "pipe.md"
    ]  # fmt: skip
    assert paths(user, "quartz") == ["x@1/sub/draft.md"]


def test_a_built_site_has_each_page_once(user, write):
    files = {"a.html": "<h1>A</h1><p>About zinc.</p>", "_sources/a.rst.txt": "A\n=\n\nAbout zinc."}
    folder = write(user.project / "html", files | {"a.txt": "About zinc."})
    assert user.json("add", folder, "--lib", "metals").data["pages"] == 1
    assert paths(user, "zinc") == ["metals@local/a.html"]
    user.run("add", folder / "_sources", "--lib", "metals")
    assert paths(user, "zinc") == ["metals@local/a.rst.txt"]


def test_a_cross_reference_to_a_sphinx_label_can_be_followed(user, write):
    target = '<section id="hard-water"><span id="scale"></span><h2>Hard water</h2><p>Use acid.</p>'
    link = '<h1>A</h1><p>The kettle furs up. See <a href="b.html#scale">Hard water</a>.</p>'
    files = {"a.html": link, "b.html": f"<h1>B</h1><p>On care.</p>{target}</section>"}
    user.run("add", write(user.project / "html", files), "--lib", "kettle@1")
    pointer = user.run("query", "furs up").out.split()[-1]
    assert (pointer, "Use acid" in user.run("show", pointer).out) == ("kettle@1/b.html#scale", True)
    assert user.json("query", "acid").data["anchors"] == ["hard-water"]


def test_a_manual_answers_to_its_products_other_name(user, write):
    for name, text in (("postgresql", "COPY loads a file."), ("kettle", "Load a CSV file.")):
        user.run("add", write(user.project / name, {"a.md": text}), "--lib", f"{name}@1")
    answer = user.json("query", "postgres load a CSV file").data
    assert [each["url"] for each in answer["passages"]] == ["postgresql@1/a.md"]
    assert "not about" not in answer["content"]
    assert "COPY" in user.run("query", "load", "--lib", "postgres").out


def test_the_runtime_before_a_script_chooses_no_manual(user, write):
    texts = {"python": "Python runs a file.", "kettle": "Run `manage.py descale` to clean it."}
    for name, text in texts.items():
        user.run("add", write(user.project / name, {"a.md": text}), "--lib", f"{name}@1")
    assert paths(user, "python manage.py descale") == ["kettle@1/a.md"]
    assert paths(user, "python run a file") == ["python@1/a.md"]


def test_another_name_that_is_an_everyday_word_chooses_no_manual(user, write):
    user.run("add", write(user.project / "docs", {"a.md": PAGE}), "--lib", "golang@1")
    user.note("https://docs.kiln.test/paging", "# Paging\n\nTo go back a page, press Left.")
    assert paths(user, "go back a page") == ["https://docs.kiln.test/paging"]


def test_a_folder_that_is_itself_ignored_can_be_added(user, write):
    write(user.project, {".gitignore": "node_modules", "node_modules/@a/b/docs/x.md": PAGE})
    added = user.json("add", "node_modules/@a/b/docs").data
    assert (added["name"], added["pages"]) == ("@a/b", 1)
    assert "citric" in user.run("show", "@a/b@local/x.md").out


@pytest.mark.parametrize(
    ("arguments", "failure"),
    [
        (["absent"], (2, "FILE_NOT_FOUND")),
        (["empty", "--lib", "kettle@1"], (1, "BUILD_FAILED")),
        (["empty/key.pem"], (2, "INVALID_LIBRARY")),
        (["docs", "--lib", "a b"], (2, "INVALID_LIBRARY")),
        (["docs", "--lib", "a@1/2"], (2, "INVALID_LIBRARY")),
        (["docs", "--depth", "1"], (2, "CONFLICTING_FLAGS")),
        (["nosuch:thing"], (2, "INVALID_LIBRARY")),
    ],
)
def test_a_refused_add_changes_nothing(user, write, arguments, failure):
    write(user.project, {"docs/a.md": PAGE, "empty/key.pem": "x"})
    user.run("add", "docs", "--lib", "kettle@1")
    before = user.files(user.data / "docsets")
    assert user.json("add", *arguments).failure == failure
    assert user.files(user.data / "docsets") == before


def test_read_only_mode_writes_nothing_and_answers_from_the_edit(user, write):
    folder = write(user.project / "docs", {"a.md": PAGE})
    user.run("add", folder, "--lib", "kettle")
    write(folder, {"b.md": "Use vinegar."})
    before = user.files()
    assert "Use vinegar." in user.run("query", "vinegar", "--read-only").out
    assert "2 pages" in user.run("add", folder, "--lib", "pot", "--save", "--dry-run").out
    assert user.run("sync", "--read-only").code == user.run("libs", "--read-only").code == 0
    assert "Would remove 1" in user.run("prune", "--lib", "kettle", "--dry-run").out
    assert user.files() == before


def test_a_killed_add_leaves_the_old_docset(user, write):
    user.run("add", write(user.home / "old", {"a.md": PAGE}), "--lib", "kettle@1")
    many = {f"{n}.md": f"# Page {n}\n\n" + "Steam rises.\n\n" * 300 for n in range(150)}
    arguments = ["add", write(user.home / "new", many), "--lib", "kettle@1"]
    with user.start(*arguments) as process:
        while not [*user.data.glob("docsets/*.sqlite.tmp*")]:
            assert process.poll() is None
        process.send_signal(signal.SIGKILL)
    assert paths(user, "citric") == ["kettle@1/a.md"]
    assert "It replaces" in user.run(*arguments).out
    assert (paths(user, "citric"), len(user.files(user.data / "docsets"))) == ([], 2)


def test_a_damaged_file_is_built_again(user, write):
    user.run("add", write(user.project / "docs", {"a.md": PAGE}), "--lib", "kettle@1")
    (path,) = user.data.glob("docsets/*.sqlite")
    for damage in (b"", b"not a database" * 500, path.read_bytes()[:9000]):
        path.write_bytes(damage)
        assert paths(user, "citric") == ["kettle@1/a.md"]


def test_an_index_of_another_version_is_made_anew_from_the_stored_pages(user, write):
    folder = write(user.project / "docs", {"a.md": PAGE})
    user.run("add", folder, "--lib", "kettle@1")
    folder.rename(user.project / "moved")
    with closing(sqlite3.connect(next(user.data.glob("docsets/*.sqlite")))) as db:
        db.executescript("DROP TABLE terms; PRAGMA user_version = 1")
    assert user.json("query", "citric").data["passages"][0]["line"] == 5


def test_a_failure_while_indexing_again_loses_no_stored_page(user, write, monkeypatch):
    def prepare(entry):
        raise MemoryError

    folder = write(user.project / "docs", {"a.md": PAGE})
    user.run("add", folder, "--lib", "kettle@1")
    folder.rename(user.project / "moved")
    with closing(sqlite3.connect(next(user.data.glob("docsets/*.sqlite")))) as db:
        db.execute("PRAGMA user_version = 1")
    monkeypatch.setattr("bonsai.store.index.passages.prepare", prepare)
    with pytest.raises(BonsaiError, match="kettle@1 could not be indexed again"):
        empty_library(user, monkeypatch).query("citric", Filters(lib=("kettle",)))
    assert paths(user, "citric") == ["kettle@1/a.md"]


def test_a_page_refused_for_its_includes_returns_when_they_are_mended(user, write):
    many = ".. include:: {}.inc\n\n" * 50
    files = {
        "a.rst": many.replace("{}", "b"),
        "b.inc": many.replace("{}", "c"),
        "c.inc": "About zinc.",
        "other.md": "Tin.",
    }
    folder = write(user.project / "docs", files)
    assert "includes more than 2,000" in user.run("add", folder, "--lib", "metals").out
    write(folder, {"b.inc": "About zinc."})
    assert paths(user, "zinc") == ["metals@local/a.rst"]


@pytest.mark.parametrize("can_open_folders", [True, False])
def test_changes_are_found_whether_or_not_a_folder_can_be_opened(
    tmp_path, write, monkeypatch, can_open_folders
):
    folder = write(tmp_path / "docs", dict.fromkeys(["a.md", "b.md", "sub/c.md"], "Tin."))
    watched = ["", "a.md", "b.md", "sub/", "sub/c.md", "absent.md", "../.gitignore"]
    known = [(path, file_stamps.stamp(f"{folder}/{path}")) for path in watched]

    def refuse(*arguments):
        raise PermissionError

    def changed():
        with monkeypatch.context() as patched:
            if not can_open_folders:
                patched.setattr(os, "open", refuse)
            return file_stamps.changed_files(str(folder), known)

    assert changed() == []
    write(folder, {"sub/c.md": "Copper.", "../.gitignore": "b.md"})
    assert changed() == ["sub/c.md", "../.gitignore"]
