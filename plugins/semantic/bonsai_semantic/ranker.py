"""The ranker that Bonsai loads. NumPy and the model are imported only when used."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from bonsai_semantic import model_files

if TYPE_CHECKING:
    from bonsai.plugin import Network, RankerText, Similarity, WeightedWords


class SemanticRanker:
    variables = (model_files.FOLDER_VARIABLE, "HF_ENDPOINT")
    """The environment variables that an agent should pass to its MCP server."""

    def __init__(self, read_only: bool) -> None:
        self._read_only = read_only

    def is_ready(self) -> bool:
        return all(file.is_present() for file in model_files.FILES)

    def install(self, network: Network, progress: model_files.Progress) -> None:
        if not model_files.given_folder():
            model_files.download(network, progress)

    def unprepared(self, pages: Sequence[bytes]) -> list[bytes]:
        from bonsai_semantic import vector_store

        known = vector_store.known_pages(pages)
        return [page for page in pages if page not in known]

    def prepare(
        self, page: bytes, passages: Sequence[RankerText], stop: Callable[[], bool]
    ) -> None:
        from bonsai_semantic import search

        search.prepare(page, passages, stop)

    def nearest(
        self, question: WeightedWords, pages: Sequence[bytes], limit: int
    ) -> list[tuple[int, int]]:
        from bonsai_semantic import search

        return search.nearest(question, pages, limit)

    def similarities(
        self, question: WeightedWords, passages: Sequence[RankerText]
    ) -> list[Similarity | None]:
        from bonsai_semantic import search

        return search.similarities(question, passages, keep=not self._read_only)

    def keep_only(self, pages: Collection[bytes]) -> int:
        from bonsai_semantic import vector_store

        return vector_store.keep_only(pages)
