"""A crawl that is stopped, or run a second time."""

import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import pytest

from tests.support.site import article, downloads, publish, redirect, stored
from tests.support.user import User

LINKS = {"/": ["a", "b", "old"], "/a": ["c"], "/b": [], "/c": []}


def tree(web):
    """Forty pages, some with a second URL."""
    site = {f"/p{n}": [f"p{m}" for m in (2 * n + 1, 2 * n + 2) if m < 40] for n in range(40)}
    start = publish(web, {"/": ["copy7", "p0", "old"], **site})
    web.add("/copy7", web.routes["/p7"])
    web.add("/old", redirect("/p20"))
    return start


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [child for path in lists for child in path.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    for _ in range(1000):
        if condition():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="finds workers through /proc")
@pytest.mark.parametrize(("how", "limit"), [(signal.SIGKILL, 500), (signal.SIGINT, 25)])
def test_a_killed_crawl_leaves_no_worker_and_resumes_to_the_same_cache(
    user, web, tmp_path, how, limit
):
    arguments = ("crawl", tree(web), "--limit", limit)
    unbroken = User(tmp_path / "other")
    unbroken.json(*arguments)
    release, reply = threading.Event(), web.routes["/p12"]
    web.add("/p12", lambda handler: release.wait(60) and reply)

    with user.start(*arguments) as process:
        assert eventually(lambda: len(stored(user.cache)) > 10)
        workers = children(process.pid)
        process.send_signal(how)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
    release.set()
    assert workers
    assert eventually(lambda: not any(map(is_running, workers)))

    kept = stored(user.cache).keys()
    web.requests.clear()
    (user.cache / f"{'0' * 64}.md.tmp0a1b2c3d").write_text("half a page")
    user.json(*arguments)
    assert {path.suffix for path in user.cache.iterdir()} == {".md"}
    assert stored(user.cache) == stored(unbroken.cache)
    assert len(stored(user.cache)) == min(limit, 41)
    # These two are stored under another URL's visit, and are reached by their own much later.
    assert not kept - {"/p20", "/p7"} & {*downloads(web)}


def test_a_higher_limit_downloads_only_the_rest(user, web):
    start = tree(web)
    data = user.json("crawl", start, "--limit=10").data
    first = downloads(web)
    assert (data["stoppedAtLimit"], len(first)) == (True, 10)
    assert user.run(*data["nextCommand"].split()[1:]).data["unchanged"] == 10
    assert not {*first} & {*downloads(web)}


def test_stale_pages_are_checked_and_new_links_followed(user, web):
    start = publish(web, LINKS)
    user.json("crawl", start)
    for path in user.cache.iterdir():
        user.age(path, 35)
    web.add("/b", article("/b", "d", text="New."), etag='"2"')
    publish(web, {"/d": []})
    web.add("/a", status=500)
    downloads(web)
    data = user.json("crawl", start).data
    assert [data[count] for count in ("added", "changed", "unchanged", "failed")] == [1, 1, 2, 2]
    assert downloads(web) == ["/b", "/d"]
    assert "/a" in stored(user.cache)


def test_pages_that_fetch_or_refresh_stored_are_not_downloaded_again(user, web):
    start = publish(web, LINKS)
    user.json(start, f"{start}a")
    web.add("/a", article("/a", "c", "d"), etag='"2"')
    publish(web, {"/d": []})
    user.json("refresh", "--force")
    downloads(web)
    user.json("crawl", start)
    assert downloads(web) == ["/b", "/c", "/d"]


@pytest.mark.parametrize("lose", [shutil.rmtree, "damage"])
def test_a_clone_is_crawled_in_full_and_left_untouched(user, web, lose):
    start = publish(web, LINKS)
    user.json("crawl", start, "--storage", "project")
    tracked = user.files(user.project)
    if callable(lose):
        lose(user.data)
    for trail in user.data.glob("local/*/trails/*/*"):
        trail.write_bytes(trail.read_bytes()[:20])
    assert user.json("crawl", start, "--storage", "project").data["unchanged"] == 4
    assert user.files(user.project) == tracked
    downloads(web)
    user.json("crawl", start, "--storage", "project")
    assert downloads(web) == []


def test_a_copy_is_stored_when_its_original_is_left_out(user, web):
    start = publish(web, {"/": ["a", "copy"], "/a": []})
    web.add("/copy", web.routes["/a"])
    user.json("crawl", start)
    assert user.json("crawl", start, "--exclude", "a").data["added"] == 1
    assert "/copy" in stored(user.cache)


def test_a_page_fetched_through_a_redirect_is_not_stored_twice(user, web):
    start = publish(web, LINKS)
    user.json(web.add("/old", redirect("/b")))
    assert user.json("crawl", start).data["pages"] == len(stored(user.cache)) == 4


def test_prune_frees_what_a_crawl_kept(user, web):
    start = publish(web, LINKS)
    web.add("/old", redirect("/b"))
    user.json("crawl", start)
    assert user.files(user.data / "local")
    user.json("prune", "--url", "*", "--yes")
    assert not user.files(user.data / "local")


@pytest.mark.parametrize("cloned", [False, True])
def test_a_redirect_to_the_home_page_does_not_replace_a_page(user, web, cloned):
    # Nothing links to the home page, so the redirect is the crawl's first sight of it.
    for path in ("/", "/deep", "/intro.html"):
        start = web.add(path, article(path, "/deep").replace('href="/"', ""), etag=f'"{path}"')
    user.run("crawl", start)
    user.age(user.json("status", f"{web.origin}/deep").data["cachePath"], 35)
    if cloned:
        shutil.rmtree(user.data / "local")
    web.add("/deep", redirect("/"))
    failures = user.json("crawl", start).data["failures"]
    assert "All about /deep" in user.run("show", f"{web.origin}/deep").out
    assert [(row["url"], row["status"]) for row in failures] == [(f"{web.origin}/deep", 404)]
