import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonsai import freshness
from bonsai.errors import BonsaiError
from bonsai.freshness import DAY, HOUR


def test_each_unit():
    lengths = [freshness.duration(text) for text in ("2h", "7d", "2w", "6m", "1y")]
    assert lengths == [2 * HOUR, 7 * DAY, 14 * DAY, 180 * DAY, 365 * DAY]


@pytest.mark.parametrize(
    "text",
    ["", " ", "d", "7", "0d", "-1d", "1.5d", "7 d", " 7d", "7D", "1d2h", "30min", "٧d", "1001y"],
)
def test_a_malformed_duration_is_refused(text):
    with pytest.raises(BonsaiError, match="months, not minutes") as refusal:
        freshness.duration(text)
    assert refusal.value.code == "INVALID_DURATION"


@pytest.mark.parametrize(
    ("tier", "ttl", "fresh", "grace"),
    [
        ("volatile", None, 7 * DAY, 5 * DAY),
        ("standard", None, 30 * DAY, 14 * DAY),
        ("stable", None, 180 * DAY, 60 * DAY),
        ("standard", "15d", 15 * DAY, 7 * DAY),
        ("stable", "3h", 3 * HOUR, HOUR),
        ("volatile", "1h", HOUR, 2_571_428),
    ],
)
def test_both_windows_include_their_last_millisecond(tier, ttl, fresh, grace):
    life = freshness.life(0, tier, ttl)
    states = [life.at(age) for age in (fresh, fresh + 1, fresh + grace, fresh + grace + 1)]
    assert states == ["fresh", "stale_grace", "stale_grace", "stale_expired"]


def test_max_age_shortens_a_life_and_never_lengthens_it():
    life = freshness.life(0, "standard", None)
    assert [life.at(DAY, "1d"), life.at(DAY + 1, "1d")] == ["fresh", "stale_expired"]
    assert life.at(31 * DAY, "1y") == "stale_grace"


@given(st.integers(0, 2000 * 365 * DAY))
def test_a_time_survives_being_written(moment):
    assert freshness.from_stamp(freshness.to_stamp(moment)) == moment


def test_times_are_written_in_utc_and_read_in_any_zone():
    moment = freshness.from_stamp("2026-06-24T09:33:20.519+02:00")
    assert freshness.to_stamp(moment) == "2026-06-24T07:33:20.519Z"
    assert freshness.from_stamp("1970-01-02") == DAY
