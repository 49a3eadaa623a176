from typing import TypedDict

import click

from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.result import Result
from bonsai.cli.shapes import shown
from bonsai.errors import BonsaiError, run
from bonsai.freshness import Freshness
from bonsai.library.quote import Verdict, verify_quote


class QuoteData(TypedDict):
    found: bool
    citation: str
    url: str | None
    anchor: str
    headingPath: str
    freshness: Freshness
    closest: str | None


@command(
    output=QuoteData,
    examples=['verify https://nodejs.org/api/fs.html --quote "removes files and directories"'],
)
@click.argument("target", metavar="URL_OR_KEY")
@click.option("--quote", required=True, metavar="TEXT", help="The words that are attributed to it.")
def verify(app: App, target: str, quote: str) -> Result:
    """Check that a quotation is in a cached page.

    Markup and line breaks are ignored. If the words are not there, it prints the closest passage
    and exits with 1. No request is made.
    """
    return _quote_result(verify_quote(app.cache, target, quote))


def _quote_result(verdict: Verdict) -> Result:
    data: QuoteData = {
        "found": verdict.found,
        "citation": verdict.citation,
        "url": shown(verdict.entry.meta.url),
        "anchor": verdict.anchor,
        "headingPath": " > ".join(verdict.path),
        "freshness": verdict.entry.meta.freshness(),
        "closest": verdict.closest,
    }
    if verdict.found:
        return Result(data, verdict.text)
    step = run("show", verdict.citation, *([] if verdict.anchor else ["--outline"]))
    error = BonsaiError("QUOTE_NOT_FOUND", "The quotation is not in the cached page.", step)
    return Result(data, verdict.text, error=error)
