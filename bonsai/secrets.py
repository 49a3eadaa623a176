"""Recognise credentials in text, so that they are neither committed nor printed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

MASK = "REDACTED"

_MARKDOWN_ESCAPE = r"\\(?:\\*+[nrt]|\\*)"
_ANY_ESCAPE = _MARKDOWN_ESCAPE + r"|%(?:25){0,3}[2-7][0-9A-Fa-f]"
# One letter case only, and long enough that no random token holds these by chance.
_BLANKED = r"x{6}|X{6}|EXAMPLE|[Ee]xample|REDACTED|[-_](?:your|YOUR)[-_]|(?i:placeholder)"
_PLACEHOLDER = (
    r"^(?:[$%@][A-Za-z_]+%?$|\$[A-Z_0-9]+$|\$?[{(<\[]|#\{|%\()|\*\*\*|\.\.\.|…|^(?i:x+)$|^[0-]+$"
    r"|(?i:^(?:your|insert|enter|replace|dummy|sample)|[-_]here$|change[-_]?(?:me|this|it)|xxxx)"
    r"|(?i:^(?:(?:my|the|an?|some|new|db|user|api|access|auth|client)[-_]?)*"
    r"(?:pass(?:word|wd)?|pwd?|token|key|secret[-_]?key|sig(?:nature)?|value|string"
    r"|true|false|null|none|undefined)$)"
)
_CODE = (
    r"^[A-Za-z_]\w{0,30}(?:(?:\??\.|::)[A-Za-z_]{2,30}\d{0,3})+!?$|\benv\."  # attributes
    r"|^[.~]*/[a-z.]+/|://|[(\[]$"  # paths, addresses and calls
)
_CONSTANT = r"[A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3})+|[a-z]+\d{0,3}(?:[-_][a-z]+\d{0,3})+"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII | re.DOTALL)


def _has(pattern: str, value: str) -> bool:
    return _compiled(pattern).search(value) is not None


def _is_not_blanked(value: str) -> bool:
    return not _has(_BLANKED, value)


def _is_filled_in(value: str) -> bool:
    return _is_not_blanked(value) and not _has(_PLACEHOLDER, value)


def _is_opaque(value: str) -> bool:
    """Whether a value with no vendor's prefix looks generated rather than like a name."""
    if _has(_CODE, value) or _compiled(_CONSTANT).fullmatch(value) or not _is_filled_in(value):
        return False
    humps = len(_compiled(r"[A-Z][a-z]").findall(value))
    return _has(r"\d|^[a-z]{16,}$|^[A-Z]{16,}$", value) or humps * 4 > len(value)


def _is_generated(value: str) -> bool:
    """For prefixes such as `sk-` that also start ordinary hyphenated names."""
    return _is_not_blanked(value) and _has(r"[A-Za-z0-9]{16}|[a-z][A-Z]|[0-9][A-Z]", value)


class Rule(NamedTuple):
    kind: str
    cues: str  # Lower-case words. The pattern is tried only where one of them starts.
    pattern: str  # Its group, if it has one, is the value; otherwise the whole match is.
    is_real: Callable[[str], bool] = _is_not_blanked


def _not_after(words: str) -> str:
    return "".join(f"(?<!{word})(?<!{word}[-_ ])" for word in words.split())


_START = r"(?<![A-Za-z0-9])"
_WORD_START = r"(?<![\w-])"
_IS = r"""["'`*\]]{0,3}[ \t]{0,40}(?::=|=>|[:=])[ \t*]{0,40}"""
_VALUE = r"""[^\s"'`,;&<>()\[\]{}|]"""
_ASSIGNED = _IS + r"""["'`]?(%s{%d,}[(\[]?)"""
_QUERY_VALUE = r"""=([^\s&#"'`<>()\[\]|]{%d,})(?<![.,:;])"""
# Lookbehinds have a fixed width, so there is one for each length of a parameter's prefix.
_IN_QUERY = "|".join(rf"(?<=[?&#][\w;-]{{{width}}})" for width in range(20))
_PUBLIC = _not_after("cache public pub idempotency websocket page next continuation")
_PASSWORD = r"(?i:pass(?:word|wd|phrase)|(?<=_)pass|pwd)"

