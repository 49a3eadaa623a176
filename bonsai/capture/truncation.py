"""Noticing a cut in an answer that states no length, and so ends when its connection does.

How the connection ends says little. Many servers close TLS with no close_notify after a whole body,
and a proxy closes it cleanly after half of one.
"""

import pyromark

from bonsai.capture.content_type import Kind, kind_of
from bonsai.capture.records import Response

_HTML_ENDS = ("</body>", "</html>")


def stops_short(response: Response, text: str, kind: Kind) -> bool:
    """Whether the text itself shows that it was cut."""
    if _is_delimited(response):
        return False
    if kind == "json":
        bare = text.strip()
        return bare.startswith(("{", "[")) and not bare.endswith(("}", "]"))
    if kind == "markdown":
        # A paragraph that is added after an open fence becomes code.
        return pyromark.html(f"{text}\n\nend").rstrip().endswith("</code></pre>")
    if kind != "html":
        return False
    # End tags are optional, but a page that spells out its frame nearly always closes it.
    html = text.lower()
    is_framed = all(tag in html for tag in ("<html", "</head>", "<body"))
    return is_framed and not any(tag in html for tag in _HTML_ENDS)


def is_open_ended(response: Response) -> bool:
    """Whether neither the transfer nor the format marks where the body ends."""
    if _is_delimited(response) or not response.body:
        return False
    kind = kind_of(response)
    if kind == "html":
        html = response.body.lower()
        return not any(tag.encode() in html for tag in _HTML_ENDS)
    return kind in ("markdown", "rst", "text")


def _is_delimited(response: Response) -> bool:
    """Whether a cut would have failed the transfer or its decompression."""
    headers = response.headers
    coding = headers.get("content-encoding", "").lower()
    return (
        headers.get("content-length", "").strip().isdecimal()
        or "chunked" in headers.get("transfer-encoding", "").lower()
        or "gzip" in coding
        or "deflate" in coding
    )
