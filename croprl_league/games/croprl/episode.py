"""One game of CropRL in progress. Kaggle's interpreter and the league both play through this."""

import struct
from collections.abc import Mapping, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import Any

import msgspec
import numpy as np

from croprl_league.config.climates import as_chosen
from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import resolve
from croprl_league.games.croprl import accounts, events, observations
from croprl_league.games.croprl.actions import Action, explain, read_action
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.observations import action_ids, by_crop, own_values, public_values, queue, refusal
from croprl_league.games.croprl.rows import row_reader
from croprl_league.games.croprl.specification import OVERAGE_SECONDS, SECRET_KEY
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INVALID, Json, lasting
from croprl_league.sim import engine, flow, names
from croprl_league.sim.events import JOURNAL
from croprl_league.sim.state import Game

_IDLE = Action(names.WAIT, None, None)
_ID, _SEATS = itemgetter(0), range(names.MAX_FARMS)

# What changes with each step is kept as rows of values in these orders: they are cheaper to build and send than dicts.
_OWN_KEYS = (*observations.FARM_KEYS, "queued_tons", "expected_yield_potential", "current_interest_rate")
_OWN_KEYS += ("player", "remainingOverageTime", "legal_actions", "done", "last_action_error")
_STEP_KEYS = ("step", "current_step", "slots_left", "farms", "forum")


