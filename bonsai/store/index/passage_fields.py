"""A page's passages with the terms by which each is found."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bonsai.markdown.deprecation import is_deprecated_entry
from bonsai.markdown.records import Passage, split_code, split_owner, split_signature
from bonsai.markdown.units import ends_in_colon, is_menu
from bonsai.store.entry import Entry
from bonsai.store.index.page_kinds import REFERENCE, PageKind, page_kind, section_kind
from bonsai.text.terms import is_dotted, terms

HEADING_WEIGHT, CODE_WEIGHT = 3, 0.25
"""What a term in a heading or a code block counts for, where one in the prose counts for 1."""

_LENGTH_EFFECT = 0.75
"""BM25's `b`."""
LONGEST_TITLE = 200
_SHORT_LEAD_IN = 200
_EXPLAINED = 60
"""Characters of terms in a sentence."""
_PRIVATE = r"\._(?!_|internal\d*\.)"
"""`_internal` holds types that are not exported, whose members are often the main API."""
VERSION_REMARK = r"(?m)^[> *_]{0,6}(?:Changed|New|Added) in (?:version |v|[A-Z]\w+ )?\d.*(?:\n.+)*"
_DEFINED_NAME = (
    r"(?m)^(?: {0,8}[-*|] |(?=[^\n]*+(?<![.:])\n\n[A-Z]|`[^`\n]++`(?:: [A-Z]|  \n)))"
    r"\*{0,2}`([^`\n(]{1,40})[`(]"
)
_COMMENT = r"(?m)(?:(?<!\S)(?://+|#|--|/\*+)|^ +\*) ((?=.{0,60}[A-Za-z,] [a-z]+ [a-z]{2}).+)"
"""A comment in a code block, if it has three words in a row. Others show output or more code."""
_SENTENCE_END = r"(?<=[.!?])\s|\n(?= *+[-*|\n])"
_DOCSET_ADDRESS = re.compile(r"(@?[^@:]+)@[^/]*/(.*)")
_FORGES = ("github.com", "gitlab.com", "raw.githubusercontent.com")
_NO_PRODUCT = """
www doc docs documentation developer developers dev api reference guide guides manual book library
tutorial learn blog wiki help en en-us latest stable current readthedocs html github gitlab raw
"""


class Fields(NamedTuple):
    """The terms of a passage, each between spaces."""

    heading: str
    context: str
    """From the page's title, topic and address, and the headings above."""
    product: str
    """What the site or docset documents."""
    body: str
    """It has a line for each sentence."""
    code: str
    """From its code blocks. Of those, `body` has only the comments."""


class IndexedPassage(NamedTuple):
    number: int
    """Its place in the page."""
    passage: Passage
    fields: Fields
    in_section: int
    """How many passages its section has."""
    in_page: int
    kind: PageKind
    history: float
    """The share of it that is remarks such as "Changed in version 3.2", or 1 if deprecated."""


def with_fields(entry: Entry, passages: Iterable[Passage]) -> Iterator[IndexedPassage]:
    products, path = split_address(entry.meta.url or "")
    address = re.sub(r"/|\.\w+$", " ", path)
    title = entry.title[:LONGEST_TITLE]
    page = terms(f"{title} {entry.meta.topic or ''} {address}"[:500])
    product = terms(" ".join(products))
    kind = page_kind(path, title)
    found = list(passages)
    sizes = Counter(passage.anchor for passage in found)
    deprecated = _deprecated(found) if kind == "api" else set()
    subjects = {} if kind == "api" else dict(_after_an_only_entry(found))
    for number, passage in enumerate(found):
        *above, (heading, parameters) = map(split_signature, passage.path or [title])
        context = page + terms(" ".join(name for name, _ in above))
        context += subjects.get(number, "")
        named = terms(heading) + _qualified(passage.anchor, heading)
        if above and heading.startswith("."):
            # Under the title `Reply`, the heading `.send()` is the entry for `Reply.send`.
            named += _qualified(above[0][0] + heading, heading[1:])
        own_kind = section_kind(kind, passage.path)
        if own_kind == "api":
            named, context = symbol_terms(heading), context + terms(heading.rpartition(".")[0])
        elif own_kind not in REFERENCE:
            named, context = "", context + named  # Such a heading is not the entry for its name.
        # As part of the heading, a parameter would match every passage of its function.
        prose, code = split_code(passage.piece)
        defined = " ".join(defined_names(prose))
        # Some manuals explain their options in nothing but the comments of a sample file.
        parts = re.split(_COMMENT, code)
        code, comments = " ".join(parts[::2]), "\n".join(parts[1::2])
        texts = parameters * passage.opens, prose, comments, *[defined] * 2
        sentences = (each for text in texts for each in re.split(_SENTENCE_END, text))
        body = " \n".join(filter(None, map(terms, sentences)))
        fields = Fields(*(f"{f} " for f in (named, context, product, body, terms(code))))
        size = sizes[passage.anchor]
        history = 1.0 if passage.anchor in deprecated else _history(passage)
        yield IndexedPassage(number, passage, fields, size, len(found), own_kind, history)


