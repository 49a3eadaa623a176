"""Why a package, or a part of one, could not be had."""

from bonsai.plugin import BonsaiError, FetchError, Missing, ask


class Unavailable(BonsaiError):
    """`retry` says whether a later attempt may succeed."""

    def __init__(
        self,
        message: str,
        step: str = "Check the package's name and version, and your registry settings.",
        retry: bool = False,
    ) -> None:
        super().__init__("PACKAGE_UNAVAILABLE", message, ask(step))
        self.retry = retry


def is_not_found(error: BonsaiError) -> bool:
    return isinstance(error, FetchError) and error.status in (404, 410)


def missing(what: str, error: BonsaiError) -> Missing:
    retry = error.retry if isinstance(error, Unavailable) else not is_not_found(error)
    return Missing(f"{what}: {error.message}", retry)
