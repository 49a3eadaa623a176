"""How much of the source a capture kept, and what a reader should know about it."""

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from bonsai.capture.html.blocks import Block, Code, Heading, Paragraph, Run, Table, flattened, plain
from bonsai.capture.html.dom import HEADINGS, Node
from bonsai.capture.html.links import LinkResolver
from bonsai.capture.records import Confidence
from bonsai.text import tokens

INDEX_NOTE = "quality:index-hub"

_CHROME_NOTE = "quality:chrome-likely"
_OVERSIZED_TOKENS = 8_000
_MANY = 10
_SLIGHT = 200
_MOST = 0.9
_PARAGRAPHS = (
    "p:not(*:is(nav,aside,footer,form,dialog,[role=dialog],[role=contentinfo],[hidden],"
    "[aria-hidden=true],#comments,.comments,.comments-area,#footer,.footer) *)"
)
_SENTENCE = 80
_LITTLE_LOST = 400
_LABEL_WORDS = 4
_MANY_LABELS = 4


class ContentCounts(NamedTuple):
    """What the page's container held before the clean-up."""

    code: int
    headings: int
    tables: int
    has_inline_images: bool
    empty_panels: int
    """Tabs and accordions whose text a script supplies only when they are opened."""


class Measure(NamedTuple):
    code: int
    headings: int
    tables: int
    images: int
    size: int
    """Characters to read."""
    linked: list[Run]
    opening: str
    stray_labels: int
    """Short lines in a row before the title or at the end, where leftover chrome would be."""


def sentences(body: Node) -> dict[int, str]:
    """The page's longer paragraphs, by node, before any container is chosen."""
    landmarks = body.css("main,[role=main]")
    scope = landmarks[0] if len(landmarks) == 1 else body
    texts = {node.mem_id: node.text() for node in scope.css(_PARAGRAPHS)}
    return {key: text for key, text in texts.items() if len(text.strip()) >= _SENTENCE}


def kept_share(before: dict[int, str], root: Node) -> float:
    """How much of that text is in the cleaned container. A second copy is no loss."""
    kept = {before.get(node.mem_id, "") for node in root.css("p")}
    lost = sum(map(len, set(before.values()) - kept))
    return 1 - lost / sum(map(len, before.values())) if lost > _LITTLE_LOST else 1


def count_empty_panels(root: Node) -> int:
    return len(root.css(":is([role=tabpanel],[role=region][aria-labelledby]):empty"))


def survey(root: Node, empty_panels: int) -> ContentCounts:
    def count(selector: str) -> int:
        return sum(bool(node.text().strip()) for node in root.css(selector))

    has_inline_images = root.css_first("img[src^='data:']:not([data-src])") is not None
    tables = count("table:has(>thead>tr>th+th):has(td+td):not(:has(pre))")
    return ContentCounts(count("pre"), count(HEADINGS), tables, has_inline_images, empty_panels)


def measure(blocks: list[Block], everything: list[Block]) -> Measure:
    kinds = Counter(map(type, everything))
    lines = [block.runs for block in everything if isinstance(block, Paragraph | Heading)]
    runs = [run for line in lines for run in line]
    size = sum([len(run.text.strip()) for run in runs])
    size += sum(len(block.text) for block in everything if isinstance(block, Code))
    return Measure(
        kinds[Code],
        kinds[Heading],
        kinds[Table],
        sum([run.kind == "image" for run in runs]),
        size,
        [run for run in runs if run.href],
        plain(lines[0]) if lines else "",
        _stray_labels(blocks),
    )


def _stray_labels(blocks: list[Block]) -> int:
    title = next((at for at, b in enumerate(blocks) if isinstance(b, Heading) and b.level == 1), 0)
    above = sum(map(_is_label, flattened([b for b in blocks[:title] if not isinstance(b, Table)])))
    return max(above, sum(1 for _ in takewhile(_is_label, reversed(blocks))))


def _is_label(block: Block) -> bool:
    if not isinstance(block, Paragraph) or any(run.kind != "text" for run in block.runs):
        return False
    text = plain(block.runs)
    return (
        len(text) < _SENTENCE / 2 and len(text.split()) <= _LABEL_WORDS and text[-1:] not in ".:。"
    )


def assess(
    source: ContentCounts, kept: Measure, text_share: float, markdown: str, links: LinkResolver
) -> tuple[Confidence, tuple[str, ...]]:
    counts = {
        "code blocks": (kept.code, source.code),
        "tables": (kept.tables, source.tables),
        "headings": (kept.headings, source.headings),
    }
    flags = {
        INDEX_NOTE: _is_index(kept, links),
        "quality:oversized": tokens.estimate(markdown) > _OVERSIZED_TOKENS,
        "quality:base64-image": source.has_inline_images,
        "quality:high-image-ratio": kept.images >= 3 and kept.size < kept.images * _SLIGHT,
        "quality:collapsed-code": kept.code < source.code,
        _CHROME_NOTE: kept.stray_labels >= _MANY_LABELS and not _is_index(kept, links),
    }
    notes = [note for note, applies in flags.items() if applies]
    notes += [f"kept {has} of {had} {name}" for name, (has, had) in counts.items() if has < had]
    if text_share < _MOST:
        notes.append(f"kept {text_share:.0%} of the prose")
    if source.empty_panels:
        notes.append(f"tabs or folded panels that are empty until clicked: {source.empty_panels}")
    share = min(text_share, *(has / had if had else 1 for has, had in counts.values()))
    if share < 0.5 or (kept.size < _SLIGHT and not (kept.headings or kept.code or kept.tables)):
        return "low", tuple(notes)
    is_whole = share >= _MOST and kept.code >= source.code
    is_whole = is_whole and not source.empty_panels and _CHROME_NOTE not in notes
    return "high" if is_whole and (kept.size >= _SLIGHT or kept.code) else "medium", tuple(notes)


def _is_index(kept: Measure, links: LinkResolver) -> bool:
    if sum([len(run.text) for run in kept.linked]) * 2 < kept.size:
        return False
    away = [run for run in kept.linked if links.fragment(run.href) is None]
    is_mostly_links = sum(len(run.text) for run in away) * 2 > kept.size
    return is_mostly_links and len({run.href for run in away}) >= _MANY
