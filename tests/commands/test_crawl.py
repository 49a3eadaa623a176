"""What a crawl finds, and what it leaves."""

import gzip
import threading
import time

import pytest

from tests.support.site import article, downloads, publish, redirect, stored
from tests.support.web import Reply, serve


def sitemap(kind, *urls):
    rows = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    return f'<?xml version="1.0"?><set xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</set>'


def test_follows_navigation_under_the_path_and_prints_no_page(user, web):
    with serve() as other:
        away = ["/blog", "/docs-old/a", other.add("/docs/x"), "mailto:a@example.com"]
        assets = ["logo.PNG", "site.css?v=2", "all.tar.gz", "_sources/a.rst.txt"]
        site = {"/docs/": ["a#usage", "dead", *away, *assets], "/docs/a": ["b/c"], "/docs/b/c": []}
        done = user.json("crawl", publish(web, site), "--topic", "Widgets", "--tier", "stable")
    assert (done.code, done.data["pages"], done.data["added"]) == (0, 3, 3)
    assert [(row["url"], row["status"]) for row in done.data["failures"]] == [
        (f"{web.origin}/docs/dead", 404)
    ]
    assert "All about" not in done.out
    assert stored(user.cache).keys() == site.keys()
    assert all("topic: Widgets\n" in t and "tier: stable" in t for t in stored(user.cache).values())
    assert not other.requests
    assert {path for path in web.paths if not path.endswith((".txt", ".xml"))} == {
        *site,
        "/docs/dead",
    }
    assert "/docs/b/c" in user.run("query", "Call /docs/b/c").out


def test_finds_unlinked_pages_in_llms_txt_and_sitemaps(user, web):
    names = ["", "listed", "zipped", "beside", "text"]
    start = publish(web, {f"/docs/{name}": [] for name in names} | {"/blog/x": []})
    at = web.origin
    web.add("/llms.txt", "# Site\n\n## Docs\n\n- [L](docs/listed): notes\n", type="text/plain")
    web.add("/robots.txt", f"\ufeffSitemap: {at}/all.xml\r\n", type="text/plain")
    web.add("/all.xml", sitemap("sitemap", f"{at}/all.xml", f"{at}/1.xml.gz", f"{at}/2.txt"))
    zipped = sitemap("url", f"{at}/docs/zipped", f"{at}/blog/x").encode()
    web.add("/1.xml.gz", gzip.compress(zipped), type="application/gzip")
    web.add("/2.txt", f"{at}/docs/text\n", type="text/plain")
    web.add("/docs/sitemap.xml", sitemap("url", f"{at}/docs/beside"), type="application/xml")
    assert user.json("crawl", start).data["failed"] == 0
    assert stored(user.cache).keys() == {f"/docs/{name}" for name in names}


def test_sitemaps_without_end_or_out_of_reach_are_named_and_passed_over(user, web):
    web.add("/robots.txt", "Sitemap: http://inner.test/map.xml\nSitemap: /0.xml")
    for n in range(100):
        web.add(f"/{n}.xml", sitemap("sitemap", f"{web.origin}/{n + 1}.xml"))
    done = user.run("crawl", publish(web, {"/": []}), TEST_DNS='{"inner.test": ["127.0.0.2"]}')
    assert (done.code, len(web.requests) < 60) == (0, True)
    assert "Only 50 sitemaps" in done.err
    assert "Skipped the sitemap http://inner.test/map.xml" in done.err


def test_a_sitemap_may_not_redirect_to_what_robots_txt_forbids(user, web):
    web.add("/robots.txt", "User-agent: *\nDisallow: /private/", type="text/plain")
    web.add("/sitemap.xml", "", status=302, headers={"Location": "/private/map.xml"})
    assert user.json("crawl", publish(web, {"/": []})).data["pages"] == 1
    assert "/private/map.xml" not in web.paths


def test_an_asset_with_no_suffix_is_no_failure(user, web):
    web.add("/logo", b"PNG", type="image/png")
    data = user.json("crawl", publish(web, {"/": ["logo"]})).data
    assert (data["pages"], data["failed"], "/logo" in web.paths) == (1, 0, True)


def test_pages_are_as_far_apart_as_crawl_delay_asks(user, web):
    web.add("/robots.txt", "User-agent: *\nCrawl-delay: 60")
    start = publish(web, {"/": ["a"], "/a": []})
    with user.start("crawl", start) as process:
        while "/sitemap.xml" not in web.paths and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.5)
        process.kill()
    assert downloads(web) == ["/", "/robots.txt"]


