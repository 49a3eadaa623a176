"""Records for parts of a page. They stand apart so that reading an index loads no parser."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CUT = "[…]"
_LONGEST_LEAD_IN = 130
_FENCE = re.compile(r"[-+*>.)\d \t]*+(`{3,}+(?!.*`)|~{3,})")
_CALLOUT_TITLE = re.compile(r"[> ]*\*\*[^*\n]+\*\*|> [> ]*#+ .+")
_ITEM = re.compile(r"[-+*] |\d+[.)] ")


class Piece(NamedTuple):
    """A paragraph, list item, table or code block, a run of those, or part of a long one."""

    text: str
    opener: str = ""
    """What must come first if nothing before it is shown: a table's header, or a fence."""
    closer: str = ""
    """What must come last if nothing after it is shown: a fence."""

    @property
    def framed(self) -> str:
        """The text as well-formed Markdown."""
        text = self.text if self.opener else self.text.lstrip("\r\n")
        text = self.opener + text
        return (
            text.removesuffix("\n") + "\n" + self.closer if self.closer else without_blank_end(text)
        )

    @property
    def has_code(self) -> bool:
        return any(fence in text for fence in ("```", "~~~") for text in (self.text, self.opener))


class Passage(NamedTuple):
    """What a question is matched against and answered with. It lies within one section."""

    anchor: str
    path: tuple[str, ...]
    piece: Piece
    """The text, without its section's heading."""
    opens: bool
    """Whether it starts its section."""
    closes: bool
    references: tuple[tuple[str, str], ...] = ()
    """The label and target of each link to which it sends the reader for more."""


def split_signature(title: str) -> tuple[str, str]:
    """The name and parameters of `run(args)`. A remark in brackets follows a space, and stays."""
    name, bracket, rest = title.partition("(")
    return (name, bracket + rest) if name == name.rstrip() != "" else (title, "")


def split_code(piece: Piece) -> tuple[str, str]:
    """The text outside fenced code blocks, and the text inside them."""
    prose: list[str] = []
    code: list[str] = []
    fence = _fence(piece.opener)
    for line in piece.text.split("\n"):
        mark = _fence(line)
        (code if fence or mark else prose).append(line)
        if not fence:
            fence = mark
        elif mark.startswith(fence) and line.strip(" \t\r>") == mark:
            fence = ""
    return "\n".join(prose), "\n".join(code)


def without_blank_end(text: str) -> str:
    """Less the blank lines at its end, those inside a quote too."""
    if not text.endswith("\n"):
        return text.rstrip()
    last_line_end = text.find("\n", len(text.rstrip("> \t\r\n")))
    return (text if last_line_end < 0 else text[:last_line_end]).rstrip()


def leads_into(piece: Piece, following: Piece) -> bool:
    """Whether the two belong together: a sentence and its example, or the halves of a sentence."""
    before, after = without_blank_end(piece.text).lstrip(), following.text.lstrip()
    if following.opener or not before or before.endswith("|"):
        return False
    if _fence(before.rpartition("\n")[2]):
        return after[:1].islower()
    if _fence(after.partition("\n")[0]) or before.endswith((":", ",", "：")):
        return True
    if _CALLOUT_TITLE.fullmatch(before):
        return True
    is_unfinished = before[-1].islower() and not _ITEM.match(before)
    return is_unfinished and (after[:1].islower() or bool(_ITEM.match(after)))


def is_lead_in(paragraph: str) -> bool:
    """Whether it is one short line that only announces what follows it."""
    if "\n" in paragraph or len(paragraph) > _LONGEST_LEAD_IN:
        return False
    return paragraph.endswith((":", "：")) or bool(_CALLOUT_TITLE.fullmatch(paragraph))


def mentions_label(text: str, label: str) -> bool:
    """Whether `text`, which has lost its link targets, holds the label of a link."""
    return label in " ".join(text.replace("`", "").split())


def _fence(line: str) -> str:
    found = _FENCE.match(line)
    return found[1] if found else ""


def join(run: Sequence[Piece]) -> Piece:
    """Neighbouring pieces as one."""
    return Piece("".join(piece.text for piece in run), run[0].opener, run[-1].closer)
