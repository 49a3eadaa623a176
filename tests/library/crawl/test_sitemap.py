import gzip
from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

from bonsai.library.crawl import sitemap
from bonsai.library.crawl.sitemap import parse


@given(st.lists(st.text("ab&<>?=/é", min_size=1)), st.sampled_from([bytes, gzip.compress]))
def test_any_list_of_urls_comes_back(urls, pack):
    rows = "".join(f"<url><loc>\r\n {escape(url)} </loc></url>" for url in urls)
    body = f'\ufeff\n<?xml version="1.0"?><urlset>{rows}</urlset>'.encode()
    assert parse(pack(body)) == (urls, [])


@given(st.sampled_from([b"", b"\x1f\x8b", b"<?xml version='1.0' encoding='x'?>"]), st.binary())
def test_junk_lists_no_sitemap(start, rest):
    assert parse(start + rest).sitemaps == []


def test_images_are_not_pages_and_a_cut_file_gives_its_start():
    body = b"<urlset><url><loc><![CDATA[a]]></loc><i:image><i:loc>b</i:loc></i:image></url><url><lo"
    assert parse(body).pages == ["a"]


def test_entities_are_never_expanded():
    body = b'<!DOCTYPE u [<!ENTITY a "aaaa">]><urlset><url><loc>&a;</loc></url></urlset>'
    assert parse(body) == ([], [])


def test_no_more_than_the_limit_is_unpacked(monkeypatch):
    monkeypatch.setattr(sitemap, "MAX_BYTES", 100)
    assert len(parse(gzip.compress(b"http://a/\n" * 1000)).pages) == 10
