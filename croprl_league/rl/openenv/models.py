"""What passes between an OpenEnv client and the server."""

from typing import Any

from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field, StrictInt


class CropAction(Action):
    """Give `action_id`, or a model's whole `reply`. What names no legal action costs the game's penalty."""

    action_id: StrictInt | str | None = Field(default=None, description="An action's id or name.")
    forum_message: str | None = Field(default=None, description="The text for POST_MESSAGE.")
    reply: str | None = Field(default=None, description="Free text to read the action from, if there is no action_id.")
    finish_reason: str | None = Field(default=None, description="The reply's. One that was cut off names no action.")


class CropObservation(Observation):
    text: str = Field(description="The dashboard.")
    legal_actions: list[int]
    truncated: bool = Field(description="Whether episodeSteps cut the game short. `done` is then true too.")
    obs: dict[str, Any] = Field(description="The observation as a bot gets it.")
    rules: str | None = Field(default=None, description="A short rules prompt. Only after a reset.")
    configuration: dict[str, Any] | None = Field(default=None, description="As a bot gets it. Only after a reset.")


class CropState(State):
    score: float = 0.0
    task_id: str | None = None
