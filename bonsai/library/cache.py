"""What every library function works on: the store, the settings, and someone to tell."""

from typing import TYPE_CHECKING, TypeVar

from bonsai.config import folders, keys
from bonsai.config.layers import Config
from bonsai.config.plugins import Plugins
from bonsai.errors import BonsaiError, Next, ask
from bonsai.library.reporter import Reporter
from bonsai.steps import Step
from bonsai.store.entry import Entry, Format
from bonsai.store.index.snapshot import SnapshotTaker
from bonsai.store.store import Store
from bonsai.store.trust import compressed_text

if TYPE_CHECKING:
    from bonsai.store.index.database import Index, IndexQuery
    from bonsai.store.index.sync import IndexSpec

T = TypeVar("T")


class Cache:
    def __init__(
        self, config: Config, plugins: Plugins, reporter: Reporter, snapshots: SnapshotTaker | None
    ) -> None:
        self.plugins = plugins
        self.config = config
        self.reporter = reporter
        self.level = config[keys.SUMMARY]
        self.store = Store(
            folders.data(),
            config.project,
            config[keys.STORAGE],
            read_only=config.read_only,
            warn=reporter.warn,
            take_snapshot=snapshots,
        )

    def index(self, spec: "IndexSpec") -> "Index":
        """An index for several questions, to be used in a `with` block."""
        from bonsai.store.index.database import Index

        return Index(self.store, spec, self.reporter.progress)

    def read_index(self, spec: "IndexSpec", question: "IndexQuery[T]", *, quick: bool = False) -> T:
        """Put one question to an up-to-date index."""
        with self.index(spec) as index:
            return index.read(question, quick=quick)

    def check_not_cancelled(self) -> None:
        if self.reporter.cancelled():
            step = ask("Make the request again if it is still wanted.")
            raise BonsaiError("CANCELLED", "The request was cancelled.", step)

    def storing(self, step: Step) -> Step | Next:
        """A step that helps only by what it stores. Read-only mode would merely preview it."""
        return ask(f"Run {self.word_storing(step)}.") if self.store.read_only else step

    def word_storing(self, step: Step) -> str:
        """The same, as words for a remark."""
        if self.store.read_only:
            return f"`{step.command_line}` outside read-only mode"
        return self.reporter.word(step)

    def text(self, entry: Entry, format: Format) -> str:
        """The entry in this format, at the level of compression that is set now."""
        return entry.detailed if format == "detailed" else compressed_text(entry, self.level)
