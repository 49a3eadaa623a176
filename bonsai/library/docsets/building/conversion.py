"""Turning a docset's files into rows for its database, in worker processes if there are many."""

import json
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

from bonsai.capture.formats.files import convert_file
from bonsai.capture.formats.sphinx import references
from bonsai.capture.formats.sphinx.roles import References
from bonsai.capture.formats.text import BY_SUFFIX
from bonsai.errors import BonsaiError
from bonsai.library.docsets.building.source_lines import source_lines
from bonsai.library.docsets.ecosystem import DocFile
from bonsai.library.docsets.records import Docset
from bonsai.library.docsets.sources.contents import ReadIncludes
from bonsai.library.docsets.storage import database
from bonsai.library.new_entry import MAX_TITLE
from bonsai.markdown.compress import compress
from bonsai.store.index import entries_table, passages
from bonsai.text import injection
from bonsai.text.sanitize import one_line

DEEPEST_INCLUDE = 8


class DocsetPage(NamedTuple):
    path: str
    title: str
    markdown: str
    source: str
    lines: Mapping[str, int]
    is_api: bool = False


class Rows(NamedTuple):
    """All that is stored of one page."""

    page: dict[str, Any]
    entry: dict[str, Any]
    passages: passages.PreparedPage


class Converted(NamedTuple):
    path: str
    rows: Rows | None = None
    includes: Sequence[str] = ()
    """Every path that it asked to include, whether or not that exists."""
    problem: str | None = None
    is_final: bool = True
    """False if it must be converted again, with the includes that it asked for."""


_Given = Mapping[str, bytes | None]
"""The includes that have been looked for, with None for one that is not there."""
_Job = tuple[str, Callable[[], Converted]]


class Converter:
    def __init__(self, docset: Docset, built_at: str, workers: Executor | None) -> None:
        self._docset = docset._replace(package=None)
        self._built_at = built_at
        self._workers = workers

    def pages(self, pages: Iterable[DocsetPage]) -> Iterator[Converted]:
        """For what is Markdown already. Workers start on each page as soon as it is made."""
        return self._run((p.path, partial(_index, self._docset, self._built_at, p)) for p in pages)

    def files(
        self, files: Sequence[DocFile], read_includes: ReadIncludes, others: Iterable[str] = ()
    ) -> Iterator[Converted]:
        """A worker cannot read the source, so a page with includes is converted again with them.

        `others` are the docset's files that are converted already, which these may refer to.
        """
        used = references.resolve({f.path: f.data for f in files}, others, read_includes)
        known: dict[str, bytes | None] = {}
        waiting: dict[str, tuple[DocFile, _Given]] = {f.path: (f, {}) for f in files}
        for depth in range(DEEPEST_INCLUDE + 1):
            convert = partial(_convert, self._docset, self._built_at, depth == DEEPEST_INCLUDE)
            jobs = [(p, partial(convert, *given, used.get(p))) for p, given in waiting.items()]
            asking = []
            for converted in self._run(jobs):
                if converted.problem:  # It is tried again once one of its includes is edited.
                    yield converted._replace(includes=sorted(waiting[converted.path][1]))
                elif converted.is_final:
                    yield converted
                else:
                    asking.append(converted)
            new = sorted({path for each in asking for path in each.includes} - known.keys())
            known |= dict.fromkeys(new) | dict(read_includes(new) if new else {})
            before, waiting = waiting, {}
            for converted in asking:
                file, had = before[converted.path]
                waiting[file.path] = file, {**had, **{p: known[p] for p in converted.includes}}

    def _run(self, jobs: Iterable[_Job]) -> Iterator[Converted]:
        workers = self._workers
        return _results(
            deque((p, workers.submit(job).result if workers else job) for p, job in jobs)
        )


def _results(jobs: deque[_Job]) -> Iterator[Converted]:
    while jobs:
        path, result = jobs.popleft()
        try:
            yield result()
        except BonsaiError as error:
            named = error.message if path in error.message else f"{path}: {error.message}"
            yield Converted(path, problem=named)
        except Exception as error:  # One odd file must not cost the library its other pages.
            yield Converted(path, problem=f"{path} could not be converted: {error!r}")


def _convert(
    docset: Docset,
    built_at: str,
    is_last_try: bool,
    file: DocFile,
    given: _Given,
    used: References | None,
) -> Converted:
    includes: set[str] = set()

    def read_include(path: str) -> bytes | None:
        includes.add(path)
        return given.get(path)

    def is_final() -> bool:
        return is_last_try or includes <= given.keys()

    format = BY_SUFFIX.get(file.format, "text") if file.format else None
    title, markdown = convert_file(file.path, file.data, read_include, format, used, is_final)
    converted = Converted(file.path)
    if markdown.strip():
        page = DocsetPage(
            file.path, title, markdown, file.source, source_lines(markdown, file.data)
        )
        converted = _index(docset, built_at, page)
    return converted._replace(includes=sorted(includes), is_final=is_final())


def _index(docset: Docset, built_at: str, page: DocsetPage) -> Converted:
    described = {
        "citation": docset.citation(page.path),
        "library": docset.name,
        "title": one_line(page.title or page.path, MAX_TITLE),
        "built_at": built_at,
        "source": one_line(page.source),
        "notes": json.dumps(injection.notes(page.markdown)),
    }
    entry = database.as_entry(**described, text=page.markdown)
    stored = {
        **described,
        "path": page.path,
        "is_api": page.is_api,
        "lines": json.dumps(page.lines, separators=(",", ":")),
        "markdown": zlib.compress(page.markdown.encode(errors="replace")),
    }
    # Only its length is stored, and an API page has hardly any links to lose.
    compressed = page.markdown if page.is_api else compress(page.markdown)
    listed = entries_table.values(entry._replace(compressed=compressed))
    return Converted(page.path, Rows(stored, listed, passages.prepare(entry)))
