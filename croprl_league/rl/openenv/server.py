"""The OpenEnv server: a game for each connection. Clients choose seeds and tasks, but no bot or setting."""

import uuid
from collections.abc import Mapping
from functools import partial
from typing import Any

from fastapi.responses import JSONResponse
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from croprl_league.errors import InputError, unknown
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.rendering import render_seat
from croprl_league.rl.envs.setups import Opponents, choose_setup
from croprl_league.rl.language import parse_reply, rules_prompt
from croprl_league.rl.openenv.models import CropAction, CropObservation, CropState
from croprl_league.sim.names import RULES_VERSION


class CropEnvironment(Environment[CropAction, CropObservation, CropState]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(
        self,
        opponents: Opponents = None,
        configuration: Mapping[str, Any] | None = None,
        sandbox: bool = True,
        task: str | None = None,
    ) -> None:
        super().__init__()
        self._hosts, self._sandbox, self._state = (configuration, opponents, task), sandbox, CropState()
        self._games: Games | None = None  # made on first use: OpenEnv makes environments just to read their metadata

    @property
    def state(self) -> CropState:
        return self._state

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, task_id: str | None = None, **others: Any
    ) -> CropObservation:
        """A `task_id` is played as the benchmark has it. Without one, the game is the host's."""
        for name in others:
            raise unknown("argument", name, ("seed", "episode_id", "task_id"), "reset")
        if not self._games or task_id != self._state.task_id:
            setup = choose_setup(1, *(self._hosts if task_id is None else (None, None, task_id)))
            games = Games(1, setup, sandbox=self._sandbox, keep_episodes=True)
            self.close()
            self._games, self._state = games, CropState(task_id=task_id)
        self._games.reset(seed)
        self._state = CropState(episode_id=episode_id or str(uuid.uuid4()), task_id=task_id)
        configuration = self._games.episode(0).configuration
        return _observation(
            self._games, truncated=False, rules=rules_prompt(configuration), configuration=configuration
        )

    def step(self, action: CropAction, timeout_s: float | None = None, **_: Any) -> CropObservation:
        if not self._games:
            raise InputError("Call reset() first.")
        chosen = {"action_id": action.action_id, "forum_message": action.forum_message}
        answer = parse_reply(action.reply, action.finish_reason) if action.action_id is None else chosen
        step = self._games.step_one([answer])
        seen = _observation(self._games, truncated=step.truncated.item(), reward=step.rewards.item())
        self._state.step_count, self._state.score = seen.obs["step"], self._games.episode(0).scores[0] or 0.0
        return seen

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Farm one field, and sell into a market shared with bots."
        return EnvironmentMetadata(name="croprl", description=description, version=RULES_VERSION)

    def close(self) -> None:
        if self._games:
            self._games.close()


def _observation(games: Games, **fields: Any) -> CropObservation:
    seen, text = games.episode(0).observation(0), render_seat(games, 0, 0)
    return CropObservation(text=text, legal_actions=seen["legal_actions"], obs=seen, done=seen["done"], **fields)


def create_app(
    opponents: Opponents = None,
    configuration: Mapping[str, Any] | None = None,
    sandbox: bool = True,
    max_sessions: int = 16,
    task: str | None = None,
) -> Any:
    """A FastAPI app. Bad bots or settings are refused now, not at the first connection."""
    Games(1, choose_setup(1, configuration, opponents, task), sandbox=sandbox).close()
    factory = partial(CropEnvironment, opponents, configuration, sandbox, task)
    app = create_fastapi_app(
        factory, CropAction, CropObservation, max_concurrent_envs=max_sessions, env_name="croprl", state_cls=CropState
    )
    app.add_exception_handler(InputError, lambda _, error: JSONResponse({"detail": str(error)}, status_code=400))
    return app