RULES = (
    Rule(
        "a private key",
        "-----begin",
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*"
        r"(?:(?:(?!-----).)*+-----END [A-Z0-9 ]{1,50}-*|(?:\s+[A-Za-z0-9+/=]{16,})*)",
        bool,
    ),
    Rule(
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}",
    ),
    Rule("a GitLab token", "glpat- glrt- gldt-", r"gl[a-z]+-[\w-]{20,}"),
    Rule("an AWS access key", "akia asia", _START + r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    Rule("a Google API key", "aiza", _START + r"AIza[\w-]{35,}"),
    Rule("a Google OAuth credential", "ya29. gocspx-", r"(?:ya29\.|GOCSPX-)[\w.-]{24,}"),
    Rule("a Slack token", "xox xapp-", r"(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}"),
    Rule(
        "a webhook address",
        "hooks.slack.com/ /api/webhooks/",
        r"(?:hooks\.slack\.com/services/\w+/\w+|/api/webhooks/\d{10,})/([\w-]{20,})",
    ),
    Rule(
        "a Stripe key",
        "sk_ rk_ whsec_",
        _START + r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",
    ),
    Rule("an API key", "sk-", _WORD_START + r"sk-[\w-]{20,}", _is_generated),
    Rule("an API key", "gsk_ xai-", _START + r"(?:gsk_|xai-)[A-Za-z0-9]{40,}"),
    Rule("an npm token", "npm_", r"npm_[A-Za-z0-9]{36,}"),
    Rule("a PyPI token", "pypi-age", r"pypi-AgE[\w-]{40,}"),
    Rule("a Hugging Face token", "hf_", _START + r"hf_[A-Za-z0-9]{30,}"),
    Rule("a Docker token", "dckr_pat_", r"dckr_pat_[\w-]{20,}"),
    Rule("a SendGrid key", "sg.", _START + r"SG\.[\w-]{20,24}\.[\w-]{39,}"),
    Rule("a Shopify token", "shp", r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}"),
    Rule("a DigitalOcean token", "dop_v1_", r"dop_v1_[a-f0-9]{64}"),
    Rule("a Vault token", "hvs.", _START + r"hvs\.[\w-]{24,}", _is_generated),
    Rule("an age key", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    Rule("a JSON web token", "eyj", _WORD_START + r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]{4,}(?<!\.)"),
    Rule("a bearer token", "bearer", r"(?i:bearer)[ \t]+([\w.~+/-]{16,}=*)(?<!\.)", _is_opaque),
    Rule(
        "an authorization header",
        "authorization",
        r"(?i:authorization" + _IS + r"""["'`]?(?:basic|token) +)([\w+/-]{12,}=*)""",
        _is_opaque,
    ),
    Rule(
        "a password in a URL",
        "://",
        r"""://[^\s/:?#\["'`]{0,200}+:(?!\d+[?#,])([^\s/"'`<>]{1,500})@[\w\[]""",
        _is_filled_in,
    ),
    Rule("a token in a URL", "://", r"://([\w-]{32,}+):?@", _is_opaque),
    Rule(
        "a signed URL",
        "sig x-amz-credential x-goog-credential hmac",
        r"(?<=[?&;_~-])(?i:sig|signature|hmac|x-(?:amz|goog)-credential)" + _QUERY_VALUE % 6,
        _is_filled_in,
    ),
    Rule(
        "a secret in a URL",
        "token= secret= password= passwd= pwd= jwt= apikey= api_key= api-key= access_key=",
        rf"(?i:{_PUBLIC})(?:{_IN_QUERY})[\w-]+" + _QUERY_VALUE % 3,
        _is_filled_in,
    ),
    Rule(
        "a secret in a URL",
        "key= code= auth= sid= session= sessionid= session_id=",
        r"(?<=[?&;])\w+" + _QUERY_VALUE % 16,
        _is_opaque,
    ),
    Rule("a password", "pass pwd", _PASSWORD + _ASSIGNED % (_VALUE, 8), _is_opaque),
    Rule(
        "a password",
        "pass",
        _PASSWORD + _IS + r"""["'](?![^"']{0,99}(?i:password))([^\s"']{16,200})["']""",
        _is_filled_in,
    ),
    Rule(
        "a secret value",
        "key secret token",
        f"(?i:{_PUBLIC}(?:key(?:_base)?|secret|token))" + _ASSIGNED % (_VALUE, 16),
        _is_opaque,
    ),
)


class _Hit(NamedTuple):
    start: int
    end: int
    kind: str


def find(text: str) -> str | None:
    """The kind of the first credential, such as "a GitHub token". Never its value."""
    first = min(_hits(text, per_cue=1), key=lambda hit: hit.start, default=None)
    return first.kind if first else None


def redact(text: str) -> str:
    """The text with the value of each credential masked, and all else as it was."""
    parts, done = [], 0
    for start, end, _ in sorted(_hits(text, per_cue=None)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _hits(text: str, per_cue: int | None) -> Iterator[_Hit]:
    """Credentials in the text, placed where they stand before any unescaping.

    Percent-encoding can hide a token, but decoding it can cut a value short at an `&` or `/`,
    so text that has any is read both ways.
    """
    encoded = _has(r"%[2-7][0-9A-Fa-f]", text)
    for escape in (_MARKDOWN_ESCAPE, _ANY_ESCAPE) if encoded else (_MARKDOWN_ESCAPE,):
        if hits := list(_scan(_compiled(escape).sub(_unescaped, text), per_cue)):
            place = _placer(text, escape)
            yield from (_Hit(place(start), place(end), kind) for start, end, kind in hits)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0][0] == "%":
        return chr(int(escape[0][-2:], 16))
    return "" if escape[0][-1] == "\\" else " "


def _placer(text: str, escape: str) -> Callable[[int], int]:
    """A map from offsets in the unescaped text to offsets in `text`."""
    escapes = list(_compiled(escape).finditer(text))
    lost = [0, *accumulate(len(found[0]) - len(_unescaped(found)) for found in escapes)]
    starts = [found.start() - before for found, before in zip(escapes, lost, strict=False)]
    return lambda offset: offset + lost[bisect_left(starts, offset)]


def _scan(text: str, per_cue: int | None) -> Iterator[_Hit]:
    lowered = text.encode("ascii", "replace").lower()  # Unlike str.lower, this keeps offsets.
    for rule in RULES:
        for cue in rule.cues.encode().split():
            if (at := lowered.find(cue)) >= 0:
                yield from islice(_matches(rule, cue, text, lowered, at), per_cue)


def _matches(rule: Rule, cue: bytes, text: str, lowered: bytes, at: int) -> Iterator[_Hit]:
    pattern = _compiled(rule.pattern)
    while at >= 0:
        found = pattern.match(text, at)
        if found and rule.is_real(found[pattern.groups]):
            yield _Hit(*found.span(pattern.groups), rule.kind)
        at = lowered.find(cue, found.end() if found else at + 1)
