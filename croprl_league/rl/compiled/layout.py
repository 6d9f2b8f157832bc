"""What each place in the feature vector means. The table in docs/training.md is checked against this one."""

from collections import namedtuple
from itertools import accumulate
from typing import Any

from croprl_league.sim.names import ACTION_NAMES, CROP_NAMES, FIRST_HYPE_CROP

LIMIT = 5.0  # every feature lies within plus or minus this
BOOKING_MONTHS = 6  # that a policy can book and see booked, from this month on

_ONE = ("",)
_MONTHS = tuple(f".{month}" for month in range(1, 13))
_CROPS = tuple(f".{name}" for name in CROP_NAMES[1:])
_HYPE_CROPS = _CROPS[FIRST_HYPE_CROP - 1 :]
_CROPS_BY_WAIT = tuple(f"{crop}.{months}" for crop in _CROPS for months in range(4))
_BOOKINGS = tuple(f"{crop}.{months}" for crop in _CROPS for months in range(BOOKING_MONTHS))

# name: (the suffix of each place, meaning)
GROUPS = {
    "time_left": (_ONE, "months left ÷ `maxMonths`"),
    "last_year": (_ONE, "0 until 12 months are left, then rising to 1"),
    "month": (_MONTHS, "1 for the calendar month"),
    "rain": (_ONE, "the forecast"),
    "inflation": (_ONE, "the rise in prices since the start"),
    "base": (_CROPS, "a perfect crop's revenue per growing month at the base price ÷ 2,000, less 1"),
    "capacity": (_CROPS, "`I0` ÷ 2`T`"),
    "below_target": (_CROPS, "as in the price table"),
    "below_shape": (_CROPS, "log 0, sqrt 0.25, linear 0.5, sq 1"),
    "above_target": (_CROPS, "as in the price table"),
    "above_shape": (_CROPS, "as `below_shape`"),
    "spot": (_CROPS, "2 × (spot ÷ inflated base − 1)"),
    "backlog": (_CROPS, "tons ÷ 2`T`"),
    "last_sold": (_CROPS, "the tons cleared last month ÷ 2`T`"),
    "one_seller": (_CROPS, "2 × (clearing ÷ spot − 1), if `T` tons were sold this month"),
    "two_sellers": (_CROPS, "the same for 2`T` tons"),
    "hype_level": (_HYPE_CROPS, "from 0 to 1"),
    "hype_trend": (_HYPE_CROPS, "building 1, collapsing −1, otherwise 0"),
    "slots_left": (_ONE, "÷ `actionSlots`"),
    "neighbours": (_ONE, "other farms still playing ÷ 4"),
    "growers": (_CROPS_BY_WAIT, "for each crop, other farms where it is ripe in 0, 1, 2, or 3 or more months, ÷ 2"),
    "crop": (_CROPS, "1 for the crop in your field"),
    "age": (_ONE, "its age ÷ `growthMonths`"),
    "ripe": (_ONE, "1 once it has grown for `growthMonths`"),
    "health": (_ONE, "its health ÷ `growthMonths`"),
    "yield_potential": (_ONE, "`expected_yield_potential`"),
    "water": (_ONE, "water ÷ the optimum"),
    "nitrogen": (_ONE, "2 × nitrogen − 1"),
    "stored": (_CROPS, "your stored tons ÷ `T`"),
    "stored_age": (_ONE, "÷ (`maxStorageAge` + 1)"),
    "queued": (_CROPS, "your tons queued for sale ÷ `T`"),
    "cash": (_ONE, "cash ÷ (its magnitude + 10,000)"),
    "debt": (_ONE, "debt ÷ 10,000"),
    "offered_rate": (_ONE, "5 × the interest rate on offer"),
    "loan_rate": (_ONE, "5 × your loan's rate"),
    "overdrawn": (_ONE, "month ends in a row with cash below zero"),
    "posts": (_ONE, "your posts this month ÷ 2"),
}

# With the forum on, these follow the others.
FORUM_GROUPS = {
    "booked": (_BOOKINGS, "for each crop, other farms that have booked its sale 0 to 5 months from now, ÷ 2"),
    "own_booking": (_BOOKINGS, "the same for your own bookings, as 1"),
}
_ALL = GROUPS | FORUM_GROUPS

FORUM_FEATURE_NAMES = tuple(name + suffix for name, (suffixes, _) in _ALL.items() for suffix in suffixes)
FORUM_ACTION_NAMES = (*ACTION_NAMES, *(f"BOOK{suffix}" for suffix in _BOOKINGS))

_STARTS = list(accumulate((len(suffixes) for suffixes, _ in _ALL.values()), initial=0))[:-1]
AT: Any = namedtuple("AT", _ALL)._make(_STARTS)  # type: ignore[attr-defined]  # where each group starts

FEATURE_COUNT = AT.booked
FEATURE_NAMES = FORUM_FEATURE_NAMES[:FEATURE_COUNT]


def widths(forum: bool) -> tuple[int, int]:
    """The numbers of features and of actions."""
    return (len(FORUM_FEATURE_NAMES), len(FORUM_ACTION_NAMES)) if forum else (FEATURE_COUNT, len(ACTION_NAMES))
