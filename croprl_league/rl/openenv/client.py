"""The typed OpenEnv client."""

from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient

from croprl_league.rl.openenv.models import CropAction, CropObservation, CropState


class CropRLClient(EnvClient[CropAction, CropObservation, CropState]):
    """Asynchronous, like all OpenEnv clients: `.sync()` gives a blocking one."""

    def _step_payload(self, action: CropAction) -> dict[str, Any]:
        return dict(action.model_dump(exclude_none=True))

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[CropObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(CropObservation(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> CropState:
        return CropState(**payload)
