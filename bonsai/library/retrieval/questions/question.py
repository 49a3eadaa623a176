"""What a question asks for: its terms, and what kind of answer it wants."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from bonsai.library.retrieval.questions.asked_lists import asked_list
from bonsai.library.retrieval.questions.glossary import suggested_terms
from bonsai.library.retrieval.questions.pasted_code import without_values
from bonsai.library.retrieval.questions.product_names import is_well_known
from bonsai.library.retrieval.questions.synonyms import synonyms
from bonsai.store.index.page_kinds import REFERENCE
from bonsai.text.sanitize import clean
from bonsai.text.terms import analyse, stem

MOST_TERMS = 48
MARKS = "?,.!:;"
_MOST_WORDS, _MOST_SUGGESTED = 500, 8
_PART_WEIGHT, _LIGHT_WEIGHT = 0.4, 0.35
_MOST_KEYWORDS, _FEW_WORDS, _SHORTEST_PROMPT = 4, 6, 22
"""In words: the longest question with no grammar, the longest short one, the shortest prompt."""
_GRAMMAR_WORDS = """
a am an and are as at be by can do does for from had has have how i if in into is it its me my of
on or please s should so t that the there this to was we were what when where which who why will
with you your versus vs
"""
_LIGHT_WORDS = """
about actually after again against along already also always another any anything around away back
because been before being between both but came come could did doing done down during each either
else even ever every everything far get gets getting give go goes going gone got happen having her
here him his however inside instead just keep let like look lot make many may me might more most
much must need never no none nor not nothing now off once one only onto other our out over own put
quite rather really right same say see seem some someone something somehow still such supposed sure
take tell than their them then these they thing those though through together too try turn two under
until up upon us use using very via want way well whether while whose within without would yet
"""
"""In a sentence, these join or colour the words that matter. An answer seldom has the same ones."""
_INSTRUCTION_WORDS = """
about all also any anything available complete concise content describe detail details
docs documentation especially etc everything exact exactly explain explanation extract find focus
full give include including information key list look mention mentioned need page
provide quote regarding related relevant return say section show specific specifically summarise
summarize summary tell them these they those verbatim want
"""
"""In a prompt, these tell a model what to do with a page, and say nothing of its subject."""
_INSTRUCTS = r"(extract|summari[sz]e|please|explain|describe|(tell|give) (me|us|all|a summary))\b"
_OBJECTS = ("a", "an", "the", "all", "any", "every", "this", "how", "what", "when", "why", "which")
_ALWAYS_GRAMMAR = ("a", "an", "the", "of", "to", "versus", "vs")
"""Even among a few keywords, these name nothing."""
_GRAMMAR = {*map(stem, _GRAMMAR_WORDS.split())}
_LIGHT = {*map(stem, _LIGHT_WORDS.split())}
_CONTRASTS, _CONTRAST_WEIGHT = ("difference", "whereas", "unlike", "prefer"), 0.15
"""A passage that compares two things has such words, and one that only mentions both does not."""
_EXAMPLE_WORDS = {"example", "examples", "sample", "snippet"}
_KIND_WORDS = {
    "changes": "changelog breaking deprecated introduced upgrade upgrading",
    "source": "source implementation implemented",
    "plugins": "plugin plugins ecosystem community",
}
"""The words by which a question asks for a kind of page that otherwise ranks low."""
_CHANGE_WORDS = """
changed changes release releases released removed added migrate migrating fixed history since
"""
"""Among a few keywords these ask for release notes too. In a sentence they are everyday words."""
_ASKS_FOR_CHANGES = re.compile(
    r"\bv?\d+\.\d+\b|\bwhat.?s new\b|\b(new in|(which|what) (version|release)|release notes)\b"
    r"|\b(what( has)? changed|(changed|added|removed|fixed) in|when (was|were|did))\b"
)
_IDENTIFIER = re.compile(r"\w[._:/(]+\w|[a-z][A-Z]|^[-.@$_`\\]|\(\)$|^\W+$")
_AFTER_AN_ALIAS = re.compile(r"(?<![\w.])[a-z_]{1,2}\.(\w+)(?![\w.])")
# Few questions need these, so they are compiled only when used.
_COMPARISON = r"(?<!\S)(\S++) (?:vs\.?|versus) (?=(\S+))"
_ERROR = r"(?:[Ee]rror|ERROR|Exception|Warning|FATAL|fatal): (\S+ \S+ .+)"


class QueryTerm(NamedTuple):
    term: str
    weight: float
    synonyms: list[str]
    word: str
    """As it was typed, if this is the term that stands for all of it."""


class Question(NamedTuple):
    text: str
    terms: list[QueryTerm]
    wants_code: bool
    kinds: frozenset[str]
    """The kinds of page that it asks for. The manual and API pages are always among them."""
    is_prompt: bool
    """Whether it is a paragraph of instructions, which may ask for several things."""
    suggested: dict[str, float]
    """Terms that it lacks and its answer may have, likeliest first, each with a weight."""
    is_name: bool
    """Whether it is one word, or only identifiers, apart from the name of a product."""
    names: list[str]
    """The last part of each name in it. In a sentence, a plain word is not a name."""
    compared: list[str]
    """The last part of the word on each side of a "vs"."""
    listed: str
    """If it asks for all of something, as "open file modes" does, the word that names the list."""
    is_task: bool = False
    """Whether it is a sentence that describes a goal or a symptom."""

    @property
    def is_short(self) -> bool:
        """Whether it is a few keywords, and not a sentence."""
        return len(self.text.split()) <= _FEW_WORDS

    @property
    def is_few_keywords(self) -> bool:
        """Whether it is short, and has more than names in it."""
        return self.is_short and not self.is_name

    @property
    def is_vague(self) -> bool:
        """Whether it is a sentence with nothing but grammar in it, such as "how do I do it"."""
        is_everyday = all(each.term in _GRAMMAR or each.term in _LIGHT for each in self.terms)
        return is_everyday and len(self.text.split()) > 2 and not self.is_name

    @property
    def message(self) -> str:
        """In lower case, what follows the name of an error, as in `RangeError: Invalid time`."""
        found = ": " in self.text and re.search(_ERROR, self.text)
        return found[1].lower().rstrip(".!") if found else ""

    @property
    def top_level_names(self) -> list[str]:
        """Names that follow a short alias of their package, as in `np.mean` or `z.enum`."""
        return _AFTER_AN_ALIAS.findall(self.text)

    @property
    def best_suggested(self) -> dict[str, float]:
        """The suggested terms that are worth a search. The rest only help to rank."""
        return dict(islice(self.suggested.items(), _MOST_SUGGESTED))

    @property
    def all_terms(self) -> list[str]:
        """Its terms, their synonyms and the best of those that are suggested."""
        found = (term for each in self.terms for term in (each.term, *each.synonyms))
        return list(dict.fromkeys([*found, *self.best_suggested]))


def parse_question(text: str, *, code: bool = False) -> Question:
    chunks = without_values(clean(text).strip()).split()[:_MOST_WORDS]
    words = [chunk.strip(MARKS).lower() for chunk in chunks]
    instructs = len(words) > 2 and _instructs(chunks[0], words)
    is_prompt = instructs or len(words) >= _SHORTEST_PROMPT
    kinds = {
        kind for kind, signs in _KIND_WORDS.items() if not set(signs.split()).isdisjoint(words)
    }
    says_change = len(words) <= _FEW_WORDS and not set(_CHANGE_WORDS.split()).isdisjoint(words)
    if says_change or _ASKS_FOR_CHANGES.search(" ".join(words)):
        kinds.add("changes")
    wants_code = code or not _EXAMPLE_WORDS.isdisjoint(words)
    listed, padding = asked_list([each.rstrip(MARKS) for each in chunks]) or ("", set())
    terms = _terms(chunks, words, is_prompt, padding)
    wanted = frozenset([*kinds, *REFERENCE])
    text = " ".join(chunks)
    is_name = _is_name(chunks)
    pairs = re.findall(_COMPARISON, text) if " v" in text else ()
    compared = [_last_part(side) for pair in pairs for side in pair]
    typed = (_last_part(each.word) for each in terms if is_name or is_identifier(each.word))
    names = list(dict.fromkeys(filter(None, [*typed, *compared])))
    suggested = dict.fromkeys(map(stem, _CONTRASTS), _CONTRAST_WEIGHT) if compared else {}
    question = Question(
        text, terms, wants_code, wanted, is_prompt, suggested, is_name, names, compared, listed
    )
    if not _describes_a_task(question, words):
        return question
    weights = {each.term: each.weight for each in terms}
    alike = {each.term: each.synonyms for each in terms}
    suggested |= suggested_terms(weights, alike, ignored=_GRAMMAR)
    return question._replace(suggested=suggested, is_task=True)


def _instructs(first: str, words: list[str]) -> bool:
    """In capitals, or in lower case before a few keywords, a verb is a name: `explain analyze`."""
    if first.isupper() or not re.match(_INSTRUCTS, " ".join(words)):
        return False
    is_sentence = first.istitle() or words[1] in _OBJECTS or len(words) > _FEW_WORDS
    return is_sentence or first not in ("extract", "explain", "describe")


def _is_name(chunks: list[str]) -> bool:
    others = [chunk for chunk in chunks if not is_well_known(chunk) and chunk != "vs"]
    return len(others) <= 1 or all(map(is_identifier, others))


def _last_part(name: str) -> str:
    return name.rstrip("?,").strip("`()").rpartition(".")[2] if len(name) > 2 else name


def _describes_a_task(question: Question, words: list[str]) -> bool:
    """Whoever gives keywords knows the manual's terms, and a prompt is about several things."""
    has_grammar = not _GRAMMAR.isdisjoint(map(stem, words))
    is_sentence = len(words) > (_MOST_KEYWORDS if has_grammar else _FEW_WORDS)
    return is_sentence and not (question.is_prompt or question.is_name or question.is_vague)


