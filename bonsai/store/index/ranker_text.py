"""A passage as a ranker reads it."""

from typing import NamedTuple

from bonsai.markdown.records import Passage, split_signature
from bonsai.store.index.page_kinds import PageKind
from bonsai.store.index.passage_fields import LONGEST_TITLE, split_address


class RankerText(NamedTuple):
    """It names no version, so that the next one can reuse the work that was done for it."""

    context: str
    """Its product, and the titles above its own."""
    heading: str
    blocks: list[str]
    """The Markdown of each paragraph, list item, table row and code block."""

    def __bytes__(self) -> bytes:
        """All of it, to be hashed."""
        return "\0".join([self.context, self.heading, *self.blocks]).encode(errors="replace")


def ranker_text(address: str | None, title: str, kind: PageKind, passage: Passage) -> RankerText:
    products, _ = split_address(address or "")
    title = title[:LONGEST_TITLE]
    *above, heading = title, *(split_signature(each)[0] for each in passage.path if each != title)
    if kind == "api":
        # The title is a file's path, and a symbol's last part says what it does.
        owner, _, heading = heading.rpartition(".")
        above = [owner]
    context = f"{''.join(products[-1:])}: {' > '.join([*above, ''])}"
    return RankerText(context, f"{heading}.", passage.blocks)
