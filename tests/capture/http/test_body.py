import gzip
import random
import tracemalloc
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bonsai.errors import FetchError
from tests.support.web import page

HTML = page().encode()
GZIP = {"Content-Encoding": "gzip"}


def raw(*parts):
    def write(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + b"".join(parts))

    return write


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("GZIP", gzip.compress(HTML)),
        ("gzip", gzip.compress(HTML[:99]) + gzip.compress(HTML[99:])),
        ("gzip", gzip.compress(HTML) + b"\0\0padding"),
        ("gzip, gzip", gzip.compress(gzip.compress(HTML))),
        ("deflate", zlib.compress(HTML)),
        ("deflate", zlib.compress(HTML, wbits=-15)),
        ("identity", HTML),
    ],
    ids=["gzip", "members", "padded", "twice", "zlib", "bare", "identity"],
)
def test_bodies_are_decompressed(web, capturer, coding, body):
    assert capturer().get(web.add("/", body, headers={"Content-Encoding": coding})).body == HTML


def test_a_gzip_stream_is_read_only_if_whole(web, capturer):
    get = capturer().get

    @settings(max_examples=30)
    @given(st.integers(0, 20_000), st.data())
    def check(size, data):
        body = random.Random(size).randbytes(size)
        packed = gzip.compress(body)
        assert get(web.add("/", packed, headers=GZIP)).body == body
        with pytest.raises(FetchError, match="incomplete"):
            get(web.add("/", packed[: data.draw(st.integers(1, len(packed) - 1))], headers=GZIP))

    check()


@pytest.mark.parametrize(
    "reply",
    [
        raw(b"Content-Length: 9999\r\n\r\n", HTML),
        raw(b"Transfer-Encoding: chunked\r\n\r\n", b"%x\r\n%s\r\n" % (len(HTML), HTML)),
        raw(b"Content-Encoding: gzip\r\n\r\n", gzip.compress(HTML)[:-8], b"wrongsum"),
    ],
    ids=["short", "no last chunk", "checksum"],
)
def test_a_broken_transfer_fails(web, failure, reply):
    assert "incomplete" in failure(web.add("/", reply)).message


def test_an_unknown_compression_is_named(web, failure):
    assert "with br" in failure(web.add("/", headers={"Content-Encoding": "br"})).message


@pytest.mark.parametrize("reply", [HTML, raw(b"\r\n", HTML)], ids=["declared", "undeclared"])
def test_the_size_limit_is_exact(web, capturer, failure, reply):
    url = web.add("/", reply)
    assert capturer(max_bytes=len(HTML)).get(url).body == HTML
    assert "BONSAI_MAX_BYTES" in failure(url, max_bytes=len(HTML) - 1).next.do


def test_a_bomb_is_refused_without_being_unpacked(web, failure):
    url = web.add("/", gzip.compress(bytes(10**7)) * 50, headers=GZIP)
    tracemalloc.start()
    try:
        assert "too large" in failure(url, max_bytes=10**6).message
        assert tracemalloc.get_traced_memory()[1] < 20 * 10**6
    finally:
        tracemalloc.stop()
