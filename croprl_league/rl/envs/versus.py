"""One learner in seat 0 against bots, who get all that they would in the league, the forum included."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from croprl_league.config.resolve import check_settings
from croprl_league.errors import InputError
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.games.interface import ACTIVE
from croprl_league.rl.envs.opponents import Opponent, Opponents
from croprl_league.rl.envs.schedule import Schedule
from croprl_league.sim import names

_ONLY_GAME = np.zeros(1, np.int64)


class Versus:
    def __init__(
        self, opponents: Opponent | Sequence[Opponent], configuration: Mapping[str, Any] | None, sandbox: bool
    ) -> None:
        given = list(opponents) if isinstance(opponents, Sequence) and not isinstance(opponents, str) else [opponents]
        self._settings, self._players = check_settings(configuration), 1 + len(given)
        self._schedule = Schedule(1, self._players, self._settings)
        self._opponents = Opponents(given, self._settings, sandbox)
        self._episode: CropEpisode | None = None

    @property
    def episode(self) -> CropEpisode:
        if self._episode is None:
            raise InputError("Call reset() first.")
        return self._episode

    def reset(self, seed: int | None) -> None:
        if seed is not None:
            self._schedule.restart(_ONLY_GAME, seed)
        self._episode = CropEpisode(self._settings, int(self._schedule.take(_ONLY_GAME)[0][0]), self._players)
        self._opponents.start(self._episode)

    def step(self, action: Any) -> tuple[float, bool, bool]:
        """The learner's reward, and whether it is terminated or truncated. Its game stops with its bankruptcy."""
        episode, reward = self.episode, 0.0
        if episode.statuses[0] == ACTIVE:
            actions, faults = self._opponents.act(episode)
            episode.step([action, *actions[1:]], faults)
            reward = episode.observation(0)["reward"]
        if episode.statuses[0] == ACTIVE:
            return reward, False, False
        game = episode.games[0]
        truncated = bool(game.ending == names.TRUNCATED and game.farms[0].standing == names.PLAYING)
        return reward, not truncated, truncated

    def dashboard(self) -> str:
        return dashboard(self.episode.observation(0), self.episode.configuration)

    def close(self) -> None:
        self._opponents.close()
