"""Builds observations from views. A view is the numbers that one seat may see, as bytes.

A bot's process reads its own views, which spares the runner building and encoding each observation. So this is light.
"""

from collections.abc import Callable, Sequence
from functools import cache
from struct import Struct
from typing import Any

from croprl_league.sim import names

Json = dict[str, Any]

# Observation keys that are a farm's fields just as they are, and their types: d is a float, and q an integer.
FARM_KEYS = {
    "current_water_level": ("water", "d"),
    "soil_nitrogen": ("nitrogen", "d"),
    "active_crop_type": ("crop", "q"),
    "crop_age_months": ("age", "q"),
    "crop_health": ("health", "d"),
    "stored_crop_type": ("stored_crop", "q"),
    "stored_amount": ("stored_tons", "d"),
    "stored_age_months": ("stored_age", "q"),
    "cash_balance": ("cash", "d"),
    "current_debt": ("debt", "d"),
    "loan_interest_rate": ("loan_rate", "d"),
    "current_land_price": ("land_value", "d"),
    "net_worth": ("net_worth", "d"),
    "months_overdrawn": ("months_overdrawn", "q"),
    "posts_this_month": ("posts", "q"),
    "total_penalties": ("penalties", "d"),
    "reward": ("reward", "d"),
}
_CROPS, _HYPE_CROPS = names.CROP_NAMES[1:], names.CROP_NAMES[names.FIRST_HYPE_CROP :]
PRICE_KEYS = [f"market_price_crop_{crop}" for crop in range(1, names.CROP_ROWS)]
_COST_KEYS = [f"cost_seed_{crop}" for crop in range(1, names.CROP_ROWS)] + ["cost_irrigate", "cost_fertilize"]
_OUTLOOK_KEYS = ["expected_yield_potential", "current_interest_rate"]
_MONTH_KEYS = ["months_elapsed", "current_month", "current_season", "expected_rainfall", "inflation_factor"]
_MONTH_KEYS += [*_COST_KEYS, *PRICE_KEYS, "market"]
_OWN_KEYS = [*FARM_KEYS, "queued_tons", *_OUTLOOK_KEYS, "player", "remainingOverageTime", "legal_actions", "done"]
_OWN_KEYS += ["last_action_error"]
_STEP_KEYS = ["step", "current_step", "slots_left", "farms", "forum"]

# A view, as observations.py fills it: the values of _NUMBER_KEYS; the slot, the ending and the legal actions as bits;
# the queues; the month; each farm's field. The last three stay packed until they change.
_QUEUES = Struct("=6d")  # tons, by crop
_FIELD = Struct("=qqq")  # of each farm: crop, age, standing
_HYPE = Struct("=qd")  # of each hype crop: phase, level
_CLEARING = Struct("=dd")  # of each crop: price, tons
_MONTH = Struct("=6d6dqdd96s48s")  # spots, backlogs, month, forecast, inflation, clearings, hype
_NUMBER_KEYS = [*FARM_KEYS, *_OUTLOOK_KEYS, "step", "current_step"]
_NUMBERS = "".join(code for _, code in FARM_KEYS.values()) + "ddqq"
_FIXED = f"={_NUMBERS}qqq{_QUEUES.size}s{_MONTH.size}s"
_VIEWS = [Struct(f"{_FIXED}{_FIELD.size * seats}s") for seats in range(1, names.MAX_FARMS + 1)]
_VIEW_OF_SIZE = {view.size: view for view in _VIEWS}
_NO_QUEUES = bytes(_QUEUES.size)


