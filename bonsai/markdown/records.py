"""Records for parts of a page. They stand apart so that reading an index loads no parser."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

CUT = "[…]"
_JOINING_WORDS = frozenset(
    "and for from how in is not of on the to use using vs when with without".split()  # noqa: SIM905
)
_FENCE = re.compile(r"[-+*>.)\d \t]*+(`{3,}+(?!.*`)|~{3,})")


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
    def is_cut_code(self) -> bool:
        """Whether it starts or ends inside a code block."""
        return bool(self.closer or fence(self.opener))

    @property
    def has_code(self) -> bool:
        return any(mark in text for mark in ("```", "~~~") for text in (self.text, self.opener))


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
    breaks: tuple[int, ...] = ()
    """Where in its text each block starts, apart from the first."""

    @property
    def heading(self) -> str:
        """That of its own section. Text above the first heading has none."""
        return self.path[-1] if self.path else ""

    @property
    def blocks(self) -> list[str]:
        """Its paragraphs, list items, table rows and code blocks, which add up to its text."""
        text = self.piece.text
        return [text[start:end] for start, end in pairwise((0, *self.breaks, None))]


def split_signature(title: str) -> tuple[str, str]:
    """The name and parameters of `run(args)`. A remark in brackets follows a space, and stays."""
    name, bracket, rest = title.partition("(")
    is_signature = bracket and name == name.rstrip() != "" and not is_prose(title)
    return (name, bracket + rest) if is_signature else (title, "")


def split_owner(qualified: str) -> tuple[str, str]:
    """`Queue` and `put`, for `asyncio.Queue.put`. A name with no dot has an empty owner."""
    owner, name = ["", *qualified.split(".")][-2:]
    return owner, name


def is_prose(title: str) -> bool:
    """Whether it is a phrase such as "Locking with `lock()`", and not a name or signature."""
    words = re.sub(r"\(.*\)", "", title.replace("()", "")).lower().split()
    return not _JOINING_WORDS.isdisjoint(words[:-1])


def split_code(piece: Piece) -> tuple[str, str]:
    """The text outside fenced code blocks, and the text inside them."""
    prose: list[str] = []
    code: list[str] = []
    open_fence = fence(piece.opener)
    for line in piece.text.split("\n"):
        mark = fence(line)
        (code if open_fence or mark else prose).append(line)
        if not open_fence:
            open_fence = mark
        elif mark.startswith(open_fence) and line.strip(" \t\r>") == mark:
            open_fence = ""
    return "\n".join(prose), "\n".join(code)


def without_blank_end(text: str) -> str:
    """Less the blank lines at its end, those inside a quote too."""
    if not text.endswith("\n"):
        return text.rstrip()
    last_line_end = text.find("\n", len(text.rstrip("> \t\r\n")))
    return (text if last_line_end < 0 else text[:last_line_end]).rstrip()


def mentions_label(text: str, label: str) -> bool:
    """Whether `text`, which has lost its link targets, holds the label of a link."""
    return label in " ".join(text.replace("`", "").split())


def fence(line: str) -> str:
    """The backticks or tildes with which a line opens or closes a code block, if it does."""
    found = _FENCE.match(line)
    return found[1] if found else ""


def table_header(text: str) -> str:
    """The first two lines of `text`, if it starts with a table whose rows start with a pipe."""
    found = text.startswith("|") and re.match(r".*\n[:| ]*-[-:| ]*\n", text)
    return found[0] if found else ""


def join(run: Sequence[Piece]) -> Piece:
    """Neighbouring pieces as one."""
    return Piece("".join(piece.text for piece in run), run[0].opener, run[-1].closer)
