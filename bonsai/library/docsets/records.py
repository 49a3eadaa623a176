"""What a docset is, and what is known about its stored copy."""

import json
import re
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from bonsai import urls
from bonsai.library.docsets.ecosystem import Missing, Package

Kind = Literal["folder", "repository", "site", "package"]


class Docset(NamedTuple):
    """The documentation of one library at one version, from one source."""

    name: str
    version: str
    kind: Kind
    source: str
    """A file or folder, a repository's or site's URL, or the name of a package's ecosystem."""
    ref: str = ""
    path: str = ""
    """The folder within a repository."""
    commit: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    limit: int | None = None
    depth: int | None = None
    package: Package | None = None
    project: str = ""
    """The project in which the user added it, or whose saved list names a site."""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def id(self) -> str:
        """The name of its file. Two docsets share one only if they have the same content."""
        content = self.package.identity if self.package else [self.ref, self.path, self.commit]
        parts = [self.label, self.kind, self.source, content, self.include, self.exclude]
        if self.kind == "site":
            parts.append(self.project)  # Its crawl adopts pages that the project has committed.
        return urls.digest(json.dumps(parts))[:24]

    @property
    def aliases(self) -> tuple[str, ...]:
        return self.package.aliases if self.package else ()

    @property
    def confined_to(self) -> str:
        """The one project that sees an added docset, or empty if every project does."""
        return self.project if self.package and self.package.project_only else ""

    @property
    def target(self) -> str:
        """What `bonsai add` takes for it."""
        return f"{self.source}:{self.label}" if self.kind == "package" else self.source

    def citation(self, path: str) -> str:
        escaped = path.replace("%", "%25").replace("#", "%23").replace(" ", "%20")
        return f"{self.label}/{escaped}"

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in self._asdict().items() if value not in ("", ())}
        if self.package:
            fields["package"] = self.package._replace(details=dict(self.package.details))
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Docset":
        values: dict[str, Any] = {name: _tupled(value) for name, value in fields.items()}
        if "package" in values:
            values["package"] = Package(*map(_tupled, values["package"]))
        return cls(**values)


class Addition(NamedTuple):
    """The options of `add`."""

    lib: str | None = None
    """NAME or NAME@VERSION. What is left out is taken from the target."""
    ref: str | None = None
    path: str | None = None
    save: bool = False


class FailedRequest(NamedTuple):
    url: str
    is_repository: bool
    status: int | None


class Build(NamedTuple):
    """The outcome of building a docset."""

    pages: int = 0
    symbols: int = 0
    size: int = 0
    """Bytes on disk."""
    stamp: str = ""
    """The state of the local files that it was made from."""
    builder: str = ""
    """The versions of Bonsai and of the plugin that made it."""
    downloaded: bool = False
    """Whether the network could be used."""
    missing: tuple[Missing, ...] = ()
    prefix: str = ""
    """For a site, the start of its pages' URLs."""
    commit: str = ""
    """For a repository, the commit that was read."""
    failed: tuple[FailedRequest, ...] = ()

    @property
    def is_complete(self) -> bool:
        """Whether another `sync` would get nothing more."""
        return self.downloaded and not any(part.retry for part in self.missing)

    @classmethod
    def from_json(cls, values: list[Any]) -> "Build":
        build = cls(*values)
        missing, failed = map(Missing._make, build.missing), map(FailedRequest._make, build.failed)
        return build._replace(missing=tuple(missing), failed=tuple(failed))


class DocsetIndex(NamedTuple):
    """A docset with its open database."""

    docset: Docset
    db: Connection


def distinct(docsets: Iterable[Docset]) -> list[Docset]:
    """The first of those that share a file."""
    first: dict[str, Docset] = {}
    for docset in docsets:
        first.setdefault(docset.id, docset)
    return list(first.values())


def of_package(ecosystem: str, package: Package) -> Docset:
    return Docset(package.name, package.version, "package", ecosystem, package=package)


def _tupled(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def split_citation(citation: str) -> tuple[str, str]:
    """The label and the page's path, without any anchor."""
    label, path = re.findall(r"^(@?[^@]*@?[^/#]*)/?([^#]*)", citation.strip())[0]
    if "%" not in path:
        return label, path
    from urllib.parse import unquote  # Loading it would slow every question.

    return label, unquote(path)
