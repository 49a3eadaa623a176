"""Telling a new version of a page from another page that a site sends in its place.

A maintenance notice, a parked domain and a sign-on form come with status 200, in any language.
What they have in common is that they keep neither the cached page's name, nor its phrases, nor its
vocabulary. One that keeps the page's heading is known by how little it has, and by its wording.
"""

import re
from collections import Counter
from itertools import takewhile
from math import hypot, sqrt
from posixpath import splitext
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from bonsai import urls
from bonsai.capture.records import Page
from bonsai.errors import FetchError, ask
from bonsai.library.citation import citation
from bonsai.library.fetching.duplicates import without_link_targets
from bonsai.library.fetching.notices import is_documentation, may_be_retired_page, notice_phrases
from bonsai.store.entry import Entry
from bonsai.text.stop_words import BY_LANGUAGE, STOP_WORDS

# How alike two vocabularies must be, from 0 to 1. Long pages of one manual reach 0.5 by chance, and
# two versions of one page are nearly always above 0.6. Short texts share less in both cases.
_IF_LONG, _AFTER_A_MOVE, _IN_PLACE, _WITH_RELATED_NAME = 0.6, 0.5, 0.38, 0.2
_LONG_WORDS = 100
_NOTICE_WORDS = 30
_LONGEST_NOTICE_WORDS = 150
_SENTENCE_WORDS = 6
_ENDING_CHARACTERS = 80
_TEMPLATE_PHRASES = 60
"""About as many phrases as the banner and footer of a site's pages can have in common."""
_COMPARED_CHARACTERS = 200_000
_TO_ACCEPT = "To accept it, fetch its URL with --force."
"""Part of the message, since a refresh and a warning print no next step."""
# Scripts that are written without spaces are compared by pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]+)")


class _Profile(NamedTuple):
    name: tuple[str, ...]
    """The words of its heading. Numbers are left out, since a new release changes them."""
    words: list[str]
    has_heading: bool
    """If not, its name is only its title, which may come from the URL or a template."""

    @property
    def phrases(self) -> set[tuple[str, ...]]:
        return set(zip(self.words, self.words[1:], self.words[2:], strict=False))

    @property
    def weights(self) -> dict[str, float]:
        counts = Counter(word for word in self.words if word not in STOP_WORDS)
        return {word: sqrt(count) for word, count in counts.items()}


def check_same_page(cached: Entry, page: Page) -> None:
    """Raise if `page` is plainly another page than the cached one that it would replace."""
    if cached.meta.imported or cached.detailed == page.markdown.strip():
        return
    old, new = _profile(cached.title, cached.detailed), _profile(page.title, page.markdown)
    was, now = cached.meta.url or "", urls.normalize(page.url)
    name = citation(cached.meta.normalized_url, cached.key)
    step = ask(f"If that is right, fetch {name} with --force.")
    if _is_above(now, was) and not (
        old.name == new.name and _similarity(old, new) >= _AFTER_A_MOVE
    ):
        # Many sites answer in this way for a page that has been removed.
        place = "the site's home page" if urlsplit(now).path == "/" else "a front page above it"
        raise FetchError(f"{name} now redirects to {place}.", step, 404)
    if page.open_ended and _stops_inside(page.markdown, cached.detailed):
        message = f"{name} now stops part of the way through, and may have been cut short."
        raise FetchError(f"{message} {_TO_ACCEPT}", step)
    if _is_notice(cached.detailed, page.markdown) or not _is_new_version(old, new, was, now):
        message = f"{name} now answers with another page than the cached one. {_TO_ACCEPT}"
        raise FetchError(message, step)


def _stops_inside(markdown: str, whole: str) -> bool:
    """Whether the text ends at a place where the whole one goes on."""
    # Markup is left out, since conversion closes a fence or a tag that was left open.
    markdown = re.sub(r"\]\([^\s()]*+\s*+\Z", "", markdown)
    new, old = (" ".join(re.findall(r"\w+", without_link_targets(t))) for t in (markdown, whole))
    ending = new[-_ENDING_CHARACTERS:]
    return new != old and (old.startswith(new) or (ending in old and not old.endswith(ending)))


def _is_notice(before: str, after: str) -> bool:
    """Whether most of the text gave way to a few lines that are no part of a manual."""
    before, after = before[:_COMPARED_CHARACTERS], after[:_COMPARED_CHARACTERS]
    old_lines = {*before.splitlines()}
    added = "\n".join(line for line in after.splitlines() if line not in old_lines)
    message = _profile("", added)
    if not 0 < len(message.words) <= _LONGEST_NOTICE_WORDS:
        return False
    old, new = _without_footer(_profile("", before), _profile("", after))
    phrases = old.phrases
    if 2 * len(phrases & new.phrases) > len(phrases):
        return False
    is_new_wording = 2 * len(message.phrases & phrases) <= len(message.phrases)
    said = set() if is_documentation(added, before) else notice_phrases(added)
    if len(old.words) >= _LONG_WORDS and 4 * len(new.words) < len(old.words) and is_new_wording:
        return bool(said) or not may_be_retired_page(added)
    # A page on logins or limits has such phrases too, but it had them before, or has few.
    return _NOTICE_WORDS * len(said - notice_phrases(before)) >= len(message.words)


