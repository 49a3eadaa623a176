"""The pages and symbols of a Python package: installed, then in its sdist, then at its tag."""

import os
import posixpath
import re
import textwrap
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple

from bonsai.plugin import BonsaiError, DocFile, Missing, Network, Package, Symbol
from bonsai_packages import repository
from bonsai_packages.api import python
from bonsai_packages.errors import Unavailable, missing
from bonsai_packages.obtaining import own_files
from bonsai_packages.pages import Pages, is_page, may_be_needed
from bonsai_packages.pypi import standard_library
from bonsai_packages.pypi.distributions import (
    Distribution,
    Metadata,
    import_names,
    is_compiled,
    is_module,
    source_tree,
)
from bonsai_packages.trees import Tree, entries, walk

if TYPE_CHECKING:
    from bonsai_packages.pypi.registry import Release

Part = DocFile | Symbol | Missing


class _Download(NamedTuple):
    metadata: Metadata
    docs: Tree
    sources: Tree
    is_wheel: bool


def contents(package: Package, network: Network | None) -> Iterator[Part]:
    if "standard_library" in package.details:
        yield from _standard_library(package, network)
        return
    pages, release = Pages(package.version), None
    published = "unpublished" not in package.details
    if network and published:
        from bonsai_packages.pypi.registry import Release  # A first question does not need it.

        release = Release(package, network)
    if "folder" in package.details:
        metadata = yield from _installed(package, pages, release)
    elif download := (yield from own_files(package, lambda: release and _download(release))):
        metadata = download.metadata
        yield from pages.take(download.docs)
        if release and download.is_wheel:
            yield from _sdist_pages(release, metadata, pages)
        yield from python.symbols(download.sources, import_names(download.sources))
    else:
        return
    if published:
        yield from repository.manual(
            package.name, package.version, _links(metadata), pages, network
        )


def _standard_library(package: Package, network: Network | None) -> Iterator[Part]:
    folder, pages = package.details["standard_library"], Pages(package.version)
    yield from pages.take(standard_library.installed_manual(folder))
    site = f"https://docs.python.org/{'.'.join(package.version.split('.')[:2])}/library/"
    # Without the patch number there is no telling which tag is this Python's.
    url = standard_library.REPOSITORY if package.version.count(".") == 2 else None
    links = repository.Links(url, site=site, only=standard_library.MANUAL_FOLDERS)
    yield from repository.manual(package.name, package.version, links, pages, network)
    files = standard_library.sources(folder, package.version)
    for symbol in python.symbols(files, standard_library.modules(folder)):
        # Its citation must not pass a stub off as one of Python's own files.
        is_stub = symbol.path.endswith(".pyi")
        yield symbol._replace(path=f"typeshed/{symbol.path}") if is_stub else symbol


def _installed(
    package: Package, pages: Pages, release: "Release | None"
) -> Generator[Part, None, Metadata]:
    own, others = Distribution(package.details["folder"]), Tree()
    for folder in package.details.get("companions", "").splitlines():
        others = others.plus(Distribution(folder).files)
    if own.checkout:
        yield from pages.take(_checkout_docs(own.checkout))
    yield from pages.take(_readme(own.metadata, own.metadata_path).plus(own.files))
    if release:
        yield from _sdist_pages(release, own.metadata, pages)
    yield from python.symbols(own.files.plus(others), own.modules or import_names(others))
    return own.metadata


def _download(release: "Release") -> _Download:
    """A wheel is laid out as it would be installed. Without one, the sdist has the sources."""

    def wanted(path: str) -> bool:
        return is_module(path) or is_page(path) or path.endswith(("/METADATA", "/RECORD"))

    if wheel := release.download(True, wanted):
        records = wheel.where(lambda path: re.fullmatch(r"[^/]+\.dist-info/\w+", path))
        records, source = records.renamed(posixpath.basename), wheel.source(next(iter(wheel)))
        # Compiled modules are not kept, but their names say that the API has more than is seen.
        listed = (line.partition(",")[0] for line in records.text("RECORD").splitlines())
        compiled = Tree.of_download(source, ((path, b"") for path in listed if is_compiled(path)))
        metadata = Metadata(records.text("METADATA"))
        docs = _readme(metadata, source).plus(wheel)
        return _Download(metadata, docs, wheel.plus(compiled), is_wheel=True)
    if sdist := release.download(False, lambda path: is_module(path) or _in_manual(path)):
        metadata = Metadata(sdist.text("PKG-INFO"))
        return _Download(metadata, sdist, source_tree(sdist, metadata.get("name")), is_wheel=False)
    raise Unavailable("The index has no wheel or sdist of this version that can be checked.")


def _checkout_docs(folder: str) -> Tree:
    """The README, changelog and docs folder of an editable install."""
    docs = [f"docs/{path}" for path in walk(os.path.join(folder, "docs"))]
    return Tree.of_folder(folder, [*(e.name for e in entries(folder) if e.name[0] != "."), *docs])


def _in_manual(path: str) -> bool:
    return path == "PKG-INFO" or may_be_needed(path)


def _sdist_pages(release: "Release", metadata: Metadata, pages: Pages) -> Iterator[Part]:
    try:
        sdist = release.download(False, _in_manual) or Tree()
        # A private package may share its name and version with a stranger's on a public index.
        summary = Metadata(sdist.text("PKG-INFO")).get("summary")
        if not release.is_locked and summary not in ("", "UNKNOWN", metadata.get("summary")):
            raise Unavailable("The index has another package of this name and version.")
    except BonsaiError as error:
        yield missing("The manual in its source archive", error)
    else:
        yield from pages.take(sdist)


def _readme(metadata: Metadata, source: str) -> Tree:
    """The description in the metadata, which is the README under another name."""
    # Old tools put it in a field, with its later lines indented.
    first, _, rest = metadata.get("description").partition("\n")
    texts = (metadata.body, f"{first}\n{textwrap.dedent(rest)}", metadata.get("summary"))
    text = next((text for text in texts if text.strip() not in ("", "UNKNOWN")), "")
    markdown = "markdown" in metadata.get("description-content-type").lower()
    return Tree.of_download(source, [("README.md" if markdown else "README.rst", text.encode())])


def _links(metadata: Metadata) -> repository.Links:
    urls = {"homepage": metadata.get("home-page")}
    for field in metadata.all("project-url"):
        label, _, url = field.partition(",")
        urls[re.sub(r"[\W_]", "", label).lower()] = url.strip()
    labels = ("source", "repository", "sourcecode", "github", "code", "sources", "repo")
    named = [urls[label] for label in labels if label in urls]
    found = [*named, *filter(repository.is_forge, urls.values()), ""][0]
    sites = [urls.get(label, "") for label in ("documentation", "docs", "homepage")]
    return repository.links(found, sites=sites)
