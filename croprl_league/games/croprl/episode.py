"""One game of CropRL in progress. Kaggle's interpreter and the league both play through this."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from croprl_league.config.climates import as_chosen
from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import resolve
from croprl_league.games.croprl import accounts, events, observations
from croprl_league.games.croprl.actions import Action, explain, read_action
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.specification import OVERAGE_SECONDS, SECRET_KEY
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INVALID, Json, lasting
from croprl_league.sim import engine, flow, names
from croprl_league.sim.events import JOURNAL
from croprl_league.sim.state import Game

_IDLE = Action(names.WAIT, None, None)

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
        self._clock = self.games[["step", "month", "slot", "ending"]]
        self._verdicts = self.games["farms"][0, :players][["standing", "refusal", "crop", "age"]]
        self._observer = observations.Observer(self.games, self.configuration)
        self._actions = [_IDLE] * players
        self._forum: list[Json] = []
        self._month: Json = {}
        self._month_parcel: Any = None
        self._own_keys = _OWN_KEYS + (("text",) if self.configuration["textObservation"] else ())
        self._keys = self._own_keys + _STEP_KEYS
        self._keys_parcel, self._params_parcel = lasting(self._keys), lasting(self.configuration["marketParams"])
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

    def observation(self, seat: int) -> Json:
        seen = self._month.copy()
        seen.update(zip(self._keys, self._own[seat] + self._shared))
        return seen

    def parcel(self, seat: int) -> Any:
        if self._month_parcel is None:
            market = self._month["market"]
            market = market | {"params": self._params_parcel, "hype": lasting(market["hype"])}
            self._month_parcel = lasting(self._month | {"market": market})
        return self._month_parcel, self._keys_parcel, self._own[seat] + self._shared_parcel

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        self._told = []
        for seat, status in failures.items():
            if status != INVALID:  # an action that was dropped reads as None, and costs the penalty
                flow.forfeit(self.games[0], seat)
                self.statuses[seat] = status
                self._told.append((seat, {"kind": "forfeited", "status": status}))
        self._actions = [
            read_action(action) if status == ACTIVE else _IDLE for action, status in zip(actions, self.statuses)
        ]
        self._chosen[0] = chosen = [action.id for action in self._actions]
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
        step, month, slot, ending = self._clock.item()
        if ending or month != self._month.get("months_elapsed"):
            self._month, self._month_parcel = self._observer.month(), None
            self._forum = [post for post in self._forum if post["months_elapsed"] >= month - 1]
        self._own: list[tuple[Any, ...]] = []
        self.scores: list[float | None] = []
        self.complaints: dict[int, str] = {}
        farms, farm_parcels = [], []
        rows = zip(self._observer.farms(), self._outlooks[0].tolist(), self._verdicts.tolist())
        for seat, (own, (potential, rate, score, legal), (standing, refusal, crop, age)) in enumerate(rows):
            if not legal and self.statuses[seat] == ACTIVE:
                self.statuses[seat] = DONE
            self.scores.append(None if self.statuses[seat] in FAILED else score)
            error = None
            if refusal:
                error = self.complaints[seat] = explain(self._actions[seat], refusal)
            choices = list(observations.action_ids(legal))
            self._own.append((*own, potential, rate, seat, self.overage[seat], choices, not legal, error))
            farms.append(_public_farm(crop, age, standing))
            farm_parcels.append(_farm_parcel(seat, crop, age, standing))
        clock = step, step, 0 if ending else self.configuration["actionSlots"] - slot
        self._shared, self._shared_parcel = (*clock, farms, self._forum), (*clock, farm_parcels, self._forum)
        if self.configuration["textObservation"]:
            for seat, own in enumerate(self._own):
                seen = self._month | dict(zip(_OWN_KEYS + _STEP_KEYS, own + self._shared))
                self._own[seat] = (*own, dashboard(seen, self.configuration))


def _public_farm(crop: int, age: int, standing: int) -> Json:
    return {"active_crop_type": crop, "crop_age_months": age, "active": standing == names.PLAYING}


@cache
def _farm_parcel(seat: int, crop: int, age: int, standing: int) -> Any:
    """Few are different, so each bot decodes each of them once."""
    return lasting(_public_farm(crop, age, standing), seat)
