"""A documentation file's bytes as a title and Markdown. Nothing here reads the disk."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from posixpath import relpath
from typing import NamedTuple
from urllib.parse import quote

from bonsai.capture import html
from bonsai.capture.decoding import decode, is_binary
from bonsai.capture.formats import writing
from bonsai.capture.formats.includes import Includes, ReadInclude
from bonsai.capture.formats.limits import MAX_FILE_BYTES, ConversionError
from bonsai.capture.formats.markdown import frontmatter
from bonsai.capture.formats.sphinx.roles import References
from bonsai.capture.formats.text import BY_SUFFIX, Format, format_of, to_markdown
from bonsai.errors import BonsaiError, ErrorCode, FetchError, ask
from bonsai.markdown.sections import title
from bonsai.text.sanitize import clean, one_line

__all__ = ["UNREADABLE_FILE", "Document", "Format", "convert_file", "is_documentation"]

UNREADABLE_FILE = ErrorCode("UNREADABLE_FILE", 1, "The file could not be converted to Markdown.")

_NAMED_AS_DOCUMENTATION = re.compile(
    r"readme|changelog|changes|history|news|.*(?:openapi|swagger).*\.(?:json|ya?ml)"
)
_ONLY_FOR_TOOLS = re.compile(
    r"(?:.*(?:requirements|constraints|wordlist).*|cmakelists|robots)\.txt"
)
_NOT_STABLE = ("alpha", "beta", "canary", "deprecated", "experimental", "legacy", "unstable")
# HTML capture makes links absolute, so a file is given an address that cannot exist.
_ORIGIN = "https://docset.invalid"


class Document(NamedTuple):
    title: str
    markdown: str
    """Empty if the file holds no page."""


def is_documentation(path: str) -> bool:
    file = PurePosixPath(path.lower())
    if file.suffix in (*BY_SUFFIX, ".txt"):
        return not _ONLY_FOR_TOOLS.fullmatch(file.name)
    return bool(_NAMED_AS_DOCUMENTATION.fullmatch(file.name))


def convert_file(
    path: str,
    data: bytes,
    read_include: ReadInclude | None = None,
    format: Format | None = None,
    references: References | None = None,
    is_final: Callable[[], bool] = lambda: True,
) -> Document:
    """`path`, and what `read_include` is given, are relative to the docset and use slashes.

    `is_final` is false if the caller will ask again, with includes that it could not give this
    time. The page is then not worth finishing, and comes back empty.
    """
    draft = Includes(path, read_include, draft=True)
    try:
        declared, markdown = _convert(path, data, draft, format, references)
        if not is_final():
            return Document("", "")
        if draft.has_gaps:
            whole = Includes(path, read_include)
            declared, markdown = _convert(path, data, whole, format, references)
    except (ConversionError, FetchError) as error:
        raise BonsaiError(
            UNREADABLE_FILE,
            f"{one_line(path)} cannot be read: {one_line(str(error), 300).rstrip('.')}.",
            ask("Correct the file, or leave it out."),
        ) from error
    markdown = clean(markdown).strip("\n")
    name = one_line(declared or title(markdown) or PurePosixPath(path).name)
    return Document(name, f"{markdown}\n" if markdown.strip() else "")


def _convert(
    path: str, data: bytes, includes: Includes, format: Format | None, references: References | None
) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise ConversionError(f"it is over {MAX_FILE_BYTES >> 20} MiB")
    suffix = PurePosixPath(path).suffix.lower()
    text = decode(data, is_html=(format or BY_SUFFIX.get(suffix)) == "html")
    if is_binary(text):
        raise ConversionError("it is binary data, not text")
    text = clean(text)
    format = format or format_of(path, text)
    if format == "html":
        return _html(path, text)
    if format == "text" and suffix in (".json", ".yaml", ".yml"):
        if suffix == ".json" and is_documentation(path) and not text.lstrip().startswith("{"):
            raise ConversionError("it is not a JSON object")
        return Document("", "")
    if format not in ("markdown", "mdx"):
        return Document("", to_markdown(text, format, path, includes, references))
    metadata, body = frontmatter.split(text)
    markdown = to_markdown(body, format, path, includes, references).strip("\n")
    declared = frontmatter.field(metadata, "title")
    if declared and markdown.strip() and not markdown.startswith("# "):
        # A generator shows these fields above the text.
        lead = " ".join(frontmatter.field(metadata, "description").split())
        stages = (frontmatter.field(metadata, name).lower() for name in ("status", "version"))
        status = next((f"*Status: {stage}*" for stage in stages if stage in _NOT_STABLE), "")
        markdown = writing.joined([writing.heading(1, one_line(declared)), lead, status, markdown])
    return Document(declared, markdown)


def _html(path: str, text: str) -> Document:
    address = f"/{quote(path)}"
    found = html.extract(text, _ORIGIN + address)
    if found.refresh or found.verdict in ("shell", "empty"):
        return Document("", "")

    def relative(link: re.Match[str]) -> str:
        is_this_page = link[1] == address and link.string.startswith("#", link.end())
        return "" if is_this_page else relpath(link[1], address.rpartition("/")[0] or "/")

    markdown = re.sub(rf"{re.escape(_ORIGIN)}(/[^\s()<>#?]*)", relative, found.page.markdown)
    return Document(found.page.title, markdown)
