"""Finding the libraries that a question names."""

import re
from typing import NamedTuple

from bonsai.library.docsets import names
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.choosing.common_words import COMMON_WORDS, telling_names

MOST_WORDS = 200
_PUNCTUATION = "\"'`()[]{}<>,;:?!."
_BEFORE_A_NAME = ("in", "with", "using", "does", "from")
_NOTHING = (0, 0)
_RUNTIME = r"(?<![^\s`])python3? +(?=(?:\./)?(?:manage|setup)\.py\b)"


class Mention(NamedTuple):
    key: str
    label: str
    """As `--lib` takes it."""
    span: tuple[int, int]
    """What to take out of the question."""
    is_certain: bool
    """Whether the question is about this library. If not, it may only be the ordinary word."""


def without_runtime(question: str) -> str:
    """`python manage.py migrate` asks about the script, which another library documents."""
    return re.sub(_RUNTIME, "", question) if ".py" in question else question


def find(available: Available, question: str) -> list[Mention]:
    direct = set(available.keys)
    if not direct and not available.packages.keys:
        return []
    words = list(re.finditer(r"\S+", question))[:MOST_WORDS]
    texts = [word[0].strip(_PUNCTUATION).removesuffix("'s") for word in words]
    found = []
    start = 0
    while start < len(words):
        is_placed = start == 0 or texts[start - 1].lower() in _BEFORE_A_NAME
        # People write `react-router` as two words, and that is not a question about `react`.
        is_pair = available.key_of("-".join(texts[start : start + 2])) in direct
        end = min(start + 1 + is_pair, len(words))
        span = words[start].start(), words[end - 1].end()
        if mention := _mention(available, "-".join(texts[start:end]), span, is_placed):
            if end < len(words) and (versioned := _with_version(available, mention, texts[end])):
                mention, end = versioned._replace(span=(span[0], words[end].end())), end + 1
            found.append(mention)
        start = end
    return found


def _mention(
    available: Available, text: str, span: tuple[int, int], is_placed: bool
) -> Mention | None:
    name, version = names.split(text)
    if not available.key_of(name):
        name = name.lower().removesuffix(".js")
    if (key := available.key_of(name)) and version and names.is_numbered(version):
        return Mention(key, f"{key}@{version}", span, is_certain=True)
    is_whole_word = key is not None
    if not key:
        name = re.split(r"\.|::|/", name.lstrip("@"))[0]
        key = available.key_of(name)
    if not key or not available.current(key):
        return None
    is_own_name, is_direct = names.key(name) in telling_names(key), key in available.keys
    if not (is_whole_word and is_own_name):
        span = _NOTHING  # `httpx.Client`, or a module such as `asyncio`, is a keyword too.
    if names.key(name) not in COMMON_WORDS and len(name) > 2:
        return Mention(key, key, span, is_direct or (is_placed and is_own_name))
    if is_direct or is_placed or not is_whole_word:
        return Mention(key, key, span, is_direct and is_placed and is_own_name)
    return None


def _with_version(available: Available, mention: Mention, word: str) -> Mention | None:
    """`fastify 4` names a version if there is such a version, unlike `fastify 404`."""
    if mention.span == _NOTHING or "@" in mention.label[1:] or not names.is_numbered(word):
        return None
    if any(names.matches(word, docset.version) for docset in available.versions(mention.key)):
        return mention._replace(label=f"{mention.key}@{word}", is_certain=True)
    return None


def without(question: str, subjects: list[Mention]) -> str:
    """The question less the first name of each library, which every page of it would match.

    A later name stays, since in "requests retry failed requests" it is a keyword.
    """
    if len({mention.key for mention in subjects}) != 1:
        return question
    start, end = subjects[0].span
    rest = f"{question[:start].rstrip()} {question[end:].lstrip()}".strip()
    return rest if any(char.isalnum() for char in rest) else question
