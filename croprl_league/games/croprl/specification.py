"""CropRL's specification, in the form that kaggle-environments reads and writes into replays."""

from croprl_league.config.schema import settings_schema
from croprl_league.games.interface import Json
from croprl_league.sim.names import MAX_FARMS, RULES_VERSION

OVERAGE_SECONDS = 60
SECRET_KEY = "secret"

_SHARED = {
    "step": ("integer", "Steps played so far."),
    "current_step": ("integer", "The same as step."),
    "months_elapsed": ("integer", "Months that have ended: 0 in the first month, maxMonths - 1 in the last."),
    "current_month": ("integer", "The calendar month, from 1 for January."),
    "current_season": ("string", "WINTER, SPRING, SUMMER or MONSOON."),
    "slots_left": ("integer", "The most steps left in this month, this one included."),
    "expected_rainfall": ("number", "This month's forecast, from 0 to 1."),
    "inflation_factor": ("number", "Today's prices and costs as a multiple of the first year's."),
    **{f"cost_seed_{crop}": ("number", "Today's price of planting the crop with this id.") for crop in range(1, 7)},
    "cost_irrigate": ("number", "Today's price of IRRIGATE."),
    "cost_fertilize": ("number", "Today's price of FERTILIZE."),
    **{
        f"market_price_crop_{crop}": ("number", "The spot price per ton of the crop with this id.")
        for crop in range(1, 7)
    },
    "market": ("object", "params, last_clearing, backlog and hype, each by crop name."),
    "farms": ("array", "For each seat: active_crop_type, crop_age_months, and active, which is false once it is out."),
    "forum": ("array", "The posts of this month and the last, oldest first: player, months_elapsed, text."),
}

_OWN = {
    "player": ("integer", "Your seat, from 0."),
    "current_water_level": ("number", "The water in your field."),
    "soil_nitrogen": ("number", "The nitrogen in your field, from 0 to 1."),
    "active_crop_type": ("integer", "The id of your standing crop, or 0."),
    "crop_age_months": ("integer", "The month ends since it was planted."),
    "crop_health": ("number", "The sum of its growing months' factors."),
    "expected_yield_potential": ("number", "What a harvest now would give before luck, as a share of baseYieldTons."),
    "stored_crop_type": ("integer", "The id of the crop in your store, or 0."),
    "stored_amount": ("number", "The tons in your store."),
    "stored_age_months": ("integer", "The month ends since they were stored."),
    "queued_tons": ("object", "What you will sell at this month's clearing, by crop name. Only crops that you queued."),
    "cash_balance": ("number", "Your cash."),
    "current_debt": ("number", "What you owe."),
    "loan_interest_rate": ("number", "The yearly rate locked into your loan, or 0."),
    "current_interest_rate": ("number", "The yearly rate on offer to you."),
    "current_land_price": ("number", "What your land is worth: baseLandPrice, inflated, times your nitrogen."),
    "net_worth": ("number", "Cash + land + goods at spot - debt."),
    "months_overdrawn": ("integer", "Month ends in a row with your cash below zero. At 2 you are bankrupt."),
    "posts_this_month": ("integer", "How often you have posted this month."),
    "total_penalties": ("number", "The sum of your penalties so far: 0 or less."),
    "reward": ("number", "Your reward for the last step."),
    "done": ("boolean", "Whether your game is over."),
    "last_action_error": (["string", "null"], "Why your last action was refused, or null."),
    "legal_actions": ("array", "The ids that are legal now, in order."),
    "text": ("string", "These facts as a dashboard. Only with textObservation."),
}

# Any other key, at any depth, raises in Kaggle's Struct and would void the game. The rule is not under "$defs",
# which Kaggle would check against the metaschema again for every action.
_AGAIN = {"$ref": "#/plainKeys"}
_KEYS_THAT_KAGGLE_CAN_HOLD = {
    "$id": "action",
    **_AGAIN,
    "plainKeys": {
        "propertyNames": {"type": "string", "not": {"const": "self"}},
        "additionalProperties": _AGAIN,
        "unevaluatedItems": _AGAIN,  # a Struct drops the key "items"
    },
}


def observation_schema() -> dict[str, Json]:
    schema: dict[str, Json] = {
        # No minimum: with Kaggle's 0, clone() raises once a bot has timed out.
        "remainingOverageTime": {
            "description": "Your bank of seconds for steps that take longer than actTimeout.",
            "type": "number",
            "default": OVERAGE_SECONDS,
        },
        SECRET_KEY: {
            "description": "What is needed to go on from this step, the seed included. Bots never see it.",
            "type": "object",
            "hidden": True,
        },
    }
    schema |= {key: {"description": text, "type": kind, "shared": True} for key, (kind, text) in _SHARED.items()}
    return schema | {key: {"description": text, "type": kind} for key, (kind, text) in _OWN.items()}


def specification() -> Json:
    return {
        "name": "croprl",
        "title": "CropRL",
        "description": "Farmers grow six crops, sell into one market that they can flood, and bluff on a forum.",
        "version": RULES_VERSION,
        "agents": list(range(1, MAX_FARMS + 1)),
        "configuration": settings_schema(),
        "observation": observation_schema(),
        "info": {},
        # Every type and no default, or Kaggle would disqualify a bot for a bad action and read None as WAIT.
        "action": {
            "description": 'An id from 0 to 14, its name, or {"action_id": 11, "forum_message": "..."}.',
            "type": ["integer", "number", "string", "object", "array", "boolean", "null"],
            **_KEYS_THAT_KAGGLE_CAN_HOLD,
            "default": None,
        },
        # No default, or clone() would turn a failed bot's null into 0.
        "reward": {"description": "The score so far: profit plus penalties.", "type": "number", "default": None},
    }
