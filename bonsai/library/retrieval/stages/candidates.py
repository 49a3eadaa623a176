"""The record that passes from stage to stage."""

from typing import NamedTuple

from bonsai.markdown.records import Passage
from bonsai.store.index.catalog import Listed
from bonsai.store.index.page_kinds import PageKind
from bonsai.store.index.passage_fields import Fields

PageId = tuple[str, str]
"""The library, if it is in a docset, and the entry's key."""


class Candidate(NamedTuple):
    """A passage that may answer the question."""

    page: PageId
    number: int
    """Its place in the page."""
    passage: Passage
    fields: Fields
    in_section: int
    """How many passages its section has."""
    in_page: int
    kind: PageKind
    history: float
    """The share of it that is remarks on what changed in which version, or 1 if deprecated."""
    address: str | None
    """Its page's URL, or `name@version/path` in a docset. A note has none."""
    title: str
    entry: Listed | None = None
    """None when a single page is searched, with no index."""
    index_number: int = 0
    """Which of the indexes it is from. Two docsets of one version may have a path in common."""
    is_meant: bool = False
    """Whether a qualified name in the question leads to its entry."""

    @property
    def id(self) -> tuple[PageId, int, int]:
        """It names the same passage after the index is rebuilt."""
        return self.page, self.number, self.index_number

    def is_member_of(self, owner: "Candidate") -> bool:
        """Whether it starts an entry such as `Queue.put`, on the page of the entry `Queue`."""
        prefix = self.passage.anchor.rpartition(".")[0]
        return self.passage.opens and (self.page, prefix) == (owner.page, owner.passage.anchor)

    @property
    def section(self) -> tuple[PageId, str, int]:
        return self.page, self.passage.anchor, self.index_number
