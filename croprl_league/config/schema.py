"""Every setting of CropRL: its meaning, bounds and default."""

from functools import cache

from croprl_league.config import tables
from croprl_league.config.climates import climate_settings_schema
from croprl_league.config.market import CROPRL_PRICES, table_schema
from croprl_league.config.validation import Schema, integer, number
from croprl_league.seeds import MAX_SEED
from croprl_league.sim.names import SEASON_NAMES

MONEY = 1e9
MAX_MONTHS = 1200
MAX_SLOTS = 16
DAY = 86400

SEED = integer("Decides all luck, and is hidden from bots. Without one, each game draws its own.", 0, MAX_SEED) | {
    "type": ["integer", "null"],
    "default": None,
}

# No default, because Kaggle would fill it in and hide that difficulty should decide.
_BY_DIFFICULTY = {"type": ["number", "null"]}

CROP_COLUMNS = {
    "seedCost": number("The price of planting.", 0, MONEY),
    "growthMonths": integer("Months from planting to full ripeness.", 1, 60),
    "baseYieldTons": number("The tons from a perfect crop.", 0, 1e6),
    "nitrogenImpact": number("The change in soil nitrogen in each growing month.", -1, 1),
    "minimumNitrogen": number("The nitrogen below which growth collapses.", 0, 0.99),
    "optimalWaterLevel": number("The water for full growth, and the most that the field then holds.", 0.01, 1),
    "waterUtilised": number("The water used each month.", 0, 1),
    "irrigateAmount": number("The water that one IRRIGATE adds.", 0, 1),
    "optimalSeasons": {
        "description": "The seasons in which it grows at full strength.",
        "type": ["array"],
        "items": {"enum": list(SEASON_NAMES)},
        "uniqueItems": True,
    },
    "hypePremium": number("The factor on the target price at full hype. Only crops 4 to 6 get hype.", 0.1, 10),
}


@cache
def settings_schema() -> dict[str, Schema]:
    return {
        "maxMonths": integer("The length of the game in months.", 1, MAX_MONTHS, 60),
        "actionSlots": integer("The most steps in a month.", 1, MAX_SLOTS, 4),
        "episodeSteps": integer("Cuts the game after this many steps less one.", 2, 10**9, MAX_MONTHS * MAX_SLOTS + 1),
        "actTimeout": number("Seconds for each step. A bot's overage bank pays for any more.", 0, DAY, 1),
        "runTimeout": number("Seconds for a whole game under Kaggle's env.run.", 0, 365 * DAY, DAY),
        "maxLogLength": integer("The characters of a bot's output that env.run keeps for a step.", 0, 10**9),
        "seed": SEED,
        "textObservation": {
            "description": "Adds a dashboard, `text`, to observations.",
            "type": "boolean",
            "default": False,
        },
        "difficulty": {
            "description": "Sets initialCash and baseInterestRate where they are not given.",
            "type": "string",
            "enum": list(tables.DIFFICULTIES),
            "default": "medium",
        },
        "initialCash": number("Each farmer's cash at the start.", 0, MONEY) | _BY_DIFFICULTY,
        "baseInterestRate": number("The yearly interest on a loan, before adjustments. 0 means none at all.", 0, 2)
        | _BY_DIFFICULTY,
        "loanChunk": number("The size of a loan.", 0, MONEY, 5000),
        "baseLandPrice": number("The value of a field whose nitrogen is 1.", 0, MONEY, 10000),
        "monthlyFixedCost": number("Paid at each month end.", 0, MONEY, 200),
        "costIrrigate": number("The price of IRRIGATE.", 0, MONEY, 300),
        "costFertilize": number("The price of FERTILIZE.", 0, MONEY, 400),
        "inflationRate": number("The rise in prices and costs in each January after the first.", 0, 1, 0.03),
        "invalidActionPenalty": number("Added to the score for an illegal or unreadable action.", -MONEY, 0, -50),
        "bankruptcyPenalty": number("Added to the score on bankruptcy.", -MONEY, 0, -1000),
        "cropParams": table_schema("Changes to the crop table.", list(tables.CROP_PARAMS), CROP_COLUMNS)
        | {"default": tables.CROP_PARAMS},
        "initialSoilNitrogen": number("Each field's nitrogen at the start.", 0, 1, 1.0),
        "fertilizeNitrogenBoost": number("The nitrogen that FERTILIZE adds.", 0, 1, 0.15),
        "naturalNitrogenRecovery": number("The nitrogen that every field regains each month.", 0, 1, 0.01),
        "offSeasonMultiplier": number("The factor on a month's growth outside the crop's seasons.", 0, 1, 0.4),
        "yieldSigma": number("The spread of harvest luck.", 0, 1, 0.10),
        "maxStorageAge": integer("A store older than this many months spoils.", 0, MAX_MONTHS, 6),
        "storageLoss": number("The fraction of a store that is lost each month.", 0, 1, 0.02),
        "weatherSeasonalBaselines": {
            "description": "The mean forecast of rain in each season.",
            "title": "season",
            "type": ["object"],
            "properties": {season: number("Its mean forecast.", 0, 1) for season in SEASON_NAMES},
            "default": tables.WEATHER_BASELINES,
        },
        "weatherSigma": number("The spread of the forecast around the season's baseline.", 0, 1, 0.15),
        "weatherSigmaRealisation": number("The spread of the rain around the forecast.", 0, 1, 0.05),
        **climate_settings_schema(CROPRL_PRICES),
        "marketSeasonalMultipliers": {
            "description": "The factor on target prices in each month, from January.",
            "type": ["array"],
            "items": number("A month's factor.", 0.01, 10),
            "minItems": 12,
            "maxItems": 12,
            "default": tables.SEASONAL_MULTIPLIERS,
        },
        "marketPriceSigma": number("The spread of a spot price's monthly move.", 0, 1, 0.10),
        "priceReversionSpeed": number("How strongly spot is pulled to its target.", 0, 1, 0.3),
        "demandShockProbability": number("The chance each month that one crop's price jumps or drops.", 0, 1, 0.08),
        "hypeProbability": number("The chance each month that a dormant hype crop starts building.", 0, 1, 0.05),
        "clearingFloor": number("The lowest clearing price, as a fraction of spot.", 0, 1, 0.25),
        "supplyCarryOver": number("The fraction of a month's supply that stays as backlog.", 0, 1, 0.65),
    }
