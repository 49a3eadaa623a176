"""An offer as the lines that a shell's script reads."""

from collections.abc import Iterable

from bonsai_autocomplete import words
from bonsai_autocomplete.candidates import Offer


def lines(offer: Offer, shell: str, line: str, replacing: str) -> list[str]:
    """The offer's kind, then one value a line. zsh and fish quote what they insert."""
    # Cached text is untrusted: a control character would split a line or drive the terminal.
    values = [value for value in offer.values if value.isprintable()]
    if shell == "bash":
        return [offer.kind, *_for_bash(values, line.removesuffix(replacing))]
    if shell == "fish" and not words.split(line, shell).open_quote:
        # fish leaves a leading tilde unquoted, and would expand it.
        values = [value for value in values if not value.startswith("~")]
    return [offer.kind, *(f"{v}\t{' '.join(offer.values[v].split())}" for v in values)]


def _for_bash(values: Iterable[str], kept_line: str) -> list[str]:
    """bash inserts a reply unquoted, in place of the text after the last `:`, `=` or quote."""
    (*_, kept), quote = words.split(kept_line, "bash")
    rests = (value.removeprefix(kept) for value in values if value.startswith(kept))
    return [_beside(quote, words.escape(rest, quote)) for rest in rests]


def _beside(quote: str, reply: str) -> str:
    """Readline takes a quote at either end of a reply for the one that opens or closes the word."""
    return quote * reply.startswith(quote) + reply + quote * reply.endswith(quote)
