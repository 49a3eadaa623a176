"""The built-in converter."""

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

# Escaping stays off because text that needs it never reaches a converter.
_OPTIONS = ConversionOptions(
    preprocessing=PreprocessingOptions(enabled=False),
    autolinks=False,
    bullets="-",
    compact_tables=True,
    extract_metadata=False,
)


def to_markdown(html: str) -> str:
    return convert(html, _OPTIONS).content or ""
