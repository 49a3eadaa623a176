"""Getting a package's own files, or saying why they are missing."""

from collections.abc import Callable, Generator
from typing import TypeVar

from bonsai.plugin import BonsaiError, Missing, Package
from bonsai_packages.errors import missing

T = TypeVar("T")


def own_files(package: Package, find: Callable[[], T | None]) -> Generator[Missing, None, T | None]:
    """Return what `find` gives. If it fails, or has nowhere to look, yield the reason."""
    try:
        found = find()
    except BonsaiError as error:
        yield missing("Its files", error)
        return None
    if found is None and "unpublished" in package.details:
        yield Missing("Its files: it is not installed, and does not come from a registry.")
    elif found is None:
        yield Missing("Its files: it is not installed, so they must be downloaded.", retry=True)
    return found
