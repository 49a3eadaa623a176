"""Opening docsets for a question. What local files can supply is built first, if it has to be."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from sqlite3 import Connection, DatabaseError

from bonsai import files
from bonsai.errors import BonsaiError, ask
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.errors import BUILD_FAILED
from bonsai.library.docsets.records import Docset, DocsetIndex, distinct
from bonsai.library.docsets.storage import database, registry
from bonsai.library.docsets.storage.up_to_date import is_current, is_local
from bonsai.library.docsets.storage.usage import note_use
from bonsai.steps import Step


@contextmanager
def opened(
    available: Available, docsets: Iterable[Docset], required: Sequence[Docset] | None = None
) -> Iterator[list[DocsetIndex]]:
    """Each docset, up to date, without the network.

    One that cannot be had becomes a remark. It is an error only if that leaves none of those that
    are `required`, which by default are all of them.
    """
    wanted = distinct(docsets)
    needed = wanted if required is None else distinct(required)
    with ExitStack() as stack:
        indexes, errors = [], []
        for docset in wanted:
            try:
                if db := _open(available, docset):
                    indexes.append(DocsetIndex(docset, stack.enter_context(closing(db))))
                if docset in needed:
                    _remark_on_gaps(available, docset)
            except BonsaiError as error:
                if error.code == "CANCELLED":
                    raise
                errors += [error] * (docset in needed)
                available.remark(error.message)
        if errors and len(errors) >= len(needed):
            raise errors[0]
        try:
            yield indexes
        except DatabaseError as error:
            damaged = [index.docset for index in indexes if not database.is_sound(index.db)]
            if not damaged:
                raise
            stack.close()
            raise _discard_damaged(available, damaged) from error


def _discard_damaged(available: Available, docsets: list[Docset]) -> BonsaiError:
    """Delete damaged docsets, and give the error that says so.

    A docset is made from its source, so one whose file is gone is simply built again.
    """
    message = f"The stored copy of {', '.join(docset.label for docset in docsets)} is damaged."
    if available.cache.store.read_only:
        return BonsaiError(BUILD_FAILED, message, ask("Ask once outside read-only mode."))
    for docset in docsets:
        files.remove(registry.file_of(available.cache, docset.id))
    return BonsaiError(BUILD_FAILED, f"{message} It was removed, to be built again.", Step("sync"))


def _open(available: Available, docset: Docset) -> Connection | None:
    """None for a site without an inventory of symbols: its pages are in the cache itself."""
    build = available.registry.build(docset)
    db = database.connect(registry.file_of(available.cache, docset.id)) if build else None
    if build and db and database.has_current_index(db) and is_current(available, docset, build, db):
        note_use(available, docset)
        return db
    if db:
        db.close()
    elif build and docset.kind == "site":
        return None
    elif not is_local(available, docset):
        raise available.not_built(docset)
    from bonsai.library.docsets.building.build import update

    return update(available, docset)


def _remark_on_gaps(available: Available, docset: Docset) -> None:
    build = available.registry.build(docset)
    if build and docset.package and not build.pages:
        step = available.cache.word_storing(Step("sync"))
        causes = " ".join(part.what for part in build.missing)
        advice = "" if build.is_complete else f" To download it: {step}"
        available.remark(f"{docset.label} has no documentation here. {causes}{advice}")
