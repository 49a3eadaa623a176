"""The compressed form of a page."""

from bonsai.markdown.markup import apply, markup


def compress(text: str, level: str = "conservative") -> str:
    """Remove markup and, at `balanced` or `aggressive`, some prose. No level changes code."""
    plain = apply(text, markup(text))
    if level == "conservative":
        return plain
    from bonsai.markdown.prose import cuts  # Its patterns are slow to compile.

    return apply(plain, cuts(plain, aggressive=level == "aggressive"))
