from bonsai.cli import listing
from bonsai.cli.app import App
from bonsai.cli.command import command
from bonsai.cli.result import Result
from bonsai.library.browse import browse
from bonsai.store.rows import Filters


@command(
    "list",
    output=list[listing.Row],
    summary=listing.Summary,
    examples=["list --url 'https://nodejs.org/*' --freshness fresh"],
)
@listing.filter_options
@listing.limit_option
@listing.full_option
def list_(app: App, filters: Filters, limit: int, full: bool) -> Result:
    """List what is cached, newest first."""
    entries, counts = browse(app.cache, filters, limit)
    summary = listing.summarise(app, counts, len(entries), limit)

    def text() -> str:
        from bonsai.cli import human

        blocks = [
            human.entry(number, entry, *listing.details(app, entry, full))
            for number, entry in enumerate(entries, 1)
        ]
        return human.entries(blocks, summary["total"])

    rows = [listing.row(app, entry, full) for entry in entries]
    return Result(rows, text, summary, tips=listing.tips(summary, filters))
