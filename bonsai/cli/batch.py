"""Several URLs in one call: rows in the order given, and a failed row stops no other."""

from collections.abc import Callable, Sequence
from typing import Literal, TypedDict

from bonsai.cli.output import RowError, row_error
from bonsai.cli.result import Result
from bonsai.errors import BonsaiError, ErrorCode
from bonsai.secrets import redact

SEPARATOR = f"\n\n{'=' * 40}\n\n"


class ErrorRow(TypedDict):
    status: Literal["error"]
    normalizedUrl: str
    error: RowError


def _error_row(url: str, error: BonsaiError) -> ErrorRow:
    return {"status": "error", "normalizedUrl": redact(url), "error": row_error(error)}


def each(
    urls: Sequence[str],
    answer: Callable[[str], Result],
    error_row: Callable[[str, BonsaiError], object] = _error_row,
) -> Result:
    """One URL gives its own result. More give an array."""
    if len(urls) == 1:
        return answer(urls[0])
    results = []
    for url in urls:
        try:
            results.append(answer(url))
        except BonsaiError as error:
            results.append(Result(error_row(url, error), error=error))

    def text() -> str:
        texts = (row.text() if callable(row.text) else row.text for row in results)
        return SEPARATOR.join(filter(None, texts))

    return Result(
        [row.data for row in results],
        text,
        error=_together([row.error for row in results if row.error]),
        tips=[*dict.fromkeys(tip for row in results for tip in row.tips)],
        stale=any(row.stale for row in results),
    )


def _together(errors: list[BonsaiError]) -> BonsaiError | None:
    """The first failure speaks for all. A miss does so only when nothing worse happened."""
    if not errors:
        return None
    failures = [error for error in errors if error.code != "CACHE_MISS"]
    first, *others = failures or errors
    message = first.message
    if others:
        message += f" ({len(others)} other URL{'s' * (len(others) > 1)} failed too.)"
    suggestions = first.suggestions if failures else [error.next.do for error in errors]
    return BonsaiError(ErrorCode(first.code, 1, ""), message, first.next, suggestions)
