"""The board and card games of OpenSpiel, which share one interpreter."""

from collections.abc import Mapping, Sequence
from typing import Any

from croprl_league.games.interface import ACTIVE, INVALID, Json
from croprl_league.games.kaggle.engine import Move
from croprl_league.games.kaggle.episode import InterpretedEpisode
from croprl_league.games.kaggle.game import KaggleGame

_GIVES_UP = -2  # the submission by which a bot reports its own error
_LOST = -1  # the reward for an illegal move

# Kaggle's own needs `legalActions`, which the default settings leave out, and so loses with its first move.
_RANDOM = '''"""Plays any legal move."""

import json
import random

import kaggle_environments
import pyspiel

if GAME not in kaggle_environments.environments:
    kaggle_environments.make(GAME)  # some games register on first use


def agent(obs, config):
    if "playerId" not in obs:  # the first step only sets the game up
        return {"submission": -1}
    if "serializedGameAndState" in obs:
        legal = pyspiel.deserialize_game_and_state(obs.serializedGameAndState)[1].legal_actions(obs.playerId)
    else:  # Hanabi's arena hides its state, and lists the moves
        legal = [move["action"] for move in json.loads(obs.observationString)["table"]["legal_actions"]]
    return {"submission": random.choice(legal)}
'''


class OpenSpielEpisode(InterpretedEpisode):
    _illegal: Sequence[int] = ()  # the seats whose move ended the game

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        asked = [seat for seat, status in enumerate(self.statuses) if status == ACTIVE]
        super().step(actions, failures)
        env = self._engine.env
        if ACTIVE not in self.statuses and not env.os_state.is_terminal():
            losers = [seat for seat in asked if env.state[seat].reward == _LOST and env.state[seat].action]
            moves = {seat: env.state[seat].action["submission"] for seat in losers}
            self._illegal = [seat for seat, move in moves.items() if move not in env.os_state.legal_actions(seat)]
            self.complaints = {
                seat: f"{moves[seat]!r:.80} is illegal now, and loses the game." for seat in self._illegal
            }

    def _is_failure(self, move: Move) -> bool:
        return super()._is_failure(move) or move["action"]["submission"] == _GIVES_UP

    def illegal_actions(self, seat: int) -> dict[str, int]:
        return {"illegal_move": 1} if seat in self._illegal else {}


class OpenSpiel(KaggleGame):
    episode = OpenSpielEpisode
    counts_illegal_actions = True
    seed_limit = 2**31
    incidental_keys = KaggleGame.incidental_keys | {"timeTaken"}

    def bundled_bots(self) -> dict[str, bytes]:
        return {"random": _RANDOM.replace("GAME", repr(self.name)).encode()}

    def origin(self, replay: Json) -> tuple[Json, int | None]:
        settings, seed = super().origin(replay)
        return settings, 0 if seed is None and not self._has_chance() else seed

    def recorded_move(self, recorded: Json, failure: str | None) -> tuple[Any, str | None]:
        """It adds a key to a legal action, and ends a seat whose action fails the schema as DONE."""
        action = recorded.get("action")
        if isinstance(action, dict):
            return {key: value for key, value in action.items() if key != "actionString"}, None
        return action, failure or INVALID

    def _has_chance(self) -> bool:
        import pyspiel

        kind = pyspiel.load_game(self.sample.configuration.openSpielGameString).get_type()
        return bool(kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC)