def is_identifier(chunk: str) -> bool:
    """Whether it is written as code: `fs.rm`, `maxRetries`, `--frozen`, `.env` or `@>`."""
    return bool(_IDENTIFIER.search(chunk))


def _terms(
    chunks: list[str], words: list[str], is_prompt: bool, padding: set[str]
) -> list[QueryTerm]:
    """The first terms. Words of grammar count only as code, or when there is nothing else."""
    # Among a few keywords, a word of grammar is likely a name: "pnpm why", "with statement".
    is_keywords = len(chunks) <= _MOST_KEYWORDS and words[:1] not in (["how"], ["what"], ["why"])
    ignored = _GRAMMAR | {*map(stem, _INSTRUCTION_WORDS.split())} if is_prompt else _GRAMMAR
    weights: dict[str, float] = {}
    typed: dict[str, str] = {}
    for chunk, word in zip(chunks, words, strict=True):
        found = analyse(chunk) if word or is_keywords or len(chunk) > 1 else []
        is_quotable = chunk.isascii() or chunk.startswith("-")
        if is_quotable and (wholes := [term for term, is_part in found if not is_part]):
            typed.setdefault(wholes[-1], chunk.rstrip(MARKS) or chunk)
        is_code = "`" in chunk or (chunk.isupper() and len(chunk) > 1) or len(found) > 1
        is_code |= is_keywords and not is_prompt and chunk not in _ALWAYS_GRAMMAR
        for term, is_part in found:
            is_ignored = term in ignored and (is_part or not is_code or "'" in chunk)
            weight = 0 if is_ignored else _PART_WEIGHT if is_part or word in _EXAMPLE_WORDS else 1
            if (term in _LIGHT and not is_code) or word in padding:
                weight = min(weight, _LIGHT_WEIGHT)
            weights[term] = max(weights.get(term, 0), weight)
    kept = {term: weight for term, weight in weights.items() if weight}
    if not kept and not is_prompt:
        kept = dict.fromkeys(weights, 1)
    alike = _synonyms(words)
    return [
        QueryTerm(
            term, weight, [s for s in alike.get(term, ()) if s not in kept], typed.get(term, "")
        )
        for term, weight in islice(kept.items(), MOST_TERMS)
    ]


def _synonyms(words: list[str]) -> dict[str, tuple[str, ...]]:
    """Only plain words have any. Two together may be a name (`removeprefix`) or mean something
    else ("turn off").
    """
    found = {stem(word): synonyms(stem(word)) for word in words if word.isalpha()}
    for first, second in pairwise(words):
        if not (first.isalpha() and second.isalpha()):
            continue
        joined = stem(first + second)
        if as_phrase := synonyms(joined):
            found[stem(first)] = (joined, *as_phrase)
        elif _GRAMMAR.isdisjoint([stem(first), stem(second)]):
            found[stem(first)] += (joined,)
            found[stem(second)] += (joined,)
    return {term: tuple(dict.fromkeys(others)) for term, others in found.items()}
