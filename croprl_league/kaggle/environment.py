"""The environment class that CropRL games have, whichever `make` made them."""

from copy import deepcopy
from typing import Any

from kaggle_environments.core import Environment
from kaggle_environments.utils import structify


class CropEnvironment(Environment):
    """Kaggle's environment, with two of its slips mended."""

    def clone(self) -> Any:
        twin = super().clone()
        twin.__class__, twin.info = type(self), deepcopy(self.info)  # Kaggle drops `info`, and the seed with it
        return twin

    def train(self, agents: list[Any] | None = None) -> Any:
        """Kaggle adds shared keys and removes hidden ones as items only, so attributes have to be made afresh."""
        trainer = super().train(agents)
        return structify(
            {"reset": lambda: structify(trainer.reset()), "step": lambda action: structify(trainer.step(action))}
        )
