"""How passages are written out: under their headings and source, and marked where cut."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bonsai.library.retrieval.stages.candidates import Candidate
from bonsai.library.retrieval.stages.excerpts import Excerpt
from bonsai.library.retrieval.stages.ranking import Hit
from bonsai.markdown.records import CUT, join, mentions_label, split_owner, split_signature
from bonsai.markdown.units import is_lead_in

MOST_POINTERS, MOST_REFERENCES = 3, 2
_LONGEST_PATH = 100
_LONGEST_TITLE = 60
_SHORT_SIGNATURE = 160
_IN_MANY_PAGES = frozenset(
    """Arguments Attributes Compatibility Description Example Examples Introduction Methods Notes
    Options Overview Parameters Reference Returns Summary Synopsis Usage""".split()  # noqa: SIM905
)
"""Headings that say nothing without their page's title."""


class Style(NamedTuple):
    """How an answer says where its passages are from."""

    cite: Callable[[Candidate], str]
    """Gives the address of a passage."""
    describe: Callable[[Candidate], str] = lambda candidate: ""
    """Gives what follows that address above the passage."""
    names_pages: bool = False
    can_open: Callable[[str], bool] = lambda address: True
    """Tells whether the target of a link is worth a pointer."""


def render(parts: list[Excerpt], style: Style) -> str:
    """Sections in the order of their best passages, and passages in the order of the page."""
    groups: dict[object, list[Excerpt]] = {}
    for part in parts:
        groups.setdefault(part.candidate.section, []).append(part)
    return "\n\n".join(_section(group, style) for group in groups.values())


def _section(group: list[Excerpt], style: Style) -> str:
    candidate = group[0].candidate
    source = style.cite(candidate) + style.describe(candidate)
    return "\n".join([*_heading(group, style), source, "\n\n".join(_body(group))])


def _path(candidate: Candidate, style: Style) -> list[str]:
    """The titles above a passage, from its page's down, with parameters left out."""
    titles = candidate.passage.path
    path = [
        name + (rest if len(rest) < 4 else "(…)") for name, rest in map(split_signature, titles)
    ]
    title = candidate.title.casefold()
    is_named = titles and (titles[0].casefold() in title or title in titles[0].casefold())
    if candidate.kind == "api":
        # An API page's title is its file, which the citation gives.
        return path[1:] if style.names_pages and is_named and len(path) > 1 else path
    if style.names_pages and title and not is_named:
        path.insert(0, shortened(candidate.title))
    return path


def _heading(group: list[Excerpt], style: Style) -> list[str]:
    """The path, in short. A long signature is spelled out only above the start of its entry."""
    candidate = group[0].candidate
    path = _path(candidate, style)
    for own in candidate.passage.path[-1:]:
        opens = any(part.opens_section for part in group)
        if opens or (not (group[0].start or group[0].is_adrift) and len(own) <= _SHORT_SIGNATURE):
            path[-1] = own
    if len(path) > 2 and sum(map(len, path)) > _LONGEST_PATH:
        owner, name = split_owner(candidate.passage.anchor)
        # A member's heading may lack the name of its class.
        needs_owner = owner.isidentifier() and owner in path[-2] and path[-1].startswith(name)
        shown_as = f"{owner}.{path[-1]}" if needs_owner else path[-1]
        path = [path[0], "…", shown_as]
    return ["## " + " > ".join(path)] if path else []


def _body(group: list[Excerpt]) -> Iterator[str]:
    runs: list[list[Excerpt]] = []
    for part in sorted(group, key=lambda part: (part.candidate.number, part.start)):
        if not (runs and _follows(part, runs[-1][-1])):
            runs.append([])
        runs[-1].append(part)
    for run in runs:
        if not run[0].opens_section:
            yield CUT
        text = join([part.piece for part in run]).framed
        # What a last line announces is in another passage or section.
        before, _, last_paragraph = text.rpartition("\n\n")
        dangles = bool(before) and is_lead_in(last_paragraph)
        yield before if dangles else text
    last = runs[-1][-1]
    if dangles or not (last.ends_passage and last.candidate.passage.closes):
        yield CUT


def _follows(part: Excerpt, before: Excerpt) -> bool:
    if part.candidate.number == before.candidate.number:
        return part.start == before.end
    is_next = part.candidate.number == before.candidate.number + 1
    return is_next and before.ends_passage and not part.start


def pointers(parts: list[Excerpt], further: Sequence[Hit], style: Style) -> list[str]:
    """A line for each place that the shown text refers to, and for further relevant sections."""
    shown = {style.cite(part.candidate) for part in parts}
    # A section may have several anchors, so its title tells too that it is shown.
    titles = {
        (_page(style.cite(part.candidate)), title)
        for part in parts
        for title in part.candidate.passage.path[-1:]
    }
    referred = {
        target: text
        for part in parts
        for text, target in part.candidate.passage.references
        if target not in shown and (_page(target), text) not in titles
        if mentions_label(part.piece.text, text) and style.can_open(target)
    }
    lines = dict(list(referred.items())[:MOST_REFERENCES])
    for hit in (hit for hit in further if hit.candidate.kind != "index"):
        if len(lines) < MOST_POINTERS and (address := style.cite(hit.candidate)) not in shown:
            title = "".join(_path(hit.candidate, style)[-1:])
            title = label(hit.candidate, title) if style.names_pages else shortened(title)
            if title not in lines.values():
                lines.setdefault(address, title)
    return [f"- {title}: {address}" for address, title in lines.items()]


def label(candidate: Candidate, heading: str) -> str:
    """What a pointer to its section is called."""
    is_common = heading in _IN_MANY_PAGES and candidate.kind != "api"
    return shortened(f"{candidate.title} > {heading}" if is_common else heading)


def _page(address: str) -> str:
    return address.partition("#")[0]


def shortened(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1].rstrip() + "…"
