"""The pages and symbols of a Go module. A module is its repository at the version's tag."""

from collections.abc import Iterator

from bonsai.plugin import DocFile, Missing, Network, Package, Symbol
from bonsai_packages.api import go
from bonsai_packages.obtaining import own_files
from bonsai_packages.pages import Pages, may_be_needed
from bonsai_packages.records import Locked
from bonsai_packages.trees import Tree


def _wanted(path: str) -> bool:
    return path.endswith((".go", "go.mod")) or may_be_needed(path)


def _files(package: Package, network: Network | None) -> Tree | None:
    if "folder" in package.details:
        return Tree.of_folder(package.details["folder"])
    if not network or "unpublished" in package.details:
        return None
    from bonsai_packages.go.registry import Proxy  # A first question does not need it.

    proxy = Proxy(package.details["module"], package.details["project"], network)
    return proxy.download(Locked.of(package), _wanted)


def contents(package: Package, network: Network | None) -> Iterator[DocFile | Symbol | Missing]:
    files = yield from own_files(package, lambda: _files(package, network))
    if files is None:
        return
    # A folder with its own go.mod is another module, at another version.
    nested = tuple(path.removesuffix("go.mod") for path in files if path.endswith("/go.mod"))
    files = files.where(lambda path: not path.startswith(nested))
    yield from Pages(package.version).take(files)
    yield from go.symbols(files, package.name)
