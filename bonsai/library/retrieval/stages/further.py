"""Part of stage five: what an answer says of the relevant sections that it has no room for."""

import re
from collections.abc import Iterator, Sequence

from bonsai.library.retrieval.questions.question import is_identifier
from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.library.retrieval.stages.render import label
from bonsai.markdown.records import split_owner, split_signature
from bonsai.markdown.units import ends_in_colon, first_sentence
from bonsai.store.index.passage_fields import VERSION_REMARK
from bonsai.store.trust import is_suspicious
from bonsai.text.tokens import length

_MOST_TITLES, _FEWEST_ENTRIES = 10, 3
_LONGEST_SUMMARY, _LONGEST_SIGNATURE = 200, 130
_SIGNATURE = r"\s*+```\w*+\n((?:[^`\n]++\n)++)(?:\n|```)"
"""The first signature in the code block that opens an API entry."""


def further_sections(parts: list[Excerpt], waiting: Sequence[Hit], room: int) -> str:
    """A line with as many titles of the next sections as fit."""
    shown = {_title(part.candidate) for part in parts}
    titles = dict.fromkeys(_title(hit.candidate) for hit in waiting)
    named = [title for title in titles if title and title not in shown][:_MOST_TITLES]
    lists = ("; ".join(named[:count]) for count in range(len(named), 0, -1))
    lines = (f"\n\n[Further sections: {each}]" for each in lists)
    return next((line for line in lines if length(line) <= room), "")


def further_entries(parts: list[Excerpt], waiting: Sequence[Hit], room: int) -> str:
    """A list of the library's next entries, with a line on each, or nothing if they are few.

    A reader can tell from these which entry was meant, and ten cost about what one passage does.
    """
    library = parts[0].candidate.page[0] if parts else ""
    if not library:
        return ""
    own = [hit.candidate for hit in waiting if hit.candidate.page[0] == library]
    text, count = f"\n\nFurther entries of {library}:", 0
    for line in _lines(parts, own):
        if length(text + line) > room:
            break
        text, count = text + line, count + 1
    return text if count >= _FEWEST_ENTRIES else ""


def _lines(parts: list[Excerpt], waiting: list[Candidate]) -> Iterator[str]:
    """An entry that starts with the same words as an earlier one is most often its alias."""
    openings = {each.section: each for each in waiting if each.passage.opens}
    named = {"", *(_name(part.candidate) for part in parts)}
    said = " ".join(" ".join(part.piece.text for part in parts).split())
    for each in waiting:
        if (name := _name(each)) in named:
            continue
        named.add(name)
        summary = _summary(openings[each.section]) if each.section in openings else ""
        if not summary:
            yield f"\n- {name}"
        elif summary not in said:
            said += summary
            yield f"\n- {name}: {summary}"


def _summary(opening: Candidate) -> str:
    """The entry's first sentence or, if it has none, its signature."""
    if opening.entry and is_suspicious(opening.entry.quality_notes):
        return ""  # Text from such a page is printed only with a warning.
    blocks = (each for each in opening.passage.blocks if not re.match(VERSION_REMARK, each.strip()))
    # What comes after a line that introduces an example is a detail, and would mislead.
    first = next((each for each in blocks if first_sentence(each) or _introduces(each)), "")
    if 0 < len(sentence := first_sentence(first)) <= _LONGEST_SUMMARY:
        return sentence
    found = opening.kind == "api" and re.match(_SIGNATURE, opening.passage.piece.text)
    signature = " ".join(found[1].split()) if found else ""
    return f"`{signature}`" if 0 < len(signature) <= _LONGEST_SIGNATURE else ""


def _introduces(block: str) -> bool:
    return block.lstrip()[:1].isalpha() and ends_in_colon(block)


def _name(candidate: Candidate) -> str:
    """The end of its symbol's name, which is enough to ask for it. A chapter has none."""
    name, parameters = split_signature(candidate.passage.heading)
    if candidate.kind == "api":
        return ".".join(name.split(".")[1:][-2:]) or name
    name = name.removeprefix("class ")
    owner, last = split_owner(candidate.passage.anchor)
    if last == name and owner.isidentifier():
        return f"{owner}.{name}"
    return name if " " not in name and (parameters or is_identifier(name)) else ""


def _title(candidate: Candidate) -> str:
    title = _name(candidate) or split_signature(candidate.passage.heading)[0]
    return label(candidate, title)
