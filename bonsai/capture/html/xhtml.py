"""XML syntax that an HTML parser misreads: after `<script/>`, it takes the rest for a script."""

import re
from html import escape

_DECLARED = re.compile(r"<\?xml\s|xmlns=.http://www\.w3\.org/1999/xhtml")
_PROLOGUE = 1_000
_SWALLOWING = "iframe|script|style|textarea|title"


def _syntax(tags: str) -> re.Pattern[str]:
    return re.compile(
        rf"<(?:(?P<tag>{tags})(?P<attributes>\s[^<>]*[\"'\s]|\s?)/>"
        r"|script\b.*?(?:</script|\Z)"  # Its strings may hold such tags, and are left alone.
        r"|!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z))",
        re.DOTALL,
    )


_IN_HTML = _syntax(_SWALLOWING)
_IN_XHTML = _syntax(f"{_SWALLOWING}|a|b|code|div|em|i|pre|span|strong")


def as_html(source: str) -> str:
    syntax = _IN_XHTML if _DECLARED.search(source, 0, _PROLOGUE) else _IN_HTML
    return syntax.sub(_rewritten, source)


def _rewritten(match: re.Match[str]) -> str:
    if tag := match["tag"]:
        return f"<{tag}{match['attributes']}></{tag}>"
    is_text = match["text"] is not None and match.re is _IN_XHTML and match[0].endswith("]]>")
    return escape(match["text"], quote=False) if is_text else match[0]
