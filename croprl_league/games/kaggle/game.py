"""Any game of kaggle-environments, on its own unmodified interpreter."""

import contextlib
import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from croprl_league.config.resolve import as_mapping, check_against
from croprl_league.config.variants import Variant
from croprl_league.errors import InputError, unknown
from croprl_league.games import REGISTRY
from croprl_league.games.interface import Game, Json
from croprl_league.text import defuse

with contextlib.redirect_stdout(io.StringIO()):  # it prints a line for each of its games that lacks a library
    import kaggle_environments

    from croprl_league.games.kaggle.episode import InterpretedEpisode

_EPISODE_KEYS = ("id", "configuration", "steps", "rewards", "statuses", "info")

# A generated bot, so that a built-in agent is confined and timed like any other.
_BUILT_IN = '''"""Kaggle's built-in {agent} agent."""

import kaggle_environments

if {game!r} not in kaggle_environments.environments:
    kaggle_environments.make({game!r})  # some games register on first use
agent = kaggle_environments.environments[{game!r}]["agents"][{agent!r}]
'''


class KaggleGame(Game):
    def __init__(self, name: str) -> None:
        try:
            self._sample = kaggle_environments.make(name)
        except kaggle_environments.errors.InvalidArgument:
            raise unknown("game", name, [*REGISTRY, *kaggle_environments.environments]) from None
        self.name = name

    @property
    def version(self) -> str:
        return f"{self._sample.version} (kaggle-environments {kaggle_environments.__version__})"

    @property
    def seat_counts(self) -> Sequence[int]:
        return tuple(self._sample.specification.agents)

    def variants(self) -> dict[str, Variant]:
        return {"standard": Variant("The default game.", self.seat_counts[0])}

    def bundled_bots(self) -> dict[str, bytes]:
        return {agent: _BUILT_IN.format(game=self.name, agent=agent).encode() for agent in self._sample.agents}

    def settings_schema(self) -> dict[str, Json]:
        return dict(self._sample.specification.configuration)

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        return check_against(as_mapping(settings), self.settings_schema())

    def kaggle_configuration(self, settings: Json, seed: int) -> Json:
        """What to hand to Kaggle's `make` for this episode."""
        return settings | {"seed": seed} if "seed" in self._sample.specification.configuration else settings

    def start(self, settings: Json, seed: int, players: int) -> InterpretedEpisode:
        try:
            env = kaggle_environments.make(self.name, self.kaggle_configuration(settings, seed))
            if len(env.state) != players:
                env.reset(players)
        except Exception as error:
            raise InputError(f"{self.name} can't start with these settings: {error!r:.300}") from None
        return InterpretedEpisode(env)

    def replay_header(self) -> Json:
        return {key: value for key, value in self._sample.toJSON().items() if key not in _EPISODE_KEYS}

    def page(self, replay: Json | None) -> str:
        if replay is None:
            return str(self._sample.render(mode="html", environment=None))
        # Kaggle's pages embed the episode as it is, and this one may come from anywhere.
        episode = json.loads(defuse(json.dumps(replay, ensure_ascii=False)))
        names = episode.get("info", {}).get("TeamNames") or []
        if not isinstance(names, list):
            raise InputError("The replay is not a Kaggle episode: its info.TeamNames is not a list.")
        agents = [{"index": seat, "name": name} for seat, name in enumerate(names)]
        options = {"environment": episode, "agents": agents, "playing": True, "controls": True, "step": 0}
        return str(self._sample.render(mode="html", **options))

    def rulebook(self) -> str:
        path = kaggle_environments.utils.envs_path / self.name / "README.md"
        return str(path.read_text("utf-8")) if path.is_file() else f"See `{self.name}` in kaggle-environments."

    def kaggle_caveat(self, action_type: str) -> str | None:
        if action_type == "tuple" or action_type.startswith("numpy."):
            return f"It answers with a {action_type}. env.run disqualifies a bot whose action is not plain JSON."
        return None
