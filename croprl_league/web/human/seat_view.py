"""One step of a game, in a replay's form, with only what one seat may see.

Each part is picked by name, so whatever a later release adds to the state stays secret until it is named here.
"""

from collections.abc import Mapping, Sequence

from croprl_league.games.croprl.events import FARM_KEY, VILLAGE_KEY
from croprl_league.games.croprl.specification import observation_schema
from croprl_league.games.interface import ACTIVE, DONE, Episode, Json

_SHARED_KEYS = [key for key, entry in observation_schema().items() if entry.get("shared")]

# What a bot could tell from its observations. The rain that fell and the size of a shock are not among that.
_OF_THE_VILLAGE = {
    "opened": ("crops",),
    "month_ended": (),
    "cleared": ("crop", "tons", "price", "spot", "backlog"),
    "hype": ("crop", "phase"),
}
_OF_A_RIVAL = {"planted": ("crop",), "harvested": ("crop",), "rotting": ("crop",), "posted": ("text",)}
_DEPARTURES = ("bankrupt", "forfeited")


def seen_from(episode: Episode, seat: int) -> list[Json]:
    seen, state = episode.observation(seat), episode.state()
    entries = [_rival(farm, whole["info"].get(FARM_KEY, [])) for farm, whole in zip(seen["farms"], state, strict=True)]
    entries[seat] = {key: state[seat][key] for key in ("action", "reward", "status")} | {
        "observation": {key: value for key, value in seen.items() if key not in _SHARED_KEYS},
        "info": {FARM_KEY: state[seat]["info"].get(FARM_KEY, [])},
    }
    entries[0]["observation"] |= {key: seen[key] for key in _SHARED_KEYS}
    entries[0]["info"][VILLAGE_KEY] = _picked(state[0]["info"].get(VILLAGE_KEY, []), _OF_THE_VILLAGE)
    return entries


def _rival(farm: Json, events: list[Json]) -> Json:
    public = _picked(events, _OF_A_RIVAL) + [{"kind": "left"} for event in events if event["kind"] in _DEPARTURES]
    return {
        "reward": None,
        "status": ACTIVE if farm["active"] else DONE,
        "observation": {key: farm[key] for key in ("active_crop_type", "crop_age_months")},
        "info": {FARM_KEY: public},
    }


def _picked(events: list[Json], keys: Mapping[str, Sequence[str]]) -> list[Json]:
    return [{key: event[key] for key in ("kind", *keys[event["kind"]])} for event in events if event["kind"] in keys]