@pytest.mark.parametrize("start", ["/docs/", "/docs/sitemap.xml"])
def test_needs_no_page_at_the_start_if_a_sitemap_lists_some(user, web, start):
    listed = publish(web, {"/docs/a": []})
    web.add("/docs/sitemap.xml", sitemap("url", listed), type="application/xml")
    assert user.json("crawl", web.origin + start).code == 0
    assert [*stored(user.cache)] == ["/docs/a"]


@pytest.mark.parametrize("start", ["/docs", "/moved", "/docs/index.html"])
def test_the_start_may_redirect_or_be_a_file(user, web, start):
    publish(web, {"/docs/intro": ["a", "/blog"], "/docs/a": [], "/blog": []})
    web.add(start, redirect("/docs/intro"))
    assert user.json("crawl", web.origin + start).data["scope"] == f"{web.origin}/docs/"
    assert stored(user.cache).keys() == {"/docs/intro", "/docs/a"}


def test_obeys_robots_txt_on_every_hop(user, web):
    links = ["private/a", "private/open", "door", "away", "x.secret"]
    start = publish(web, {"/d/": links, "/d/private/a": [], "/d/private/open": []})
    rules = "Disallow: /d/private/\nAllow: /d/private/open\nDisallow: /*.secret$\nDisallow: /llms"
    web.add("/robots.txt", f"User-agent: *\nDisallow: /\n\nUser-agent: BONSAI\n{rules}\n")
    web.add("/d/door", redirect("/d/private/b"))
    web.add("/d/away", redirect("/elsewhere"))
    data = user.json("crawl", start).data
    assert (data["pages"], data["disallowed"], data["outside"], data["failed"]) == (2, 3, 1, 0)
    unwanted = {"/d/private/a", "/d/private/b", "/d/x.secret", "/elsewhere", "/llms.txt"}
    assert not unwanted & {*web.paths}
    assert web.paths.count("/robots.txt") == 1


@pytest.mark.parametrize("robots", [Reply("User-agent: *\nDisallow: /"), Reply("", 500)])
def test_a_site_that_is_closed_fails_the_crawl(user, web, robots):
    web.add("/robots.txt", robots)
    done = user.json("crawl", publish(web, {"/": []}))
    assert done.failure == (1, "FETCH_FAILED")
    assert "robots.txt" in done.envelope["stderr"]
    assert web.paths == ["/robots.txt"]


def test_a_private_host_is_refused_before_any_request(user, web):
    done = user.json("crawl", publish(web, {"/": []}), BONSAI_ALLOW_HOSTS="")
    assert (done.code, web.requests) == (1, [])
    assert "BONSAI_ALLOW_HOSTS" in done.envelope["stderr"]


def test_keeps_four_requests_open_at_most_and_waits_when_told(user, web):
    lock, open_now, refused = threading.Lock(), [0], []

    def slow(handler):
        with lock:
            open_now.append(open_now[-1] + 1)
        time.sleep(0.05)
        with lock:
            open_now.append(open_now[-1] - 1)
        if handler.path == "/0" and not refused:
            refused.append(True)
            return Reply("", 429, headers={"Retry-After": "1"})
        return Reply(article(handler.path))

    start = publish(web, {"/": [web.add(f"/{n}", slow) for n in range(16)]})
    assert user.json("crawl", start).data["pages"] == 17
    assert 1 < max(open_now) <= 4


@pytest.mark.parametrize("slow", ["/d/a", "/d/copy"])
def test_stores_a_page_once_whatever_the_timing(user, web, slow):
    same = ["old", "copy", "a?ref=nav", "index.html", "b.md"]
    start = publish(web, {"/d/": ["print", "a", *same, "a?utm_source=x", "b", "c"], "/d/a": []})
    publish(web, {"/d/b": [], "/d/c": []})
    web.add("/d/index.html", web.routes["/d/"])
    web.add("/d/old", redirect("/d/a"))
    web.add("/d/copy", web.routes["/d/a"])
    web.add("/d/a?ref=nav", web.routes["/d/a"])
    web.add("/d/print", article("/d/c", text="Printed.", head='<link rel="canonical" href="c">'))
    web.add("/llms.txt", "# D\n\n- [B](/d/b.md)\n- [E](/d/e.md)\n", type="text/plain")
    web.add("/d/e.md", "# Only here\n\nThere is no HTML for this.\n", type="text/markdown")
    reply = web.routes[slow]
    web.add(slow, lambda handler: time.sleep(0.3) or reply)

    assert user.json("crawl", start).data["duplicates"] == 6
    assert stored(user.cache).keys() == {"/d/", "/d/a", "/d/b", "/d/c", "/d/e.md"}
    assert not {"/d/b.md", "/d/a?utm_source=x"} & {*downloads(web)}
    rows = user.json(*(start + name for name in same)).data
    assert [row["cache"]["status"] for row in rows] == ["hit"] * len(same)
    assert not web.requests
    assert user.json("crawl", start).data["unchanged"] == 5
    assert downloads(web) == ["/llms.txt"]


