"""What the built-in farmer knows beside the game itself."""

from typing import Any, TypeAlias

from croprl_league.sim.names import CROP_ROWS
from croprl_league.sim.state import record

CropTable: TypeAlias = Any  # a record of CROP_TABLE

LONGEST_PLAN = 36  # months
UNDECIDED = -1

# The ways in which a farmer may size up a crop. Each of the first five is in usual months' profits.
REASONS = 8
PLAN, AT_HARVEST, AT_SPOT, AT_USUAL_PRICE, ALONE, SAME_AS_LAST_YEAR, FAVOURITE, IDLING = range(REASONS)

_BY_MONTH = ("f8", (CROP_ROWS, 12))  # by crop, and by month from 0 for January

CROP_TABLE = record(
    floats="monthly_profit",
    integers="start end",  # the months that the plan covers
    tons=_BY_MONTH,  # by the month of planting
    costs=_BY_MONTH,  # the same: seed, water and nitrogen, before inflation
    crowd=_BY_MONTH,  # the supply that the neighbours usually make, with its backlog
    worth=("f8", LONGEST_PLAN + 1),  # of an empty field until `end`, by months from `start`
)

HABITS = record(
    floats="yield_share chance",  # its harvests as a share of the usual, and how far chance sways its choice of crop
    integers="stores sows",  # sows: the crop that it plants in the first month, unless that is UNDECIDED
    weights=("f8", REASONS),
    booked=("i8", CROP_ROWS),  # the month in which it will sell each crop
    favourites=("f8", CROP_ROWS),  # each crop's share of its plantings
    calendar=("i8", 12),  # what it last planted in each month
)
