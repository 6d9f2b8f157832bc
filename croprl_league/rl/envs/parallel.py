"""CropRL for PettingZoo."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from pettingzoo import ParallelEnv

from croprl_league.errors import InputError, unknown
from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.rendering import checked_render_mode, render_seat
from croprl_league.rl.envs.setups import choose_setup
from croprl_league.rl.envs.steps import Step
from croprl_league.sim.names import BANKRUPT
from croprl_league.sim.state import Array


class CropRLParallelEnv(ParallelEnv):
    """Agents are `player_0`, `player_1` and so on.

    Observation: `{"observation": the feature vector, "action_mask": int8 (actions,)}`, as in PettingZoo's own games.
    If `flat`, it is the vector alone, and the mask is in the info. `state()` is all seats' vectors, end to end.
    Action: an id, or anything else that a bot may return. Reward: the game's own, in rupees.
    Ending: all agents end together, as vector wrappers need. Until then a bankrupt one has `info["bankrupt"]`,
    rewards of 0, and only WAIT in its mask.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "croprl_v0", "render_modes": ["ansi"]}

    def __init__(
        self,
        players: int = 4,
        configuration: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        *,
        forum: bool = False,
        flat: bool = False,
    ) -> None:
        setup = choose_setup(players, configuration, None, None)
        self._games, players = Games(1, setup, forum=forum, keep_episodes=forum), setup.learners
        self._flat, self._state = flat, np.zeros(0, np.float32)
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents, self.agents = [f"player_{seat}" for seat in range(players)], list[str]()
        seen = spaces.observation_space if flat else spaces.masked_observation_space
        self.observation_spaces = {agent: seen(forum) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space(forum) for agent in self.possible_agents}
        self.state_space = spaces.observation_space(forum, players)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], dict[str, Any]]:
        step = self._games.reset(seed)
        self.agents = self.possible_agents[:]
        return self._told(step, [{"seed": int(self._games.seeds[0])} for _ in self.agents])

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        agents = self.possible_agents
        if not (self.agents and type(actions) is dict and actions.keys() == self.action_spaces.keys()):
            self._check(actions)
            if self._games.started and not self.agents:
                return {}, {}, {}, {}, {}
        step = self._games.step_one(list(map(actions.get, agents)))
        ended = bankrupt = step.terminated.tolist()[0]
        if over := step.over.item():
            bankrupt = (self._games.records["farms"]["standing"][0, : len(agents)] == BANKRUPT).tolist()
        observations, infos = self._told(step, [{"bankrupt": out} for out in bankrupt])
        self.agents = [] if over else self.agents
        rewards = dict(zip(agents, step.rewards.tolist()[0]))
        if not over:
            return observations, rewards, dict.fromkeys(agents, False), dict.fromkeys(agents, False), infos
        return observations, rewards, dict(zip(agents, ended)), dict(zip(agents, step.truncated.tolist()[0])), infos

    def state(self) -> Array:
        if not self._games.started:
            raise InputError("Call reset() before state().")
        return self._state.flatten()

    def render(self) -> str | None:
        if not self.render_mode:
            return None
        return "\n\n".join(render_seat(self._games, 0, seat) for seat in range(self.max_num_agents))

    def _check(self, actions: Any) -> None:
        agents = self.possible_agents
        if not isinstance(actions, Mapping):
            raise InputError(f"The actions are {actions!r:.80}, but must be a dict, as {{{agents[0]!r}: 0}}.")
        for agent in actions.keys() - agents:
            raise unknown("agent", agent, agents)
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"There is no action for {missing[0]}. Give one for each of env.agents.")

    def _told(self, step: Step, infos: list[dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
        self._state, seen, masks, observations = step.seen, step.seen[0], step.masks.view(np.int8)[0], {}
        for seat, agent in enumerate(self.agents):
            if self._flat:
                observations[agent], infos[seat]["action_mask"] = seen[seat], masks[seat]
            else:
                observations[agent] = {"observation": seen[seat], "action_mask": masks[seat]}
        return observations, dict(zip(self.agents, infos))


parallel_env = CropRLParallelEnv