def _is_new_version(old: _Profile, new: _Profile, was: str, now: str) -> bool:
    moved = _without_index(was) != _without_index(now)
    site = {*_words(urlsplit(was).hostname or "")}
    # The site's name, or that and a word such as "manual", heads many pages and so names none.
    others = [word for word in old.name if word not in site]
    is_site_name = len(others) < min(2, len(old.name)) and not _is_in_path(old, was)
    if not is_site_name and _keeps_its_name(old, new, now, moved):
        return True
    related = ({*old.name} & {*new.name}) - STOP_WORDS - site
    if _keeps_its_wording(old, new, bool(related)):
        return True
    if not moved and _was_stand_in(old, new, now):
        return True
    if min(len(old.words), len(new.words)) >= _LONG_WORDS:
        needed = _IF_LONG
    elif moved:
        needed = _IN_PLACE if related else _AFTER_A_MOVE
    else:
        needed = _WITH_RELATED_NAME if related else _IN_PLACE
    return _similarity(*_without_footer(old, new)) >= needed


def _keeps_its_name(old: _Profile, new: _Profile, url: str, moved: bool) -> bool:
    """Whether the heading is the same, or a longer form of it, and is not that of a notice."""
    is_short = len(new.words) < _NOTICE_WORDS
    if is_short and old.has_heading and not new.has_heading:
        return False
    if old.name != new.name:
        return bool(old.name) and new.name[: len(old.name)] == old.name and not (moved or is_short)
    if not is_short or 4 * len(new.words) >= len(old.words):
        return True
    body = {*new.words} - {*new.name}
    if _is_in_another_language(body, old):
        return False
    # Some sites head every page with their own name, which unlike a page's is not in its path.
    return _is_in_path(new, url) or len(body & old.weights.keys()) >= 2


def _is_in_another_language(words: set[str], old: _Profile) -> bool:
    """Whether they share no word with the old text, and lack the little words of its language."""
    known = {*old.words}
    little_words = max(BY_LANGUAGE, key=lambda language: len(language & known))
    is_unrelated = len(words) >= _SENTENCE_WORDS and words.isdisjoint(known)
    return is_unrelated and words.isdisjoint(little_words)


def _keeps_its_wording(old: _Profile, new: _Profile, has_related_name: bool) -> bool:
    """Whether more phrases are still there than the site's template accounts for."""
    before, after = old.phrases, new.phrases
    kept = len(before & after)
    if 2 * kept > len(before):
        return True
    was_shortened = 2 * kept > len(after)
    if kept < _TEMPLATE_PHRASES:
        return was_shortened and has_related_name
    return was_shortened or 5 * kept > len(before)


def _was_stand_in(old: _Profile, new: _Profile, url: str) -> bool:
    """Whether a short notice was cached, and the page that the URL names is back."""
    has_grown = len(old.words) < _NOTICE_WORDS and len(new.words) > 3 * len(old.words)
    is_named = _is_in_path(new, url) and not _is_in_path(old, url)
    # A few words with no heading are too little to compare anything with.
    is_blank = not old.has_heading and len(old.words) < _SENTENCE_WORDS
    return has_grown and (is_named or is_blank)


def _is_in_path(page: _Profile, url: str) -> bool:
    return not ({*page.name} - STOP_WORDS).isdisjoint(_words(unquote(urlsplit(url).path)))


def _without_footer(old: _Profile, new: _Profile) -> tuple[_Profile, _Profile]:
    """Both without the words that they end in alike, which say nothing of their subjects."""
    ends = zip(reversed(old.words), reversed(new.words), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], ends))
    return (
        old._replace(words=old.words[: len(old.words) - shared]),
        new._replace(words=new.words[: len(new.words) - shared]),
    )


def _similarity(old: _Profile, new: _Profile) -> float:
    """The cosine between two vocabularies."""
    before, after = old.weights, new.weights
    shared = sum(weight * after.get(word, 0) for word, weight in before.items())
    return shared and shared / (hypot(*before.values()) * hypot(*after.values()))


def _profile(title: str, markdown: str) -> _Profile:
    text = without_link_targets(markdown[:_COMPARED_CHARACTERS])
    # A site's notices often keep its <title>, so the heading says more.
    heading = re.match(r"\s*#+ (.*)", text) or re.search(r"(?m)^# (.*)", text[:1000])
    name = heading[1] if heading else "" if "://" in title else title
    return _Profile(tuple(_words(name)), _words(text), bool(heading))


def _words(text: str) -> list[str]:
    return [pair or word for pair, word in _WORD.findall(text.casefold())]


def _is_above(url: str, other: str) -> bool:
    """Whether `url` is the front page of a folder that `other` lies in."""
    return _without_index(other).startswith(f"{_without_index(url)}/")


def _without_index(url: str) -> str:
    page = url.partition("?")[0]
    folder, _, file = page.rpartition("/")
    return folder if splitext(file)[0].lower() in ("", "index", "default") else page
