"""CropRL for PettingZoo."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from pettingzoo import ParallelEnv

from croprl_league.errors import InputError, unknown
from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.rendering import checked_render_mode, render_seat
from croprl_league.sim.state import Array


class CropRLParallelEnv(ParallelEnv):
    """Agents are `player_0`, `player_1` and so on. A bankrupt one is terminated, and the others play on.

    Observation: `{"observation": the feature vector, "action_mask": int8 (15,)}`, as in PettingZoo's own games.
    Action: an id, or anything else that a bot may return. Reward: the game's own, in rupees.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "croprl_v0", "render_modes": ["ansi"]}

    def __init__(
        self, players: int = 4, configuration: Mapping[str, Any] | None = None, render_mode: str | None = None
    ) -> None:
        self._games = Games(1, players, configuration)
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self._chosen = np.zeros((1, players), np.int64)
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents, self.agents = list(self._seats), list[str]()
        self.observation_spaces = {agent: spaces.masked_observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.action_space() for agent in self._seats}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], dict[str, Any]]:
        step = self._games.reset(seed)
        self.agents = self.possible_agents[:]
        info = {agent: {"seed": int(self._games.seeds[0])} for agent in self.agents}
        return self._observations(step.seen, step.masks), info

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        self._read(actions)
        step = self._games.step(self._chosen)
        observations = self._observations(step.seen, step.masks)
        rewards, terminated, truncated = map(self._by_agent, (step.rewards, step.terminated, step.truncated))
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, {agent: {} for agent in observations}

    def render(self) -> str | None:
        if not self.render_mode:
            return None
        return "\n\n".join(render_seat(self._games, 0, seat) for seat in self._seats.values())

    def _read(self, actions: Mapping[str, Any]) -> None:
        if not actions.keys() <= self._seats.keys():
            raise unknown("agent", next(agent for agent in actions if agent not in self._seats), self._seats)
        for agent in self.agents:
            if agent not in actions:
                raise InputError(f"There is no action for {agent}. Give one for each of env.agents.")
            self._chosen[0, self._seats[agent]] = spaces.action_id(actions[agent])

    def _observations(self, seen: Array, masks: Array) -> dict[str, Any]:
        masks, seats = masks.view(np.int8), self._seats
        return {
            agent: {"observation": seen[0, seats[agent]], "action_mask": masks[0, seats[agent]]}
            for agent in self.agents
        }

    def _by_agent(self, values: Array) -> dict[str, Any]:
        by_seat = dict(zip(self._seats, values.tolist()[0], strict=True))
        return by_seat if len(by_seat) == len(self.agents) else {agent: by_seat[agent] for agent in self.agents}


parallel_env = CropRLParallelEnv
