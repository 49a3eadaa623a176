"""The pages and symbols of a crate."""

from collections.abc import Iterator
from contextlib import suppress

from bonsai.plugin import DocFile, Missing, Network, Package, Symbol
from bonsai_packages import repository
from bonsai_packages.api import rust
from bonsai_packages.cargo.project import parse_manifest
from bonsai_packages.obtaining import own_files
from bonsai_packages.pages import Pages, may_be_needed
from bonsai_packages.records import Locked
from bonsai_packages.survey import MALFORMED
from bonsai_packages.trees import Tree


def _files(package: Package, network: Network | None) -> Tree | None:
    if "folder" in package.details:
        return Tree.of_folder(package.details["folder"])
    locked = Locked.of(package)
    if not (network and locked.published):
        return None
    from bonsai_packages.cargo.registry import CargoRegistry  # A first question does not need it.

    registry = CargoRegistry(package.details.get("project"), network)
    return registry.download(locked, lambda path: path.endswith(".rs") or may_be_needed(path))


def contents(package: Package, network: Network | None) -> Iterator[DocFile | Symbol | Missing]:
    files = yield from own_files(package, lambda: _files(package, network))
    if files is None:
        return
    pages, links = Pages(package.version), repository.Links()
    yield from pages.take(files)
    with suppress(*MALFORMED):
        manifest = parse_manifest(files.text("Cargo.toml"))
        links = repository.links(manifest.repository, sites=[manifest.homepage])
    if Locked.of(package).published:
        yield from repository.manual(package.name, package.version, links, pages, network)
    yield from rust.symbols(files, package.name)
