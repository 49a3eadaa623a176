"""The text of an answer, unless it is no text or only the start of one."""

import re

from w3lib.encoding import html_encoding, to_unicode

from bonsai.capture.content_type import Kind, UnsupportedType, media_type
from bonsai.capture.errors import incomplete
from bonsai.capture.records import Response
from bonsai.capture.truncation import stops_short

# Without the backspace and escape of terminal output. A tenth of compressed data is these.
_BINARY = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 1024


def decode(
    body: bytes, content_type: str | None = None, url: str | None = None, is_html: bool = False
) -> str:
    # Outside HTML, a <meta charset> is only an example.
    evidence = body if is_html else body.replace(b"<", b" ")
    return to_unicode(body, html_encoding(content_type, evidence, url=url)).removeprefix("\ufeff")


def is_binary(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_BINARY.findall(sample)) > max(2, len(sample) // 50)


def text_of(response: Response, kind: Kind) -> str:
    text = decode(response.body, response.headers.get("content-type"), response.url, kind == "html")
    if is_binary(text):
        raise UnsupportedType(
            response.url, f"binary data sent as {media_type(response) or 'no type'}"
        )
    if stops_short(response, text, kind):
        raise incomplete("the transfer was cut short")
    return text
