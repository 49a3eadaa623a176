"""The flags that select part of a page, shared by the commands that print one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NotRequired, TypedDict

import click

from bonsai.cli.options.common import bundle, conflict, not_blank
from bonsai.cli.output.batch import SEPARATOR
from bonsai.errors import BonsaiError, ask
from bonsai.library.reading.selection import (
    MIN_BUDGET,
    QUERY_BUDGET,
    MatchStrength,
    Reading,
    Selection,
)
from bonsai.steps import Step
from bonsai.text.tokens import estimate

LONG_PAGE = 6000


class ReadingData(TypedDict):
    anchors: list[str]
    truncated: bool
    omitted: str | None
    nextCommand: str | None
    match: NotRequired[MatchStrength]


def reading_data(reading: Reading) -> ReadingData:
    data: ReadingData = {
        "anchors": list(reading.anchors),
        "truncated": reading.omitted is not None,
        "omitted": reading.omitted,
        "nextCommand": _next_command(reading.next_step) if reading.next_step else None,
    }
    if reading.match:
        data["match"] = reading.match
    return data


def _next_command(step: Step) -> str:
    """The command that continues, in the output format of this one."""
    app = click.get_current_context().obj
    command: str = app.reporter.word(
        step.with_options(json="--json" in app.args, toon="--toon" in app.args)
    )
    return command


def shared_among(pages: int, selection: Selection) -> Selection:
    """The budget is for all that a call prints, so each page gets a part of it."""
    budget = selection.budget or (QUERY_BUDGET if selection.query else None)
    if budget is None or pages == 1:
        return selection
    share = (budget - estimate(SEPARATOR * (pages - 1))) // pages
    if share < MIN_BUDGET:
        message = f"A budget of {budget} tokens is too small for {pages} pages."
        raise BonsaiError("INVALID_FLAG_VALUE", message, ask("Give a larger --budget."))
    return selection._replace(budget=share)


def long_page_tips(size: int) -> list[str]:
    if size <= LONG_PAGE:
        return []
    return [f"This page is {size:,} tokens. --query, --section or --outline reads just a part."]


budget_option = click.option(
    "--budget",
    type=click.IntRange(min=MIN_BUDGET),
    metavar="TOKENS",
    help="Print at most this many tokens.",
)
lib_option = click.option(
    "--lib",
    multiple=True,
    callback=not_blank,
    metavar="NAME[@VERSION]",
    help="Only this library, with the notes on it. Repeatable.",
)
code_option = click.option("--code", is_flag=True, help="Lead the answer with a code example.")
offset_option = click.option(
    "--offset",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Continue a cut answer. Its last line gives the number.",
)


def selection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags, and pass them on as `selection`, which is None when none was given."""

    @wraps(command)
    def checked(*args: Any, selection: Selection, **options: Any) -> Any:
        if selection.query and selection.outline:
            raise conflict("--query", "--outline")
        if selection.code and not selection.query:
            message = "--code orders the answer to a question, and there is none."
            raise BonsaiError("MISSING_FLAG_VALUE", message, ask("Add --query WORDS."))
        return command(*args, selection=None if selection == Selection() else selection, **options)

    return bundle(
        "selection",
        Selection,
        click.option(
            "--query", callback=not_blank, metavar="WORDS", help="Print the passages that match."
        ),
        click.option(
            "--section",
            callback=not_blank,
            metavar="ANCHOR",
            help="Print one section, by anchor or heading.",
        ),
        click.option("--outline", is_flag=True, help="Print the headings, anchors and costs."),
        code_option,
        budget_option,
        offset_option,
    )(checked)
