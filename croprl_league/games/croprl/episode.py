"""One game of CropRL in progress. Kaggle's interpreter and the league both play through this."""

import struct
from collections.abc import Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from croprl_league.config.climates import as_chosen
from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import resolve
from croprl_league.games.croprl import accounts, events, observations
from croprl_league.games.croprl.actions import Action, explain, read_action
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.specification import OVERAGE_SECONDS, SECRET_KEY
from croprl_league.games.croprl.views import ViewReader
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INVALID, Json
from croprl_league.sim import engine, flow, names
from croprl_league.sim.events import JOURNAL
from croprl_league.sim.state import Game

_IDLE = Action(names.WAIT, None, None)
_ID = itemgetter(0)


class CropEpisode:
    def __init__(self, settings: Json, seed: int, players: int) -> None:
        """`settings` must have been checked."""
        self.settings = {key: value for key, value in as_chosen(settings).items() if key != "seed"}
        self.seed = seed
        self.configuration = resolve(settings, seed)
        self.statuses = [ACTIVE] * players
        self.overage: list[float] = [OVERAGE_SECONDS] * players
        unopened, self._observer = unopened_game(self.configuration, players), observations.Observer(players)
        self.games, self._outlooks = self._observer.games, self._observer.outlooks  # batches of one
        self.games[:] = unopened
        engine.open_games(self.games, np.array([seed], np.int64))

        self._chosen = np.zeros((1, players), np.int64)
        self._journals = np.zeros(1, JOURNAL)
        self._told: events.Told = [(None, events.OPENED)]  # the step's events that no rule knows of
        self._choose = partial(struct.Struct(f"={players}q").pack_into, self._chosen.data, 0)
        self._reader = ViewReader(self.configuration)
        self._month, self._scores = self.games["month"], self._outlooks["score"][0]  # these follow the record
        self._actions = [_IDLE] * players
        self._forum: list[Json] = []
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
        episode._forum = list(first["forum"])
        episode._told = events.recorded(state)
        episode._survey()
        return episode

    @classmethod
    def from_record(cls, record: Game, settings: Json, seed: int) -> "CropEpisode":
        """A copy of a game that was played on bare arrays, and so has no forum."""
        episode = cls(settings, seed, int(record.players))
        episode.games[0] = record
        episode.games["farms"]["refusal"] = names.LEGAL  # the record doesn't keep the action that a refusal would name
        episode._told = []
        episode._survey()
        return episode

    @property
    def scores(self) -> list[float | None]:
        return [None if status in FAILED else score for status, score in zip(self.statuses, self._scores.tolist())]

    def observation(self, seat: int) -> Json:
        return self._reader.read(self.parcel(seat))

    def parcel(self, seat: int) -> Any:
        width = self._observer.view_bytes
        view, error = self._views[seat * width : (seat + 1) * width], self.complaints.get(seat)
        return ViewReader.NAME, view, seat, self._banks[seat], error, self._dashboards.get(seat), self._forum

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
        self._observe(engine.play_games(self.games, self._chosen, self._outlooks, self._journals))

    def state(self) -> list[Json]:
        secret = {"seed": self.seed, "settings": self.settings, **self._observer.secrets()}
        seen = [
            self.observation(0) | {SECRET_KEY: secret},
            *map(self._reader.read_own, map(self.parcel, range(1, len(self.statuses)))),
        ]
        infos = events.infos(self._told + events.from_journal(self._journals, self.complaints), len(seen))
        return [
            {"action": action.recorded, "reward": score, "info": info, "observation": own, "status": status}
            for action, score, info, own, status in zip(self._actions, self.scores, infos, seen, self.statuses)
        ]

    def latest_posts(self) -> list[tuple[Any, str]]:
        """The seat and text of each that the last step added to the forum."""
        return [(seat, event["text"]) for seat, event in self._told if event["kind"] == "posted"]

    def rejection(self, seat: int) -> str | None:
        return None  # a bad action costs a penalty, and never the game

    def illegal_actions(self, seat: int) -> dict[str, int]:
        return accounts.refusals(self._journals["ledgers"][0, seat])

    def accounts(self, seat: int) -> dict[str, dict[str, float]]:
        return accounts.accounts(self.games[0], self.games["farms"][0, seat], self._journals["ledgers"][0, seat])

    def _post(self) -> None:
        """Add this step's posts, as their authors' farms stand before it."""
        month = self._month.item()
        for seat, action in enumerate(self._actions):
            if action.id == names.POST_MESSAGE and action.id in (own := self.observation(seat))["legal_actions"]:
                store = f"{names.CROP_NAMES[own['stored_crop_type']]} {own['stored_amount']:.1f}"
                text = action.message or f"HOLDING {store if own['stored_crop_type'] else 'NOTHING'}"
                self._forum = [*self._forum, {"player": seat, "months_elapsed": month, "text": text}]
                self._told.append((seat, {"kind": "posted", "text": text}))

    def _survey(self) -> None:
        engine.survey_games(self.games, self._outlooks)
        self._observe()

    def _observe(self, smooth: bool = False) -> None:
        self._views, self._banks = self._observer.views(), self.overage.copy()
        if self._forum and self._forum[0]["months_elapsed"] < (oldest := self._month.item() - 1):
            self._forum = [post for post in self._forum if post["months_elapsed"] >= oldest]
        self.complaints: dict[int, str] = {}
        self._dashboards: dict[int, str] = {}
        if not smooth:
            self._note_trouble()
        if self.configuration["textObservation"]:
            for seat in range(len(self.statuses)):
                self._dashboards[seat] = dashboard(self.observation(seat), self.configuration)

    def _note_trouble(self) -> None:
        refusals, legal = self.games["farms"]["refusal"][0].tolist(), self._outlooks["legal_actions"][0].tolist()
        for seat, status in enumerate(self.statuses):
            if refusals[seat]:
                self.complaints[seat] = explain(self._actions[seat], refusals[seat])
            if not legal[seat] and status == ACTIVE:
                self.statuses[seat] = DONE
