"""Which neighbouring pieces of Markdown must be read together. Telling needs no parser."""

import re
from collections.abc import Sequence

from bonsai.markdown.records import Piece, fence, without_blank_end

SENTENCE_BREAK = (
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:vs|cf)\.)[\"'”’)]?(?:[ \t]+(?![a-z ])|$)|(?<=[。！？])"
)
_WHOLE_END = r"""[.!?。][)`*_"”]*+\s*+\Z|(\n|```|~~~)\n\Z"""
"""A sentence's or a block's. A bracket or a code span is none, since a wrapped line may end so."""
_LONGEST_LEAD_IN = 130
_CALLOUT_TITLE = re.compile(r"[> ]*\*\*[^*\n]+\*\*|> [> ]*#+ .+")
_ITEM = re.compile(r"[-+*] |\d+[.)] ")
_MENU = r"\s*+(?:[-+*] [^\n`.:,;]{1,60}+(?:\n\s*+|\Z)){3,}+"
_PARAGRAPH = r"(?!\d++[.)] |\w++: )(?:\w|`[^`])"
"""How one starts, unless it is a field such as "Default: 5"."""
_ONLY_CODE = r"(?:`[^`\n]++`|[^\w`\n])++\n*+"


def units(found: Sequence[Piece], longest: int) -> list[list[Piece]]:
    """The pieces, each grouped with what it leads into while that makes no more than `longest`."""
    groups: list[list[Piece]] = []
    size = 0
    for last, piece, following in zip(
        [Piece(""), *found], found, [*found[1:], Piece("")], strict=False
    ):
        # A line of code after an explanation is its example, unless it starts the next entry.
        is_example = _is_only_code(piece) and not _defines(piece, following)
        is_quoted = piece.text[:1] == last.text[:1] == ">" and not last.text.endswith("\n\n")
        goes_on_item = piece.text[:1] == " " and not _ITEM.match(piece.text.lstrip())
        belongs = is_example or is_quoted or goes_on_item or leads_into(last, piece)
        if not (groups and belongs and size + len(piece.text) <= longest):
            groups.append([])
            size = 0
        groups[-1].append(piece)
        size += len(piece.text)
    return groups


def leads_into(piece: Piece, following: Piece) -> bool:
    """Whether the two belong together: a sentence and its example, or the halves of a sentence."""
    before, after = without_blank_end(piece.text).lstrip(), following.text.lstrip()
    if following.opener or not before or before.endswith("|"):
        return False
    if fence(before.rpartition("\n")[2]):
        return after[:1].islower()
    if fence(after.partition("\n")[0]) or before.endswith((":", ",", "：")):
        return True
    if _CALLOUT_TITLE.fullmatch(before) or _defines(piece, following):
        return True
    is_unfinished = before[-1].islower() and not _ITEM.match(before)
    return is_unfinished and (after[:1].islower() or bool(_ITEM.match(after)))


def is_clean_break(piece: Piece, following: Piece) -> bool:
    """Whether a cut between the two parts no sentence, item, table row or code block."""
    if piece.closer or leads_into(piece, following):
        return False
    is_next_entry = following.opener or _ITEM.match(following.text.lstrip("> "))
    return piece.text.endswith("\n") if is_next_entry else bool(re.search(_WHOLE_END, piece.text))


def starts_entry(unit: Sequence[Piece]) -> bool:
    """Whether it is a list item, a table row, or a name or signature and its explanation."""
    first = unit[0]
    return first.text.startswith("|") or bool(_ITEM.match(first.text)) or _is_only_code(first)


def _defines(piece: Piece, following: Piece) -> bool:
    """Whether they are a name or signature with no heading, and its explanation or an overload."""
    if not _is_only_code(piece):
        return False
    name = piece.text[: piece.text.find("` ") + 2]
    return following.text[:1].isupper() or (len(name) > 2 and following.text.startswith(name))


def _is_only_code(piece: Piece) -> bool:
    """Whether it is one line with code spans, and no word outside them."""
    return piece.text.startswith(("`", "**`")) and bool(re.fullmatch(_ONLY_CODE, piece.text))


def ends_in_colon(text: str) -> bool:
    """Such text announces what follows it, whatever its length."""
    return text.rstrip().endswith((":", "："))


def is_lead_in(paragraph: str) -> bool:
    """Whether it is one short line that only announces what follows it."""
    if "\n" in paragraph or len(paragraph) > _LONGEST_LEAD_IN:
        return False
    return ends_in_colon(paragraph) or bool(_CALLOUT_TITLE.fullmatch(paragraph))


def first_sentence(block: str) -> str:
    """That of a paragraph, on one line. Other blocks and lines that only announce have none."""
    text = " ".join(block.split())
    if not re.match(_PARAGRAPH, block.lstrip("\n")) or _is_only_code(Piece(text)):
        return ""
    starts = (text[: found.end()].rstrip() for found in re.finditer(SENTENCE_BREAK, text))
    sentence = next((each for each in starts if each.count("`") % 2 == 0), text)
    return "" if sentence.endswith((":", "：", ",")) else sentence


def is_menu(text: str) -> bool:
    """Whether it is nothing but a list of a few words each, as links to other pages are."""
    return text.lstrip().startswith(("- ", "* ", "+ ")) and bool(re.fullmatch(_MENU, text))
