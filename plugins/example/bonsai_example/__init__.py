"""`bonsai code URL`: just the code blocks of a page."""

import click
from markdown_it import MarkdownIt

from bonsai.plugin import App, BonsaiError, ConfigKey, ErrorCode, Result, command, run

LANGUAGE = ConfigKey("code_language", "", "The only language that `bonsai code` prints.")
NO_CODE = ErrorCode("NO_CODE", 1, "The page has no such code block.")


@command(output=list[str], config=[LANGUAGE], errors=[NO_CODE])
@click.argument("url")
@click.option("--language", help="Only blocks in this language.")
def code(app: App, url: str, language: str | None) -> Result:
    """Print the code blocks of a page."""
    wanted = (language or app.config[LANGUAGE]).lower()
    page = app.library.fetch(url)
    blocks = [
        token.content
        for token in MarkdownIt().parse(page.entry.detailed)
        if token.type in ("fence", "code_block")
        if not wanted or wanted in token.info.lower().split()
    ]
    if not blocks:
        message = f"The page has no code in {wanted or 'any language'}."
        raise BonsaiError(NO_CODE, message, run(url, "--outline"))
    return Result(blocks, "\n".join(blocks).rstrip("\n"), stale=page.status == "stale")
