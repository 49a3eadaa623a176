"""Prune frees all that an entry owns, and nothing that another does."""

from tests.support.legacy import write_legacy, write_section
from tests.support.user import key_of
from tests.support.web import page

URL, OTHER = "https://docs.test/page", "https://docs.test/other"


def family(folder, url, **fields):
    return {
        write_legacy(folder, url, "The page.", **fields),
        write_legacy(folder, url, "Before.", suffix=".superseded.1700000000000.md", days=99),
        write_legacy(folder, url, "Broken.", suffix=".md.corrupt.1700000000000"),
        write_section(folder, url, "intro", days=99),
        write_section(folder, url, "usage", status="archived"),
    }


def test_section_files_and_old_copies_go_with_their_page(user):
    family(user.cache, URL)
    others = family(user.cache, OTHER)
    assert user.json("prune", "--older-than", "50d", "--dry-run").data["files"] == []
    data = user.json("prune", "--url", URL, "--yes").data
    assert (data["prunedCount"], data["files"][0]["cacheKey"]) == (1, key_of(URL))
    assert set(user.cache.iterdir()) == others


def test_sections_can_go_alone_and_orphans_are_judged_alone(user):
    family(user.cache, URL)
    assert user.json("prune", "--artifact-type", "section", "--yes").data["prunedCount"] == 2
    assert user.run(URL).out == "The page.\n"
    write_section(user.cache, OTHER, "orphan")
    write_legacy(user.cache, OTHER, "Before.", suffix=".superseded.1700000000000.md")
    write_legacy(user.cache, OTHER + "/bad", "Error.", extraction_status="failed")
    user.run("prune", "--url", "*", "--yes")
    assert list(user.cache.iterdir()) == []


def test_nothing_is_left_on_the_machine_and_nothing_comes_back(user, web):
    user.env["BONSAI_STORAGE"] = "project"
    url = web.add("/old", "", status=301, headers={"Location": "/new"})
    for title in ("First", "Second", "Second"):
        web.add("/new", page(title))
        user.run(url, "--force")
    user.run(url, "--force", "--storage", "global")
    user.run("search", "-q", "queue")
    user.run("query", "queue")
    assert user.json("prune", "--key", key_of(url)[:10], "--yes").data["prunedCount"] == 2
    left = user.files(user.data) | user.files(user.project)
    assert sum(len(data) for data, _ in left.values()) == 0
    web.add("/new", page("Third"))
    assert "# Third" in user.run(url).out


def test_a_small_prune_keeps_the_index(user):
    for number in range(5):
        write_legacy(user.cache, f"{URL}/{number}", "About kettles.")
    user.run("search", "-q", "kettles")
    user.run("prune", "--url", "*/0", "--yes")
    run = user.json("search", "-q", "kettles", DEBUG="bonsai:index")
    assert (len(run.data), "reading 0 of 4" in run.err) == (4, True)


def test_a_damaged_file_goes_only_by_its_key(user):
    path = write_legacy(user.cache, URL, "The page.", ttl="7 days")
    assert user.json("prune", "--older-than", "1h", "--yes").data["candidateCount"] == 0
    assert user.json("prune", "--key", path.stem, "--yes").data["prunedCount"] == 1