def test_a_copy_stops_standing_in_once_its_original_changes(user, web):
    start = publish(web, {"/": ["v2", "v1"], "/v2": []})
    web.add("/v1", web.routes["/v2"])
    user.json("crawl", start)
    user.json(web.add("/v2", article("/v2", text="Only in v2.")), "--force")
    assert "Only in v2" not in user.run(f"{start}v1").out


def test_a_canonical_url_does_not_swallow_a_different_page(user, web):
    start = publish(web, {"/": ["a", "b"]})
    web.add("/a", article("a", head='<link rel="canonical" href="/">'))
    web.add("/b", article("b", head='<link rel="canonical" href="/nowhere">'))
    user.json("crawl", start)
    assert stored(user.cache).keys() == {"/", "/a", "/b"}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--depth", "0"], {"/d/"}),
        (["--depth", "1"], {"/d/", "/d/api/a", "/d/old/a"}),
        (["--include", "api/*"], {"/d/api/a", "/d/api/b"}),
        (["--include", "*/API/*", "--exclude", "*/b"], {"/d/api/a"}),
        (["--exclude", "/d/old"], {"/d/", "/d/api/a", "/d/api/b"}),
    ],
)
def test_depth_and_filters(user, web, flags, expected):
    site = {"/d/": ["api/a", "old/a"], "/d/api/a": ["b"], "/d/api/b": [], "/d/old/a": []}
    assert not user.json("crawl", publish(web, site), *flags).data["stoppedAtLimit"]
    assert stored(user.cache).keys() == expected
    assert {*downloads(web)} == expected | {"/d/"}


@pytest.mark.parametrize("distinct", [True, False])
def test_the_limit_ends_a_trap_and_real_pages_come_first(user, web, distinct):
    start = publish(web, {"/": ["cal?m=0", "a"], "/a": ["b"], "/b": []})
    for month in range(200):
        web.add(f"/cal?m={month}", article(f"month {month * distinct}", f"cal?m={month + 1}"))
    done = user.run("crawl", start, "--limit", 6)
    assert (done.code, len(stored(user.cache))) == (0, 6 if distinct else 4)
    assert {"/a", "/b"} < stored(user.cache).keys()
    assert "Stopped at the limit" in done.out
    assert f"bonsai crawl {start} --limit 12" in done.err
    assert len(web.requests) < 80


def test_imported_text_stays_and_its_page_is_still_followed(user, web):
    start = publish(web, {"/": ["a"], "/a": ["b"], "/b": []})
    note = user.note(f"{start}a", "# Mine\n\nWritten by hand.")
    user.age(note, 400)
    before = note.read_bytes()
    data = user.json("crawl", start, "--topic", "Site").data
    assert (data["added"], data["imported"], note.read_bytes()) == (2, 1, before)
    user.json("crawl", start, "--storage", "project")
    assert stored(user.project_cache).keys() == {"/", "/b"}
    assert downloads(web) == ["/", "/a", "/b"]


def test_fills_the_project_but_keeps_secrets_out_of_it(user, web):
    start = publish(web, {"/": ["a", "key"], "/a": []})
    web.add("/key", article("key", text="Use ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"))
    user.json(f"{start}a")
    assert user.json("crawl", start, "--storage", "project").data["added"] == 3
    assert stored(user.project_cache).keys() == {"/", "/a"}
    assert "/key" in stored(user.cache)
    tracked = user.files(user.project)
    assert len(tracked) == 2
    user.json("crawl", start, "--storage", "project")
    assert (user.files(user.project), downloads(web)) == (tracked, ["/", "/a", "/key"])


@pytest.mark.parametrize("flag", ["--dry-run", "--read-only"])
def test_a_dry_run_names_the_pages_and_writes_nothing(user, web, flag):
    start = publish(web, {"/": ["a", "b"], "/a": []})
    web.add("/b", redirect("/a"))
    data = user.json("crawl", start, flag).data
    assert (data["dryRun"], data["urls"], user.files()) == (True, [start, f"{start}a"], {})


@pytest.mark.parametrize("limit", ["0", "many", "100001"])
def test_a_bad_limit_is_refused(user, web, limit):
    assert user.json("crawl", web.origin, "--limit", limit).failure == (2, "INVALID_LIMIT")


def test_fails_when_nothing_can_be_stored(user, web):
    assert user.json("crawl", f"{web.origin}/none/").failure == (1, "FETCH_FAILED")
    user.data.mkdir(parents=True, exist_ok=True)
    user.cache.write_text("a file in the way")
    assert user.json("crawl", publish(web, {"/": []})).failure == (1, "IO_ERROR")