def _after_an_only_entry(found: list[Passage]) -> Iterator[tuple[int, str]]:
    """A section that has one entry goes on about it. Each such passage, with the entry's terms."""
    entries: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    for number, passage in enumerate(found):
        if passage.opens:
            entries.setdefault(passage.path[:-1], []).append((number, passage.anchor))
    for number, passage in enumerate(found):
        (start, anchor), *others = entries.get(passage.path) or [(number, "")]
        if start < number and not others and "." in anchor:
            yield number, symbol_terms(anchor)


def defined_names(text: str) -> list[str]:
    """A name that starts an item, a row, a definition or a signature line is like a heading."""
    return re.findall(_DEFINED_NAME, text)


def _qualified(anchor: str, heading: str) -> str:
    """The term for `Queue.put`, from the anchor of an entry whose heading says only `put`."""
    owner, name = split_owner(anchor)
    if not (owner.isidentifier() and name.isidentifier() and heading.split()[-1:] == [name]):
        return ""
    return "".join(f" {term}" for term in terms(f"{owner}.{name}").split() if is_dotted(term))


def symbol_terms(qualified: str) -> str:
    """The terms of a symbol's last part, and of that with its owner. The rest is only context."""
    owner, name = split_owner(qualified)
    return terms(name) + _qualified(f"{owner}.{name}", name)


def _deprecated(passages: list[Passage]) -> set[str]:
    """The anchors of the entries whose symbols are deprecated."""
    entries: dict[str, list[str]] = {}
    for passage in passages:
        entries.setdefault(passage.anchor, []).append(passage.piece.text)
    return {anchor for anchor, texts in entries.items() if is_deprecated_entry("".join(texts))}


def _history(passage: Passage) -> float:
    text = passage.piece.text
    if not any(words in text for words in ("Changed in", "New in", "Added in")):
        return 0.0
    return round(sum(map(len, re.findall(VERSION_REMARK, text))) / max(len(text), 1), 1)


def stub(kind: PageKind, passage: Passage, fields: Fields) -> float:
    """From 1 if it only names a thing or announces what follows, to 0 if it explains something.

    A private symbol counts as a stub too.
    """
    if kind != "api":
        text = passage.piece.text
        leads_on = len(text) < _SHORT_LEAD_IN and ends_in_colon(text)
        return 0.7 * (leads_on or (passage.opens and is_menu(text)))
    if re.search(_PRIVATE, passage.heading):
        return 1
    return max(1 - len(fields.body) / _EXPLAINED, 0)


def dilution(relative_length: float) -> float:
    """What a count is divided by in a text that is this many times the usual length."""
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length


@lru_cache(maxsize=1024)
def split_address(address: str) -> tuple[list[str], str]:
    """The names of the product that a URL or `name@version/path` documents, and its path."""
    if in_docset := _DOCSET_ADDRESS.fullmatch(address):
        return [in_docset[1]], in_docset[2]
    host, _, path = address.partition("//")[2].partition("?")[0].partition("/")
    return list(_products(host, path)), path


def _products(host: str, path: str) -> Iterator[str]:
    """`nodejs.org` gives nodejs and node, and `docs.astral.sh/uv/` gives astral and uv."""
    labels, folders = host.split("."), path.split("/")
    # Elsewhere the first folder is a part of one product's manual, such as `config`.
    depth = 2 if host in _FORGES else labels[0] == "docs" or host.endswith(".github.io")
    for name in (*labels[:-1], *folders[:-1][:depth]):
        if name.lower() not in _NO_PRODUCT.split() and name[:1].isalpha():
            short = re.sub(r"(?<=\w\w)-?(js|ql|lang|project)$", "", name)
            yield from dict.fromkeys([name, short])
