"""The packages that define what a question names and its library only re-exports.

FastAPI's `CORSMiddleware` is Starlette's, so FastAPI's own docset has no text on it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import Docset, DocsetIndex
from bonsai.library.docsets.symbols import table
from bonsai.library.docsets.symbols.table import REEXPORT, StoredSymbol

_MOST_WORDS = 24


def origins(
    available: Available, indexes: Sequence[DocsetIndex], question: str
) -> list[tuple[Docset, str]]:
    """Those that are not among the `indexes`, each with the name that leads to it."""
    searched = {each.docset.name for each in indexes}
    found: list[tuple[Docset, str]] = []
    packages = (each for each in indexes if each.docset.package)
    named = ((index.docset, symbol) for index in packages for symbol in _named(index, question))
    for docset, symbol in named:
        if not available.is_current(docset):
            available.remark(f"{symbol.name} is {symbol.bases[0]}, from another package.")
            continue
        keys = filter(None, map(available.key_of, table.prefixes(symbol.bases[0])))
        docsets = [each for key in keys for each in available.current(key)]
        found += [(each, symbol.name) for each in docsets if each.name not in searched]
        searched.update(each.name for each in docsets)
    return found


def _named(index: DocsetIndex, question: str) -> Iterator[StoredSymbol]:
    """A name may be typed as two words. A plain word in a sentence is not taken for a name."""
    words = re.findall(r"[\w$]++(?:\.[\w$]++)*+", question)[:_MOST_WORDS]
    names = (word for word in words if len(words) == 1 or re.search("[._A-Z]", word))
    typed = {part for name in names for part in name.split(".")}
    joined = {(first + second).lower() for first, second in pairwise(words)}
    for last in table.reexported(index.db, [*typed, *joined]):
        if last in typed or last.lower() in joined:
            namesakes = (each for _, own, each in table.ending_in(index.db, last) if own == last)
            meant = min(namesakes, key=_precedence)
            if meant.kind == REEXPORT and meant.bases:
                yield meant


def _precedence(symbol: StoredSymbol) -> tuple[int, bool, bool]:
    """The name nearest to the top is meant, and of those the library's own before another's."""
    return symbol.name.count("."), not symbol.end, symbol.kind != REEXPORT
