"""Reading the documentation in a folder or a single file. Nothing outside it becomes a page."""

import os
import posixpath
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from pathspec import GitIgnoreSpec

from bonsai import files
from bonsai.capture.formats.files import is_documentation
from bonsai.library.docsets.ecosystem import DocFile
from bonsai.library.docsets.sources.contents import LARGEST_FILE, Contents, check_size
from bonsai.library.docsets.storage import file_stamps

_OTHERS_FILES = ("node_modules", "__pycache__", "site-packages")

_Rules = list[tuple[str, str, GitIgnoreSpec]]
"""Each `.gitignore` in force: what to take from the start of a path, what to put there, and it."""


class Folder:
    """One scan. It notes the stamp of all that it looks at, so that a change is noticed later."""

    def __init__(self, source: str) -> None:
        self._source = source
        is_folder = os.path.isdir(source)
        self._base = source if is_folder else os.path.dirname(source)
        self.stamps: dict[str, int] = {}
        self.problems: dict[str, str] = {}
        """Why each file that was skipped could not be read."""
        self.pages: list[str] = []
        size = 0
        found = self._walk() if is_folder else [os.path.basename(source)]
        for path in found:
            self.pages.append(path)
            self._stamp(path)
            with suppress(OSError):
                size += min(os.path.getsize(self._full(path)), LARGEST_FILE)
            check_size(source, len(self.pages), size)

    def contents(self, pages: Collection[str]) -> Contents:
        found = []
        for path in pages:
            try:
                found.append(DocFile(path, self._read(path), self._full(path)))
            except OSError as error:
                self.problems[path] = f"{path} was not read: {error.strerror or error}."
        return Contents(found, self._read_includes)

    def _full(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._base, path))

    def _stamp(self, path: str) -> None:
        self.stamps.setdefault(path, file_stamps.stamp(os.path.join(self._base, path)))

    def _read(self, path: str) -> bytes:
        full = self._full(path)
        if full != self._source:
            if not files.is_inside(full, self._source):
                raise OSError("it is a link that leads out of the folder")
            real = os.path.relpath(os.path.realpath(full), os.path.realpath(self._base))
            if is_passed_over(real.replace(os.sep, "/")):
                raise OSError("it is a link to a hidden file")
        return _read_regular(full)

    def _read_includes(self, paths: Sequence[str]) -> dict[str, bytes]:
        found = {}
        for path in paths:
            # A dot file, such as `.env` or `.git/config`, is where a folder keeps its secrets.
            if is_passed_over(path) or os.path.isabs(path) or os.path.splitdrive(path)[0]:
                continue
            self._stamp(path)
            with suppress(OSError):
                found[path] = self._read(path)
        return found

    def _walk(self) -> Iterator[str]:
        waiting, visited = [("", self._outer_rules())], 0
        while waiting:
            check_size(self._source, 0, 0, folders=(visited := visited + 1))
            folder, rules = waiting.pop()
            self._stamp(folder)
            try:
                entries = sorted(os.scandir(self._full(folder)), key=lambda entry: entry.name)
            except OSError as error:
                self.problems[folder] = f"{self._full(folder)} was not read: {error.strerror}."
                continue
            if any(entry.name == ".gitignore" for entry in entries):
                rules = [*rules, (folder, "", self._ignored(folder + ".gitignore"))]
            copies = _markup_copies(entry.name for entry in entries)
            for entry in entries:
                path = folder + entry.name
                if is_passed_over(entry.name) or entry.name in copies:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if not _is_ignored(f"{path}/", rules):
                        waiting.append((f"{path}/", rules))
                elif is_documentation(path) and not _is_ignored(path, rules):
                    yield path

    def _outer_rules(self) -> _Rules:
        """Those of the repository around the folder, unless they ignore the folder itself."""
        rules: _Rules = []
        folder, inner, upward = self._base, "", ""
        while not os.path.lexists(os.path.join(folder, ".git")):
            folder, name = os.path.split(folder)
            if not name:
                return []
            inner, upward = f"{name}/{inner}", posixpath.join(upward, "..")
            rules.insert(0, ("", inner, self._ignored(f"{upward}/.gitignore")))
        return [] if _is_ignored("", rules) else rules

    def _ignored(self, path: str) -> GitIgnoreSpec:
        self._stamp(path)
        lines = []
        with suppress(OSError):
            lines = _read_regular(self._full(path)).decode("utf-8-sig", "replace").splitlines()
        return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def is_passed_over(path: str) -> bool:
    """Whether a relative path is hidden, or among installed packages, or cannot be cited."""
    parts = path.split("/")
    return not path.isprintable() or any(p.startswith(".") or p in _OTHERS_FILES for p in parts)


def _markup_copies(names: Iterable[str]) -> set[str]:
    """The names under which a built site keeps a second copy of its pages, as markup."""
    copies = {name.removesuffix("html") + "txt" for name in names if name.endswith(".html")}
    return copies | {"_sources"} if copies else copies


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: str, rules: _Rules) -> bool:
    """The innermost file with a matching pattern decides."""
    for removed, added, spec in reversed(rules):
        verdict = spec.check_file(added + path.removeprefix(removed)).include
        if verdict is not None:
            return verdict
    return False


def _read_regular(path: str) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is not a regular file")  # Opening a pipe would wait for ever.
    if status.st_size > LARGEST_FILE:
        raise OSError(f"it is over {LARGEST_FILE >> 20} MiB")
    with open(path, "rb") as file:
        return file.read(LARGEST_FILE)
