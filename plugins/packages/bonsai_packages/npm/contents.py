"""The pages and symbols of an npm package, with those of its companions."""

from collections.abc import Iterator
from typing import Protocol

from bonsai.plugin import BonsaiError, DocFile, Missing, Network, Package, Symbol
from bonsai_packages import repository
from bonsai_packages.api import javascript
from bonsai_packages.errors import missing
from bonsai_packages.npm.companions import companion_names
from bonsai_packages.npm.installed import NodeModules, NpmManifest, Source, types_name
from bonsai_packages.obtaining import own_files
from bonsai_packages.pages import Pages

MAX_COMPANIONS = 24


class Finder(Protocol):
    """Gives the files of a package and its companions, from node_modules or from archives."""

    def own(self) -> Source | None: ...

    def types(self, own: Source) -> Source | None:
        """The DefinitelyTyped package for it."""

    def dependency(self, name: str, parent: Source) -> Source | None: ...


class _Installed:
    def __init__(self, package: Package) -> None:
        self._package, self._modules = package, NodeModules()

    def own(self) -> Source | None:
        found = self._modules.open(self._package.details["folder"])
        return found.source(self._package.name) if found else None

    def types(self, own: Source) -> Source | None:
        return self._find(types_name(own.name), self._package.details["project"])

    def dependency(self, name: str, parent: Source) -> Source | None:
        return self._find(name, parent.folder)

    def _find(self, name: str, start: str) -> Source | None:
        found = self._modules.find(name, start, self._package.details["top"])
        return found.source(name) if found else None


def contents(package: Package, network: Network | None) -> Iterator[DocFile | Symbol | Missing]:
    published = "unpublished" not in package.details
    finder: Finder
    if "folder" in package.details:
        finder = _Installed(package)
    else:
        from bonsai_packages.npm.archived import Archived  # Slow to import, and seldom needed.

        finder = Archived(package, network)
    own = yield from own_files(package, finder.own)
    if own is None:
        return

    pages, files = Pages(package.version), own.files
    needed = companion_names(own)
    yield from pages.take(files)
    for other in _companions(own, needed, finder):
        if isinstance(other, Missing):
            yield other
            continue
        prefix = f"node_modules/{other.name}/"
        files = files.plus(other.files, prefix)
        # The README of an @types package is generated, and explains nothing.
        has_guide = other.name in needed and not other.name.startswith("@types/")
        for path in other.files if has_guide else ():
            if path.lower() == "readme.md":
                yield DocFile(prefix + path, other.files[path], other.files.source(path))
    if published and not package.name.startswith("@types/"):
        name = own.manifest.string("name") or package.name
        yield from repository.manual(name, package.version, _links(own.manifest), pages, network)
    yield from javascript.symbols(files, package.name)


def _companions(own: Source, needed: list[str], finder: Finder) -> Iterator[Source | Missing]:
    pending: list[tuple[str, Source | None]] = []
    if not own.name.startswith("@types/"):
        pending.append((types_name(own.name), None))
    pending += [(name, own) for name in needed]
    seen = {own.name}
    for name, parent in pending:
        if name in seen or len(seen) > MAX_COMPANIONS:
            continue
        try:
            found = finder.dependency(name, parent) if parent else finder.types(own)
        except BonsaiError as error:
            yield missing(f"Its companion {name}", error)
            continue
        if found:
            seen.add(name)
            pending += [(other, found) for other in companion_names(found)]
            yield found


def _links(manifest: NpmManifest) -> repository.Links:
    given = manifest.get("repository")
    given = NpmManifest(given if isinstance(given, dict) else {"url": given})
    homepage = manifest.string("homepage")
    url = given.string("url") or (homepage if repository.is_forge(homepage) else "")
    return repository.links(url, given.string("directory"), [homepage])
