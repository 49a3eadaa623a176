"""The pieces that output for people is made of."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from click import style

from bonsai import freshness
from bonsai.markdown.hygiene import one_line
from bonsai.secrets import redact

if TYPE_CHECKING:
    from bonsai.store.catalog import Listed

VALUE_COLUMN = 26
NO_TOPIC = "(no topic)"
_COLOURS = {
    **dict.fromkeys(("fresh", "hit"), "green"),
    **dict.fromkeys(("stale_grace", "stale"), "yellow"),
    **dict.fromkeys(("stale_expired", "miss"), "red"),
}
_SPANS = {
    "year": freshness.UNITS["y"],
    "month": freshness.UNITS["m"],
    "day": freshness.DAY,
    "hour": freshness.HOUR,
    "minute": 60_000,
}


def bold(text: str) -> str:
    return style(text, bold=True)


def dim(text: str) -> str:
    return style(text, dim=True)


def state(word: str) -> str:
    return style(word, fg=_COLOURS[word]) if word in _COLOURS else word


def fields(pairs: Iterable[tuple[str, str]]) -> str:
    """Labelled values, one a line, aligned."""
    return "\n".join(
        f"{dim(f'{label}:'.ljust(VALUE_COLUMN - 1))} {value}".rstrip() for label, value in pairs
    )


def columns(rows: Iterable[tuple[str, ...]]) -> str:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def age(moment: int) -> str:
    elapsed = freshness.now() - moment
    spans = (count(elapsed // span, unit) for unit, span in _SPANS.items() if elapsed >= span)
    return next((f"{span} ago" for span in spans), "just now")


def entry(number: int, listed: "Listed", *extra: tuple[str, str], full: bool) -> str:
    """One entry of a list, in a few lines."""
    facts = [
        ("Type", f"{listed.artifact_type}  {dim('Freshness:')} {state(listed.freshness)}"
         f", checked {age(listed.checked)}"),
        ("Tokens", f"compressed={listed.compressed}, detailed={listed.detailed}"),
        ("Source URLs", redact(", ".join(listed.source_urls))),
        *([("Tags", ", ".join(listed.tags))] if full else []),
        *([("Capture", str(listed.capture_method))] if full else []),
        *(("Note", note) for note in listed.quality_notes if full),
        *extra,
        ("Key", listed.key),
    ]  # fmt: skip
    heading = f"{number}. [{listed.topic or NO_TOPIC}] {bold(one_line(listed.title, 100))}"
    return "\n".join([heading, *(f"   {dim(label + ':')} {value}" for label, value in facts)])


def entries(blocks: list[str], total: int) -> str:
    if not blocks:
        return "No cached research entries found."
    found = f"Found {count(total, 'cached research entry', 'cached research entries')}"
    shown = f", showing {len(blocks)}" if len(blocks) < total else ""
    return "\n\n".join([f"{found}{shown}:", *blocks])
