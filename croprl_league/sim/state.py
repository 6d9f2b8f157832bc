"""The layout of a game. One flat record holds all of it, so copying a game is copying a row of an array."""

from typing import Any, TypeAlias

import numpy as np

from croprl_league.sim.names import CROP_ROWS, MAX_FARMS

# Records of the dtypes below. Their fields are attributes, which a type checker can't see.
Game: TypeAlias = Any
Farm: TypeAlias = Any
Crop: TypeAlias = Any
Curve: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]


def record(floats: str = "", integers: str = "", **others: Any) -> np.dtype[Any]:
    """A dtype whose values read as `farm.cash`, compiled or not."""
    fields: list[Any] = [(name, "f8") for name in floats.split()] + [(name, "i8") for name in integers.split()]
    return np.dtype((np.record, fields + list(others.items())))


# Fields of CROP, CURVE and RULES are the configuration's keys in snake case.
CROP = record(
    floats="""seed_cost base_yield_tons nitrogen_impact minimum_nitrogen optimal_water_level water_utilised
              irrigate_amount hype_premium""",
    integers="growth_months optimal_seasons",  # a bit for each season
)

CURVE = record(floats="base i0 t below_target above_target", integers="below_func above_func")

RULES = record(
    floats="""initial_cash base_interest_rate initial_soil_nitrogen loan_chunk base_land_price cost_irrigate
              cost_fertilize monthly_fixed_cost fertilize_nitrogen_boost inflation_rate natural_nitrogen_recovery
              weather_sigma weather_sigma_realisation off_season_multiplier yield_sigma market_price_sigma
              price_reversion_speed demand_shock_probability hype_probability clearing_floor supply_carry_over
              storage_loss invalid_action_penalty bankruptcy_penalty""",
    integers="max_months action_slots episode_steps max_storage_age",
    weather_seasonal_baselines=("f8", 4),  # by season
    market_seasonal_multipliers=("f8", 12),  # from January
)

MARKET = record(
    floats="spot backlog cleared_price cleared_tons hype_level shock",  # shock: this month's, as a fraction
    integers="hype_phase months_at_peak",
)

FARM = record(
    floats="cash debt loan_rate water nitrogen health stored_tons land_value net_worth penalties reward",
    integers="standing crop age stored_crop stored_age months_overdrawn posts refusal",
    queued=("f8", CROP_ROWS),  # tons to sell at this month's clearing
)

MONTHS_DRAWN = 4  # of luck, at once
BLOCKS = 2 * MONTHS_DRAWN  # one for each month, and one for its harvests

GAME = record(
    floats="forecast inflation",  # inflation: the factor on opening prices
    integers="players step month slot ending",  # month: from 0; slot: steps taken this month
    rules=RULES,
    crops=(CROP, CROP_ROWS),
    curves=(CURVE, CROP_ROWS),
    markets=(MARKET, CROP_ROWS),
    drawn_from="i8",  # the first month in `draws`
    block="i8",  # the column of `draws` in use
    key=("u4", 8),  # of all luck
    noises=("f8", 8),  # of the month drawn last
    draws=("u4", (16, BLOCKS)),
    farms=(FARM, MAX_FARMS),  # last, so that a small game leaves the end of its record alone
)