class CropEpisode:
    def __init__(self, settings: Json, seed: int, players: int) -> None:
        """`settings` must have been checked."""
        self.settings = {key: value for key, value in as_chosen(settings).items() if key != "seed"}
        self.seed = seed
        self.configuration = resolve(settings, seed)
        self.statuses = [ACTIVE] * players
        self.overage: list[float] = [OVERAGE_SECONDS] * players
        self.games = unopened_game(self.configuration, players)  # a batch of one
        engine.open_games(self.games, np.array([seed], np.int64))

        self._chosen = np.zeros((1, players), np.int64)
        self._outlooks = np.zeros((1, players), engine.OUTLOOK)
        self._journals = np.zeros(1, JOURNAL)
        self._told: events.Told = [(None, events.OPENED)]  # the step's events that no rule knows of
        self._choose = partial(struct.Struct(f"={players}q").pack_into, self._chosen.data, 0)
        self._prospects = row_reader(self._outlooks[0])
        self._observer = observations.Observer(self.games, self.configuration)
        self._actions = [_IDLE] * players
        self._forum: list[Json] = []
        self._month: Json = {}
        self._head: tuple[bytes, ...] = ()  # of this month's parcels
        self._own_keys = _OWN_KEYS + (("text",) if self.configuration["textObservation"] else ())
        self._packed_keys = msgspec.msgpack.encode((*self._observer.month(), *self._own_keys, *_STEP_KEYS))
        self._params_parcel = lasting(self.configuration["marketParams"])
        self._survey()

    @classmethod
    def resume(cls, state: Sequence[Json], settings: Json) -> "CropEpisode":
        """Go on from one step of a Kaggle replay. Its accounts start again from zero."""
        first = state[0]["observation"]
        episode = cls(settings, first[SECRET_KEY]["seed"], len(state))
        observations.restore_world(episode.games, first)
        observations.restore_secrets(episode.games, first[SECRET_KEY])
        for seat in state:
            observations.restore_farm(episode.games, seat["observation"])
        episode.statuses = [seat["status"] for seat in state]
        episode.overage = [seat["observation"]["remainingOverageTime"] for seat in state]
        episode._forum, episode._month = list(first["forum"]), {}
        episode._told = events.recorded(state)
        episode._survey()
        return episode

    @classmethod
    def from_record(cls, record: Game, settings: Json, seed: int) -> "CropEpisode":
        """A copy of a game that was played on bare arrays, and so has no forum."""
        episode = cls(settings, seed, int(record.players))
        episode.games[0] = record
        episode.games["farms"]["refusal"] = names.LEGAL  # the record doesn't keep the action that a refusal would name
        episode._month, episode._told = {}, []
        episode._survey()
        return episode

    @property
    def scores(self) -> list[float | None]:
        rows = zip(self.statuses, self._outlook_rows)
        return [None if status in FAILED else score for status, (_, _, score, _) in rows]

    def observation(self, seat: int) -> Json:
        seen = self._month.copy()
        seen.update(zip(self._own_keys, self._own[seat]))
        seen.update(zip(_STEP_KEYS, self._shared))
        seen["farms"] = [_public_farm(*public_values(farm)) for farm in self._farms]
        return seen

    def parcel(self, seat: int) -> Any:
        if not self._head:
            month = self._month | {"market": self._month["market"] | {"params": self._params_parcel}}
            self._head = (msgspec.msgpack.encode((*month.values(), self._packed_keys)),)
        return self._own[seat] + self._shared + self._head

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        self._told = []
        for seat, status in failures.items():
            if status != INVALID:  # an action that was dropped reads as None, and costs the penalty
                flow.forfeit(self.games[0], seat)
                self.statuses[seat] = status
                self._told.append((seat, {"kind": "forfeited", "status": status}))
        self._actions = [*map(read_action, actions)]
        if self.statuses.count(ACTIVE) < len(actions):
            self._actions = [one if status == ACTIVE else _IDLE for one, status in zip(self._actions, self.statuses)]
        self._choose(*(chosen := [*map(_ID, self._actions)]))
        if names.POST_MESSAGE in chosen:
            self._post()
        engine.play_games(self.games, self._chosen, self._outlooks, self._journals)
        self._observe()

    def state(self) -> list[Json]:
        secret = {"seed": self.seed, "settings": self.settings, **self._observer.secrets()}
        seen = [self.observation(0) | {SECRET_KEY: secret}, *(dict(zip(self._own_keys, own)) for own in self._own[1:])]
        infos = events.infos(self._told + events.from_journal(self._journals, self.complaints), len(seen))
        return [
            {"action": action.recorded, "reward": score, "info": info, "observation": own, "status": status}
            for action, score, info, own, status in zip(self._actions, self.scores, infos, seen, self.statuses)
        ]

    def rejection(self, seat: int) -> str | None:
        return None  # a bad action costs a penalty, and never the game

    def illegal_actions(self, seat: int) -> dict[str, int]:
        return accounts.refusals(self._journals["ledgers"][0, seat])

    def accounts(self, seat: int) -> dict[str, dict[str, float]]:
        return accounts.accounts(self.games[0], self.games[0].farms[seat], self._journals["ledgers"][0, seat])

    def _post(self) -> None:
        """Add this step's posts, as their authors' farms stand before it."""
        month = self._month["months_elapsed"]
        for seat, action in enumerate(self._actions):
            if action.id == names.POST_MESSAGE and action.id in (own := self.observation(seat))["legal_actions"]:
                store = f"{names.CROP_NAMES[own['stored_crop_type']]} {own['stored_amount']:.1f}"
                text = action.message or f"HOLDING {store if own['stored_crop_type'] else 'NOTHING'}"
                self._forum = [*self._forum, {"player": seat, "months_elapsed": month, "text": text}]
                self._told.append((seat, {"kind": "posted", "text": text}))

    def _survey(self) -> None:
        engine.survey_games(self.games, self._outlooks)
        self._observe()

    def _observe(self) -> None:
        step, month, slot, ending = observations.clock(*self._observer.game())
        if ending or month != self._month.get("months_elapsed"):
            self._month, self._head = self._observer.month(), ()
            self._forum = [post for post in self._forum if post["months_elapsed"] >= month - 1]
        self._own: list[tuple[Any, ...]] = []
        self.complaints: dict[int, str] = {}
        self._farms, self._outlook_rows, parcels = [*self._observer.farms()], [*self._prospects()], []
        for seat, farm, (potential, rate, _, legal), bank in zip(_SEATS, self._farms, self._outlook_rows, self.overage):
            if not legal and self.statuses[seat] == ACTIVE:
                self.statuses[seat] = DONE
            error = None
            if refusal(farm):
                error = self.complaints[seat] = explain(self._actions[seat], refusal(farm))
            queued = by_crop(queue(farm)) if any(queue(farm)) else {}
            derived = queued, potential, rate, seat, bank, [*action_ids(legal)], not legal, error
            self._own.append(own_values(farm) + derived)
            parcels.append(_farm_parcel(seat, public_values(farm)))
        slots = 0 if ending else self.configuration["actionSlots"] - slot
        self._shared = step, step, slots, parcels, self._forum
        if self.configuration["textObservation"]:
            for seat, own in enumerate(self._own):
                self._own[seat] = (*own, dashboard(self.observation(seat), self.configuration))


def _public_farm(crop: int, age: int, standing: int) -> Json:
    return {"active_crop_type": crop, "crop_age_months": age, "active": standing == names.PLAYING}


@cache
def _farm_parcel(seat: int, values: tuple[int, ...]) -> Any:
    """Few are different, so each bot decodes each of them once."""
    return lasting(_public_farm(*values), seat)
