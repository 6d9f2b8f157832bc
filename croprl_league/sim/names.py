"""The game's vocabulary. Plain integers, so that compiled and interpreted rules read them alike."""

RULES_VERSION = "1.0.0"  # changes with the game's behaviour, never for a speed-up

MAX_FARMS = 8
POSTS_PER_MONTH = 2
MESSAGE_LENGTH = 280

# Tables are indexed by crop id, so row 0 is the fallow field.
CROP_NAMES = ("FALLOW", "CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC")
FALLOW, CORN, WHEAT, CHICKPEA, MATCHA, QUINOA, TURMERIC = range(7)
CROP_ROWS = len(CROP_NAMES)
FIRST_HYPE_CROP = MATCHA

ACTION_NAMES = (
    "WAIT",
    "PLANT_CORN",
    "PLANT_WHEAT",
    "PLANT_CHICKPEA",
    "IRRIGATE",
    "FERTILIZE",
    "HARVEST_STORE",
    "HARVEST_SELL",
    "SELL_INVENTORY",
    "TAKE_LOAN",
    "REPAY_LOAN",
    "POST_MESSAGE",
    "PLANT_MATCHA",
    "PLANT_QUINOA",
    "PLANT_TURMERIC",
)
ACTION_COUNT = len(ACTION_NAMES)
WAIT = 0
IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY, TAKE_LOAN, REPAY_LOAN, POST_MESSAGE = range(4, 12)
PLANT_ACTIONS = (WAIT, 1, 2, 3, 12, 13, 14)  # by crop id
NO_ACTION = -1  # stands for anything that is not an action id

# Why an action is refused.
REFUSAL_NAMES = (
    "legal",
    "unreadable",
    "field_in_use",
    "no_cash",
    "no_crop",
    "crop_too_young",
    "empty_store",
    "in_debt",
    "no_debt",
    "post_limit",
)
LEGAL, UNREADABLE, FIELD_IN_USE, NO_CASH, NO_CROP, CROP_TOO_YOUNG, EMPTY_STORE, IN_DEBT, NO_DEBT, POST_LIMIT = range(10)

# A farm's accounts. Health is lost while a crop grows, and is turned into money when it is harvested.
OUTGOINGS = ("seeds", "irrigation", "fertilizer", "fixed_costs", "repaid")
LOSSES = ("slippage", "spoilage", "rot", "unripe", "drought", "thin_soil", "wrong_season", "interest")
LOST_HEALTH = ("health_lost_to_soil", "health_lost_to_drought", "health_lost_to_season")
LEDGER_LINES = (*OUTGOINGS, "borrowed", *LOSSES, "idle_months", *LOST_HEALTH, *CROP_NAMES, *REFUSAL_NAMES)

SEASON_NAMES = ("WINTER", "SPRING", "SUMMER", "MONSOON")
SEASON_OF_MONTH = (0, 1, 1, 2, 2, 3, 3, 3, 3, 0, 0, 0)  # from January

SHAPE_NAMES = ("linear", "sq", "sqrt", "log")
LINEAR, SQUARE, ROOT, LOG = range(4)

HYPE_PHASE_NAMES = ("DORMANT", "BUILDING", "PEAK", "COLLAPSING")
DORMANT, BUILDING, PEAK, COLLAPSING = range(4)

PLAYING, BANKRUPT, FORFEITED = range(3)  # a farm's standing
RUNNING, TERMINATED, TRUNCATED = range(3)  # a game's ending
