"""Keyword tags for a page."""

import re
from collections import Counter
from collections.abc import Iterator

from bonsai import secrets
from bonsai.text.stop_words import STOP_WORDS

_COUNT = 5
_SAMPLE = 10_000  # A page has said what it is about by then.
_HEADING_WEIGHT = 3

_FENCES = ("```", "~~~")
_NOT_PROSE = (
    r"\]\([^)\s]*",  # link targets
    r"\]: *\S+",  # link definitions
    r"://\S+",
    r"\{ ?#[^}\s]*",  # anchors
    r"</?[a-z][^<>\n]*>",
    r"\[![A-Z]+\]",  # admonition markers
    r"&#?\w+;",
)
_SCHEMES = frozenset(("http", "https", "mailto"))
# `\w` leaves out the vowel signs of Indic and South-East Asian scripts.
_MARKS = r"\u0300-\u036f\u0900-\u0963\u0966-\u0eff"
_WORD = rf"[\w{_MARKS}]+(?:[-+/@][\w{_MARKS}]+)*"
# Letters, and no more digits than a name such as `utf8` has: no hashes, keys, paths or addresses.
_NAME = rf"(?:(?:[^\W\d_]|[{_MARKS}]){{1,24}}(?:\d{{1,3}}[a-z]?)?(?:[-_](?!$)|$)){{1,4}}"

_UNSPACED = r"[^\x00-\u303f\ua000-\U0010ffff]+"
_KATAKANA_OR_HAN = r"[ァ-ヺー]{2,}|[^\x00-\u33ff]{2,}"
_CHINESE_PARTICLES = "[的了是和与或也都就这那你您在]"
_KOREAN_PARTICLE = r"(?<=[가-힣]{2})(?:에서|으로|[은는이가을를의에와과로])$"


def tags(text: str) -> tuple[str, ...]:
    """Up to five lower-case keywords, the most frequent first."""
    sample = secrets.redact(text[:_SAMPLE])
    return _keywords("\n".join(_prose(sample))) or _keywords(sample)


def _prose(text: str) -> Iterator[str]:
    """The lines outside code blocks, with headings repeated so that they count for more."""
    in_code = False
    for line in text.split("\n"):
        if line.lstrip("> \t").startswith(_FENCES):
            in_code = not in_code
        elif not in_code:
            yield from [line] * (_HEADING_WEIGHT if line.startswith("#") else 1)


def _keywords(text: str) -> tuple[str, ...]:
    for markup in _NOT_PROSE:
        text = re.sub(markup, " ", text)
    chosen: dict[str, str] = {}
    for word, _ in Counter(_words(text.replace("\\", "").lower())).most_common():
        if _is_keyword(word):
            chosen.setdefault(word.removesuffix("s"), word)
            if len(chosen) == _COUNT:
                break
    return tuple(chosen.values())


def _words(text: str) -> list[str]:
    if not re.search(r"[^\x00-\u303f]", text):
        return re.findall(_WORD, text)
    spaced = re.findall(_WORD, re.sub(_UNSPACED, " ", text))
    unspaced = re.sub(_CHINESE_PARTICLES, " ", " ".join(re.findall(_UNSPACED, text)))
    return [
        *(word for run in re.findall(_KATAKANA_OR_HAN, unspaced) for word in _segments(run)),
        *(word if word.isascii() else re.sub(_KOREAN_PARTICLE, "", word) for word in spaced),
    ]


def _segments(run: str) -> list[str]:
    """Split a run of text into words.

    Most words in Han script have two characters, so a long run is counted in pairs.
    """
    if len(run) <= 3 or run[0] <= "ー":
        return [run]
    return [run[at : at + 2] for at in range(len(run) - 1)]


def _is_keyword(word: str) -> bool:
    shortest = 2 if word[-1].isdigit() or word[0] >= "\u3040" else 3
    return (
        shortest <= len(word) <= 40
        and word not in STOP_WORDS
        and word not in _SCHEMES
        and re.fullmatch(_NAME, word) is not None
    )
