"""How long an entry can be trusted. Times and durations are in milliseconds."""

import time
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from bonsai.errors import BonsaiError, ask

Tier = Literal["stable", "standard", "volatile"]
Freshness = Literal["fresh", "stale_grace", "stale_expired"]

HOUR = 3_600_000
DAY = 24 * HOUR
UNITS = {"h": HOUR, "d": DAY, "w": 7 * DAY, "m": 30 * DAY, "y": 365 * DAY}
MAX_DURATION = 1000 * UNITS["y"]
CLOCK_SKEW = DAY
"""A check that claims to be further ahead than this proves nothing."""
TIER_DAYS: dict[Tier, tuple[int, int]] = {
    "stable": (180, 60),
    "standard": (30, 14),
    "volatile": (7, 5),
}
"""The days that an entry is fresh for, and the days of grace after them."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Policy(NamedTuple):
    """What a caller asks of an entry's age. None leaves it to the entry."""

    tier: Tier | None = None
    ttl: str | None = None
    max_age: str | None = None


class Life(NamedTuple):
    """When an entry was last checked, and the last moments of its two windows."""

    checked: int
    fresh_until: int
    grace_until: int

    def at(self, moment: int, max_age: str | None = None) -> Freshness:
        too_old = max_age and moment - self.checked > duration(max_age)
        if too_old or not self.checked - CLOCK_SKEW <= moment <= self.grace_until:
            return "stale_expired"
        return "fresh" if moment <= self.fresh_until else "stale_grace"


def life(checked: int, tier: Tier, ttl: str | None) -> Life:
    """A TTL replaces the tier's fresh window, and scales its grace in proportion."""
    fresh_days, grace_days = TIER_DAYS[tier]
    fresh = duration(ttl) if ttl else fresh_days * DAY
    return Life(checked, checked + fresh, checked + fresh + fresh * grace_days // fresh_days)


def duration(text: str, flag: str = "") -> int:
    count, unit = text[:-1], text[-1:]
    is_count = count.isascii() and count.isdigit() and len(count) < 10
    length = int(count) * UNITS.get(unit, 0) if is_count else 0
    if not 0 < length <= MAX_DURATION:
        raise BonsaiError(
            "INVALID_DURATION",
            f"{flag} {text!r} is not a duration: a whole number above zero and one of the units "
            "h (hours), d (days), w (weeks), m (months, not minutes) or y (years).".lstrip(),
            ask("Write it like 2h, 7d or 6m, up to 1000y."),
        )
    return length


def now() -> int:
    return time.time_ns() // 1_000_000


def to_stamp(moment: int) -> str:
    when = _EPOCH + moment * _MILLISECOND
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def from_stamp(stamp: str | None) -> int:
    """An ISO 8601 time, in UTC unless it says otherwise. No time at all is long ago."""
    if not stamp:
        return 0
    when = datetime.fromisoformat(stamp.upper())
    return (when.replace(tzinfo=when.tzinfo or UTC) - _EPOCH) // _MILLISECOND
