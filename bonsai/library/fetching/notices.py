"""The wording of a site's notices, and that of a page which has been retired."""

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
_RETIRED = re.compile(
    r"`|\]\(|\b(?:re)?moved\b|deprecated|renamed|replaced|superseded|obsolete|no longer"
    r"|(?:\bv|version )\d|(?<![\d.])\d+\.(?:\d|x)(?![\d.]*\d\d)"
)


def notice_phrases(markdown: str) -> set[str]:
    """What the text says of an outage, a login or a rate limit, apart from names in code."""
    return set(_NOTICE.findall(_NAME_IN_CODE.sub(" ", markdown.lower())))


def may_be_retired_page(markdown: str) -> bool:
    """Whether a short text has code, a link, a version number or word of its removal."""
    return bool(_RETIRED.search(markdown.lower()))
