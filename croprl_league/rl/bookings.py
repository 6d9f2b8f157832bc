"""Bookings as the forum carries them, in the bundled bots' form: `SELL CORN 7.5 MONTH 21`."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from croprl_league.rl.compiled.booking import booked_by, is_booking
from croprl_league.sim import names
from croprl_league.sim.state import Array

BOOKING = re.compile(rf"SELL ({'|'.join(names.CROP_NAMES[1:])}) [0-9]{{1,7}}(?:\.[0-9]+)? MONTH ([0-9]{{1,9}})")
UNBOOKED = -1


def note_bookings(booked: Array, text: str) -> None:
    """Enter a post in one farm's `booked` (CROP_ROWS,). A new booking of a crop replaces the last."""
    for name, month in BOOKING.findall(text):
        booked[names.CROP_NAMES.index(name)] = int(month)


def remembered_bookings(obs: Mapping[str, Any], memory: dict[str, Any]) -> Array:
    """All of this game's, (players, CROP_ROWS). They outlast the forum's two months, so `memory` keeps them."""
    if obs["current_step"] == 0 or "bookings" not in memory:
        memory["bookings"] = np.full((len(obs["farms"]), names.CROP_ROWS), UNBOOKED)
    for post in obs["forum"]:
        note_bookings(memory["bookings"][post["player"]], post["text"])
    return np.asarray(memory["bookings"])


def bot_action(action: int, obs: Mapping[str, Any], config: Mapping[str, Any]) -> Any:
    """What a bot returns for this id. A booking is for the tons in store, or else for a perfect crop."""
    if not is_booking(action):
        return int(action)
    crop, ahead = booked_by(action)
    name = names.CROP_NAMES[crop]
    tons = obs["stored_amount"] if obs["stored_crop_type"] == crop else config["cropParams"][name]["baseYieldTons"]
    text = f"SELL {name} {min(tons, 999_999):.1f} MONTH {obs['months_elapsed'] + ahead}"
    return {"action_id": names.POST_MESSAGE, "forum_message": text}
