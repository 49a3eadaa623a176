"""The wording of a site's notices, and that of the real pages which resemble them."""

import re

# Matched in lower case, in link targets too. Most are stems, so that they fit any inflection.
_DOWN = (
    r"maintenance|unavailable|not available right now|outage|downtime|temporarily|offline"
    r"|back (?:soon|shortly|online|in)\b|right back|(?:check|come) back|went wrong|inconvenience"
    r"|technical (?:difficult|problem|issue)|wartung|vorübergehend|nicht verfügbar|onderhoud"
    r"|indispon|mantenimiento|no (?:está )?disponible|manuten[zç]|недоступ|технические работы"
    r"|メンテナンス|维护|維護|점검"
)
_SIGN_IN = (
    r"\b(?:sign|log)(?:ged|ed)?[ _-]?(?:in|on|up)\b|session (?:has )?expired|subscri(?:be|ption)"
    r"|members only|access denied|(?:not|n.t) have (?:permission|access)|single sign|\bsso\b"
    r"|anmeld|melden sie sich|inloggen|connectez-vous|se connecter|inici\w+ sesión|\baccedi\b"
    r"|войдите|войти|ログイン|登录|登入|로그인"
)
_SLOW_DOWN = (
    r"too many requests|rate.limit|slow down|quotas?\b|try again|please wait|unusual traffic"
    r"|(?:been|are) blocked|captcha|zu viele anfragen|später erneut|trop de requêtes|réessayer"
    r"|réessayez|demasiadas solicitudes|más tarde|mais tarde|più tardi|слишком много запросов"
    r"|позже|しばらく|稍后|稍後|잠시 후"
)
_NOTICE = re.compile(f"{_DOWN}|{_SIGN_IN}|{_SLOW_DOWN}")
_NAME_IN_CODE = re.compile(r"`[^`\s]++`")
# A manual has the same subjects as a notice. But it says what holds in general, while a notice
# speaks to its visitor of what has just happened.
_TO_A_VISITOR = re.compile(
    r"\b(?:please|sorry|apolog\w+|oops|thanks?|patience|inconvenience|currently|right (?:now|back)"
    r"|at (?:the|this) (?:moment|time)|today|tonight|later|shortly|soon|in progress|utc|gmt"
    r"|(?:check|come|be) back|went wrong|(?:retry|again|resets?|back) (?:in|after|at) \d+"
    r"|th(?:is|e) (?:web ?)?(?:page|site|content|article|docs|documentation)(?! descri| explain)"
    r"|to (?:continue|proceed|view|read|unlock|keep reading)|your (?:ip|browser|network|session)"
    r"|we(?:.re|.ve|.ll| are| have| will)|you(?:.re|.ve| are| have| were| do not| don.t)"
    r"|for maintenance|maintenance is)\b|[\[/](?:(?:sign|log)[ _-]?(?:in|on|up)|subscribe|sso)\b"
)
_EVENT = re.compile(
    r"\b(?:exceeded|reached|hit|exhausted|used up|expired|denied|blocked|refused|required|only"
    r"|too many|try again|wait|down|unavailable|temporarily|been|being|until|captcha|outage"
    r"|maintenance|(?:is|are) (?:\w+ )?(?:offline|over))\b"
    r"|^\W*(?:(?:sign|log)[ -]?(?:in|on|up)|subscribe|error|[45]\d\d)\b"
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|once|unless|during|that exceeds?)\b")
_RULE = re.compile(
    r"\b(?:returns|raises|throws|responds|answers|retries|retried|rejects|respects?|obeys?|stays?"
    r"|honou?rs?|appl(?:y|ies)|supports|allows|lets|stores|sends|counts|defaults?|works?|describes"
    r"|explains|subject to|moved to|renamed|deprecated|ha(?:s|ve) an?|a rate limit (?:of|error)"
    r"|(?:per|an?|each|every) (?:second|minute|hour|day|month))\b"
    r"|\b(?:set|use|call|pass|run) `|```|\| --"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_RETIRED = re.compile(
    r"`|\]\(|\b(?:re)?moved\b|deprecated|renamed|replaced|superseded|obsolete|no longer"
    r"|(?:\bv|version )\d|(?<![\d.])\d+\.(?:\d|x)(?![\d.]*\d\d)"
)


def notice_phrases(markdown: str) -> set[str]:
    """What the text says of an outage, a login or a rate limit, apart from names in code."""
    return set(_NOTICE.findall(_NAME_IN_CODE.sub(" ", markdown.lower())))


def is_documentation(added: str, before: str) -> bool:
    """Whether the lines added to a page use a notice's words only to state rules.

    A sentence is taken for a notice's unless it has a manual's wording or a name from the page.
    """
    text, names = added.lower(), {*_NAME_IN_CODE.findall(before.lower())}
    if _TO_A_VISITOR.search(_NAME_IN_CODE.sub(" ", text)):
        return False
    for sentence in _SENTENCE_END.split(text):
        prose = _NAME_IN_CODE.sub(" ", sentence)
        is_rule = _RULE.search(sentence) or names.intersection(_NAME_IN_CODE.findall(sentence))
        if is_rule and _CONDITION.search(prose):
            return True  # The events that follow are those of the case that it supposes.
        if _EVENT.search(prose) or (_NOTICE.search(prose) and not is_rule):
            return False
    return True


def may_be_retired_page(markdown: str) -> bool:
    """Whether a short text has code, a link, a version number or word of its removal."""
    return bool(_RETIRED.search(markdown.lower()))
