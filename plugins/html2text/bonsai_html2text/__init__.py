"""Bonsai's `html2text` converter."""

import re

from html2text import HTML2Text

_MARKS = {"em": "*", "strong": "**"}
_LIST_MARGIN = re.compile(r"^  ", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n(?:>? *\n)+")


class _CommonMark(HTML2Text):
    """html2text, where what it writes by itself would be read differently."""

    def handle_tag(self, tag: str, attrs: dict[str, str | None], start: bool) -> None:
        if tag in _MARKS:
            self.o(_MARKS[tag])  # It would add spaces inside a word.
            return
        if tag == "tr" and not start:
            self.o(" |")
        super().handle_tag(tag, attrs, start)
        if tag == "tr" and start:
            self.o("| ")  # Without outer pipes, an empty first cell shifts its row.


def convert(html: str) -> str:
    """Turn Bonsai's cleaned HTML into Markdown."""
    parser = _CommonMark(bodywidth=0)
    parser.ul_item_mark = "-"
    parser.unicode_snob = True
    parser.use_automatic_links = False
    return _BLANK_LINES.sub("\n\n", _LIST_MARGIN.sub("", parser.handle(html)))
