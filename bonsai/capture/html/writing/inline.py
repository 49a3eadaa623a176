"""One line of runs as HTML that any converter gets right."""

import re
from itertools import groupby
from typing import Literal

from bonsai.capture.html.blocks import Run
from bonsai.capture.html.writing import escapes
from bonsai.capture.html.writing.runs import tidied
from bonsai.capture.html.writing.verbatim import TOKEN_START, Verbatim

Place = Literal["paragraph", "heading", "cell"]

# Text that a converter might escape, read as markup, or take for one of our tokens.
_TOUCHY = re.compile(rf"[\\`*_~<>&|\[\]#]|{TOKEN_START}|^ ?[-+=]|^ ?\d+[.)]")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")
_URL_ESCAPES = str.maketrans({c: f"%{ord(c):02X}" for c in ' "<>\\`|'})
_PARENTHESES = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")


class Line:
    def __init__(self, runs: list[Run], place: Place, verbatim: Verbatim) -> None:
        self._runs = tidied(runs)
        self._place = place
        self._verbatim = verbatim
        texts = [run.text for run in self._runs if run.kind in ("text", "image")]
        self._delimiters = escapes.pairing_delimiters(".".join(["", *texts, ""]))
        if any(run.mark for run in self._runs):
            self._delimiters.add("*")
        if any(run.kind == "markdown" for run in self._runs):
            self._delimiters.update("*_~")

    def html(self) -> str:
        parts: list[str] = []
        for mark, marked in groupby(enumerate(self._runs), lambda pair: pair[1].mark):
            inner = "".join(
                self._link(href, list(linked))
                for href, linked in groupby(marked, lambda pair: pair[1].href)
            )
            parts.append(f"<{mark}>{inner}</{mark}>" if mark else inner)
        return "".join(parts)

    def _link(self, href: str, runs: list[tuple[int, Run]]) -> str:
        if not href:
            return "".join([self._run(at, run, False) for at, run in runs])
        first = runs[0][1]
        if len(runs) == 1 and first.kind == "text" and href in (first.text, f"{first.text}/"):
            return self._keep(f"<{href.translate(_URL_ESCAPES)}>")
        label = "".join(run.text for _, run in runs if run.kind == "text")
        stray = escapes.has_stray_bracket(label)
        inner = "".join([self._run(at, run, stray) for at, run in runs])
        return f'<a href="{self._address(href)}">{inner}</a>'

    def _address(self, url: str) -> str:
        url = url.translate(_URL_ESCAPES)
        if not _PARENTHESES.fullmatch(url):
            url = url.replace("(", "%28").replace(")", "%29")
        return self._verbatim.keep(re.sub(r"&(?=#?\w+;)", "&amp;", url))

    def _run(self, at: int, run: Run, stray_bracket: bool) -> str:
        if run.kind == "text":
            text = self._escaped(at, run)
            if stray_bracket:
                text = escapes.escape_brackets(text)
            return self._keep(text) if _TOUCHY.search(text) else text
        if run.kind == "code":
            ticks = escapes.backticks(run.text, 1) if "`" in run.text else "`"
            pad = " " if "`" in (run.text[0], run.text[-1]) else ""
            return self._keep(f"{ticks}{pad}{run.text}{pad}{ticks}")
        if run.kind == "image":
            alt = self._keep(escapes.escape_brackets(escapes.escape(run.text, self._delimiters)))
            return f'<img src="{self._address(run.source)}" alt="{alt}">'
        if run.kind == "break":
            return self._keep("<br>") if self._place == "cell" else "<br>"
        return self._keep(run.text)

    def _escaped(self, at: int, run: Run) -> str:
        text = escapes.escape(run.text, self._delimiters)
        following = self._runs[at + 1] if at + 1 < len(self._runs) else None
        if text.endswith("!") and following and following.href:
            text = text[:-1] + "\\!"
        if self._place == "heading" and not following:
            return _CLOSING_HASHES.sub(r"\\\g<0>", text)
        starts_line = at == 0 or self._runs[at - 1].kind == "break"
        if self._place == "paragraph" and starts_line and not (run.mark or run.href):
            return escapes.escape_line_start(text)
        return text

    def _keep(self, markdown: str) -> str:
        return self._verbatim.keep(
            markdown.replace("|", "\\|") if self._place == "cell" else markdown
        )
