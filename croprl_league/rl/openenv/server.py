"""The OpenEnv server: a game for each connection. Clients choose seeds; bots and settings are the host's alone."""

import uuid
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from fastapi.responses import JSONResponse
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from croprl_league.errors import InputError
from croprl_league.rl.envs.opponents import Opponent
from croprl_league.rl.envs.versus import Versus
from croprl_league.rl.language import parse_reply, rules_prompt
from croprl_league.rl.openenv.models import CropAction, CropObservation, CropState
from croprl_league.sim.names import RULES_VERSION


class CropEnvironment(Environment[CropAction, CropObservation, CropState]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(
        self, opponents: Sequence[Opponent] = (), configuration: Mapping[str, Any] | None = None, sandbox: bool = True
    ) -> None:
        super().__init__()
        self._arguments, self._state = (opponents, configuration, sandbox), CropState()

    @cached_property
    def _game(self) -> Versus:
        """Made on first use, because OpenEnv makes environments just to ask for their metadata."""
        return Versus(*self._arguments)

    @property
    def state(self) -> CropState:
        return self._state

    def reset(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> CropObservation:
        self._game.reset(seed)
        self._state = CropState(episode_id=episode_id or str(uuid.uuid4()))
        configuration = self._game.episode.configuration
        return self._observation(truncated=False, rules=rules_prompt(configuration), configuration=configuration)

    def step(self, action: CropAction, timeout_s: float | None = None, **_: Any) -> CropObservation:
        chosen = {"action_id": action.action_id, "forum_message": action.forum_message}
        answer = parse_reply(action.reply, action.finish_reason) if action.action_id is None else chosen
        reward, _ended, truncated = self._game.step(answer)
        observation = self._observation(truncated=truncated, reward=reward)
        self._state.step_count, self._state.score = observation.obs["step"], self._game.episode.scores[0] or 0.0
        return observation

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Farm one field, and sell into a market shared with bots."
        return EnvironmentMetadata(name="croprl", description=description, version=RULES_VERSION)

    def close(self) -> None:
        if "_game" in vars(self):
            self._game.close()

    def _observation(self, **fields: Any) -> CropObservation:
        seen, text = self._game.episode.observation(0), self._game.dashboard()
        return CropObservation(text=text, legal_actions=seen["legal_actions"], obs=seen, done=seen["done"], **fields)


def create_app(
    opponents: Sequence[Opponent] = (),
    configuration: Mapping[str, Any] | None = None,
    sandbox: bool = True,
    max_sessions: int = 16,
) -> Any:
    """A FastAPI app. Bad bots or settings are refused now, not at the first connection."""
    Versus(opponents, configuration, sandbox).close()
    factory = partial(CropEnvironment, opponents, configuration, sandbox)
    app = create_fastapi_app(
        factory, CropAction, CropObservation, max_concurrent_envs=max_sessions, env_name="croprl", state_cls=CropState
    )
    app.add_exception_handler(InputError, lambda _, error: JSONResponse({"detail": str(error)}, status_code=400))
    return app
