"""The flags that select part of a page, shared by the commands that print one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypedDict, TypeVar

import click

from bonsai.errors import BonsaiError, ask
from bonsai.library.selection import QUERY_BUDGET, Reading, Selection

_R = TypeVar("_R")

MIN_BUDGET = 50


class ReadingData(TypedDict):
    anchors: list[str]
    truncated: bool
    omitted: str | None
    nextCommand: str | None


def reading_data(reading: Reading) -> ReadingData:
    return {
        "anchors": list(reading.anchors),
        "truncated": reading.omitted is not None,
        "omitted": reading.omitted,
        "nextCommand": reading.next_command,
    }


budget_option = click.option(
    "--budget",
    type=click.IntRange(min=MIN_BUDGET),
    metavar="TOKENS",
    help=f"Print at most this many tokens. A question gets {QUERY_BUDGET} unless told.",
)
offset_option = click.option(
    "--offset",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Continue a cut answer. Its last line gives the number.",
)


def selection_options(command: Callable[..., _R]) -> Callable[..., _R]:
    """Add the flags, and pass them on as `selection`, which is None when none was given."""

    @click.option("--query", metavar="WORDS", help="Print only the passages that best match.")
    @click.option("--section", metavar="ANCHOR", help="Print one section, by anchor or heading.")
    @click.option("--outline", is_flag=True, help="Print the headings, anchors and token costs.")
    @budget_option
    @offset_option
    @wraps(command)
    def with_selection(*args: Any, **options: Any) -> _R:
        selection = Selection(*map(options.pop, Selection._fields))
        _check(selection)
        return command(*args, selection=None if selection == Selection() else selection, **options)

    return with_selection


def _check(selection: Selection) -> None:
    for flag, value in (("--query", selection.query), ("--section", selection.section)):
        if value is not None and not value.strip():
            raise BonsaiError(
                "INVALID_FLAG_VALUE", f"{flag} is blank.", ask(f"Give {flag} a value, or drop it.")
            )
    if selection.query and selection.outline:
        raise BonsaiError(
            "CONFLICTING_FLAGS",
            "--query and --outline exclude each other.",
            ask("Use --query for passages, or --outline for headings."),
        )
