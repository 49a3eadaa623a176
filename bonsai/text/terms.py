"""The terms by which text is indexed and asked for: stems, and identifiers whole and in parts.

`maxRetries`, `max_retries` and `max-retries` all give `maxretr`, `max` and `retr`. A dotted name
also gives each pair of neighbours (`fs_rm`), and a flag gives `_frozen`, so that the exact
identifier outranks its words. So do `.env`, `@types/node`, `$ref` and `\\copy`. An operator such as
`@>` is a term of its own. Scripts without spaces give overlapping pairs of characters.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

LONGEST = 48

_NAME = re.compile(
    r"((?<![\w-])(?:--?|__)|(?<![\w.)\]/])[.@$](?=[^\W\d])|(?<![^`])\\(?=[a-z]))?"
    r"([^\W_]++(?:(?:[-_.]++|::)[^\W_]++)*+)(\+\+|#(?!\w))?"
)
_SCOPED = re.compile(r"(?<![\w/])@([a-z][\w-]*+)/([a-z][\w-]*+)")
# Outside backticks, what Markdown or plain writing also uses is no operator.
_OPERATOR = re.compile(
    r"`([-+*/%<>=!&|^~?:@#.$]{1,4})`"
    r"|^[(\"'“]?(?!\*+$|-+$|#+$|=+$|\.\.\.|>>>|:::|~~~|//$)"
    r"([-+*/%<>=!&|^~?:@#.]{2,3}|[?%^~@&])[)\"'”]?$"
)
_PART = re.compile(r"[A-Z]+s?(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ENDINGS = """
ization izations isation isations ation ations ate ates ated ating ator ators ize izes ized izing
ise ises ised ising ion ions ment ments able ables ably ability ally ly ency encies ence ences ent
ents
"""
_INFLECTIONS = frozenset(("ing", "ings", "ed", "ied", "ies", "es", "e", "y", "s"))
_SUFFIXES = _INFLECTIONS.union(_ENDINGS.split())
_VOWELS = frozenset("aeiouy")
_SHORT_SYLLABLE = re.compile("[^aeiou][aeiouy][^aeiouwxy]")
_FORMS = """
built build broken break caught catch children child chosen choose found find
held hold hidden hide ids id indices index kept keep lost lose made make ran run sent send
shown show thrown throw tried try tries try used use uses use using use written write wrote write
"""
_IRREGULAR = dict(zip(_FORMS.split()[::2], _FORMS.split()[1::2], strict=True))


def terms(text: str) -> str:
    """The terms of `text`, with a space before each."""
    return "".join(map(_joined, text.split()))


@lru_cache(maxsize=1 << 17)
def _joined(chunk: str) -> str:
    return "".join(f" {term}" for term, _ in analyse(chunk))


def analyse(chunk: str) -> list[tuple[str, bool]]:
    """The terms of some text without spaces, and whether each is only part of an identifier."""
    if chunk.isascii():
        return _names(chunk)
    found = []
    for number, run in enumerate(_unspaced().split(_without_accents(chunk))):
        if number % 2:
            found += [(first + second, False) for first, second in pairwise(run)]
            found += [(character, len(run) > 1) for character in run]
        else:
            found += _names(run)
    return found


def is_dotted(term: str) -> bool:
    """Whether it stands for a qualified name, such as `fs.rm`."""
    return "_" in term.strip("_") and not term.endswith("_")


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """An English word without its ending. It need only be the same for related words."""
    word = _IRREGULAR.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word[:LONGEST]
    root, ending = _split_ending(word)
    if ending.startswith(("e", "ing")) and _SHORT_SYLLABLE.fullmatch(root):
        return root + "e"  # `note` is not `not`, nor `piping` `pip`.
    doubled = root[-1] == root[-2] != "s"
    is_loose = len(root) > 4 if root[-1] == "e" else len(root) > 3 and (doubled or root[-1] in "iy")
    return (root[:-1] if is_loose else root)[:LONGEST]


def _split_ending(word: str) -> tuple[str, str]:
    for size in range(min(len(word) - 3, 8), 0, -1):
        root, ending = word[:-size], word[-size:]
        # Little is left of `option`, `client` or `string`, and it is another word.
        is_word = len(root) > 3 or (ending in _INFLECTIONS and not _VOWELS.isdisjoint(root))
        if ending in _SUFFIXES and (root[-1] not in "su" if ending == "s" else is_word):
            return root, ending
    return word, ""


def _names(text: str) -> list[tuple[str, bool]]:
    found = []
    for prefix, name, sign in _NAME.findall(text.replace("\\_", "_")):
        segments = []
        for segment in filter(None, name.replace("::", ".").split(".")):
            parts = _PART.findall(segment) if segment.isascii() else re.split(r"[-_]+", segment)
            segments.append(whole := "".join(parts).casefold()[:LONGEST])
            found.append((stem(whole), False))
            if len(parts) > 1:
                found += [(stem(part.casefold()), True) for part in parts]
        found += [(f"{first}_{second}", False) for first, second in pairwise(segments)]
        if prefix in (".", "@", "$", "\\"):
            found.append((f"{segments[0]}_{ord(prefix)}_", False))
        elif prefix:
            found.append((f"_{segments[0]}", False))
        if sign:
            found.append((f"{segments[-1]}_{len(sign)}_", False))
    if "@" in text:
        scoped = (f"{scope}_{name}".replace("-", "") for scope, name in _SCOPED.findall(text))
        found += [(term, False) for term in scoped]
    if not found and (operator := _OPERATOR.search(text)):
        found.append((f"op_{(operator[1] or operator[2]).encode().hex()}_", False))
    return [term for term in found if term[0]]


def _without_accents(text: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", plain)


@cache
def _unspaced() -> re.Pattern[str]:
    """Thai, Lao, kana, Han and Hangul. Compiling such ranges takes milliseconds."""
    return re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