class ViewReader:
    """A parcel is (NAME, the view, the seat, its bank of seconds, its last error, its dashboard, the forum)."""

    NAME = "croprl"

    def __init__(self, configuration: Json, wrap: Callable[[Json], Any] = dict) -> None:
        self._wrap, self._slots = wrap, configuration["actionSlots"]
        self._curves = {name: dict(curve) for name, curve in configuration["marketParams"].items()}
        self._costs = [configuration["cropParams"][name]["seedCost"] for name in _CROPS]
        self._costs += configuration["costIrrigate"], configuration["costFertilize"]
        self._own_keys = _OWN_KEYS + ["text"] * configuration["textObservation"]
        self._blank: Json = dict.fromkeys(_MONTH_KEYS + self._own_keys + _STEP_KEYS)  # with this month's values
        self._farms: list[Any] = []
        self.forget()

    @classmethod
    def samples(cls) -> tuple[Json, list[Any]]:
        configuration = {"actionSlots": 1, "costIrrigate": 1, "costFertilize": 1, "textObservation": False}
        tables = {key: {name: {"seedCost": 1} for name in _CROPS} for key in ("marketParams", "cropParams")}
        views = [Struct("=q").pack(word) * (_VIEWS[0].size // 8) for word in (0, 1)]
        return configuration | tables, [(cls.NAME, view, 0, 60, None, None, []) for view in views]

    def forget(self) -> None:
        self._packed_month = self._packed_hype = self._packed_fields = b""
        self._params = self._wrap({name: self._wrap(curve.copy()) for name, curve in self._curves.items()})
        self._no_queues = self._wrap({})

    def read(self, parcel: Sequence[Any]) -> Json:
        _, view, seat, bank, error, text, forum = parcel
        values = _VIEW_OF_SIZE[len(view)].unpack(view)
        slot, ending, legal, queues, month, fields = values[-6:]
        if month != self._packed_month:
            self._read_month(month)
        if fields != self._packed_fields:
            self._read_fields(fields)
        seen = self._blank.copy()
        seen.update(zip(_NUMBER_KEYS, values))
        seen["queued_tons"] = self._no_queues if queues == _NO_QUEUES else self._wrap(_queued_tons(queues))
        seen["player"], seen["remainingOverageTime"], seen["last_action_error"] = seat, bank, error
        seen["legal_actions"], seen["done"] = [*_action_ids(legal)], not legal
        seen["slots_left"] = 0 if ending else self._slots - slot
        seen["farms"], seen["forum"] = self._farms.copy(), forum
        if text:
            seen["text"] = text
        return seen

    def read_own(self, parcel: Sequence[Any]) -> Json:
        """Without the keys that all seats share."""
        return dict(zip(self._own_keys, map(self.read(parcel).get, self._own_keys)))

    def _read_month(self, packed: bytes) -> None:
        self._packed_month, values, seen, wrap = packed, _MONTH.unpack(packed), self._blank, self._wrap
        month, seen["expected_rainfall"], inflation, clearings, hype = values[12:]
        seen["months_elapsed"], seen["current_month"] = month, month % 12 + 1
        seen["current_season"] = names.SEASON_NAMES[names.SEASON_OF_MONTH[month % 12]]
        seen.update(zip(PRICE_KEYS, values))
        if inflation != seen["inflation_factor"]:
            seen.update(zip(_COST_KEYS, map(inflation.__rmul__, self._costs)), inflation_factor=inflation)
        if hype != self._packed_hype:
            self._read_hype(hype)
        cleared, backlog = {}, {}
        for name, (price, tons), waiting in zip(_CROPS, _CLEARING.iter_unpack(clearings), values[6:]):
            cleared[name], backlog[name] = wrap({"price": price, "tons": tons}), waiting
        market = {"params": self._params, "last_clearing": wrap(cleared), "backlog": wrap(backlog), "hype": self._hype}
        seen["market"] = wrap(market)

    def _read_hype(self, packed: bytes) -> None:
        self._packed_hype, hype = packed, {}
        for name, (phase, level) in zip(_HYPE_CROPS, _HYPE.iter_unpack(packed)):
            hype[name] = self._wrap({"phase": names.HYPE_PHASE_NAMES[phase], "level": level})
        self._hype = self._wrap(hype)

    def _read_fields(self, packed: bytes) -> None:
        self._packed_fields, self._farms = packed, []
        for crop, age, standing in _FIELD.iter_unpack(packed):
            farm = {"active_crop_type": crop, "crop_age_months": age, "active": standing == names.PLAYING}
            self._farms.append(self._wrap(farm))


def _queued_tons(packed: bytes) -> dict[str, float]:
    return {name: tons for name, tons in zip(_CROPS, _QUEUES.unpack(packed)) if tons}


@cache
def _action_ids(bits: int) -> tuple[int, ...]:
    return tuple(action for action in range(names.ACTION_COUNT) if bits >> action & 1)
