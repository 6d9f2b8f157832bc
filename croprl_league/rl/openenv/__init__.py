"""CropRL for OpenEnv. Needs the `openenv` extra. Serve it with `python -m croprl_league.rl.openenv`."""

from croprl_league.rl.openenv.client import CropRLClient
from croprl_league.rl.openenv.models import CropAction, CropObservation, CropState

__all__ = ["CropAction", "CropObservation", "CropRLClient", "CropState"]
