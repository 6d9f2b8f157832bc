"""The class of the environments that we make, and of CropRL's whichever `make` made it."""

from copy import deepcopy
from typing import Any

from kaggle_environments.core import Environment
from kaggle_environments.utils import structify


class LeagueEnvironment(Environment):
    """Kaggle's environment, without three of its slips."""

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

    def render(self, **options: Any) -> Any:
        """In its default mode, Kaggle makes the text and doesn't print it."""
        if options.get("mode", "human") == "human":
            return print(super().render(mode="ansi"))
        return super().render(**options)
