"""Reading a sitemap: XML or plain text, gzipped or not."""

import zlib
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

MAX_BYTES = 50 * 1024 * 1024
"""The protocol's own limit."""


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def is_named(url: str) -> bool:
    return url.endswith((".xml", ".xml.gz"))


def parse(body: bytes) -> Sitemap:
    """What it lists, up to the first thing that is wrong with it."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, MAX_BYTES)
        except zlib.error:
            return Sitemap([], [])
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        return Sitemap(body.decode(errors="replace").split(), [])
    return _from_xml(body)


def _from_xml(body: bytes) -> Sitemap:
    found = Sitemap([], [])
    lists = {"url": found.pages, "sitemap": found.sitemaps}
    path: list[str] = []
    text: list[str] = []

    def start(name: str, attributes: object) -> None:
        path.append(name.rpartition(":")[2])
        text.clear()
        if len(path) > 16:
            refuse()

    def end(name: str) -> None:
        # Images and videos have a `loc` too, one level further in.
        if len(path) == 3 and path[2] == "loc" and path[1] in lists:
            lists[path[1]].append("".join(text).strip())
        path.pop()

    def refuse(*declaration: object) -> None:
        raise ValueError("no sitemap declares entities, or nests this deep")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = text.append
    parser.EntityDeclHandler = refuse
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(body, True)
    return found
