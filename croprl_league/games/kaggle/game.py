"""Any game of kaggle-environments, on its own unmodified interpreter."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, cast

from croprl_league.config.resolve import as_mapping, check_against
from croprl_league.config.schema import SEED
from croprl_league.config.variants import Variant
from croprl_league.errors import InputError
from croprl_league.games.interface import Episode, Game, Json
from croprl_league.games.kaggle.engine import Engine, plain
from croprl_league.games.kaggle.episode import InterpretedEpisode
from croprl_league.games.kaggle.library import kaggle_environments, quietly
from croprl_league.games.pages import page_data, plain_page

_EPISODE_KEYS = ("id", "configuration", "steps", "rewards", "statuses", "info")
_SEED_KEYS = ("seed", "randomSeed")

# A generated bot, so that a built-in agent is confined and timed like any other.
BUILT_IN = '''"""Kaggle's built-in {agent} agent."""

import kaggle_environments

if {game!r} not in kaggle_environments.environments:
    kaggle_environments.make({game!r})  # some games register on first use
agent = kaggle_environments.environments[{game!r}]["agents"][{agent!r}]
'''


class KaggleGame(Game):
    engine: type[Engine] = Engine
    episode: type[InterpretedEpisode] = InterpretedEpisode
    usual_players: int | None = None  # where the competition had more than the fewest that make a contest
    seed_limit: int | None = None  # where the game can't take every seed of ours
    uses_global_luck = False  # of `random` or numpy, which Kaggle's runner leaves unseeded
    incidental_keys = frozenset(_SEED_KEYS)  # the league keeps a seed in `info`, and Kaggle may in the configuration

    def __init__(self, name: str) -> None:
        self.name = name

    def obstacle(self) -> str | None:
        """Why the game can't be played on this machine, found without starting it."""
        return None

    @cached_property
    def sample(self) -> Any:
        """An environment with the default settings. All that needs the game to run fails here, by name."""
        try:
            if not (reason := self.obstacle()):
                return quietly(kaggle_environments.make, self.name)
        except Exception as error:
            reason = f"it fails to load, with {error!r:.300}"
        raise InputError(f"{self.name} can't be played here: {reason}.")

    @property
    def version(self) -> str:
        return f"{self.sample.version} (kaggle-environments {kaggle_environments.__version__})"

    @property
    def seat_counts(self) -> Sequence[int]:
        return tuple(self.sample.specification.agents)

    def variants(self) -> dict[str, Variant]:
        fewest = min((count for count in self.seat_counts if count > 1), default=1)
        return {"standard": Variant("The default game.", self.usual_players or fewest)}

    def bundled_bots(self) -> dict[str, bytes]:
        return self.released_bots()

    def released_bots(self) -> dict[str, bytes]:
        return {agent: BUILT_IN.format(game=self.name, agent=agent).encode() for agent in self.sample.agents}

    def settings_schema(self) -> dict[str, Json]:
        schema: dict[str, Json] = plain(self.sample.specification.configuration)
        return schema | {"seed": SEED} if "seed" in schema else schema

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        return check_against(as_mapping(settings), self.settings_schema())

    def kaggle_configuration(self, settings: Json, seed: int, players: int | None = None) -> Json:
        """What to hand to Kaggle's `make` for this episode."""
        own = seed % self.seed_limit if self.seed_limit else seed
        return dict.fromkeys(self._seed_keys, own) | {key: value for key, value in settings.items() if key != "seed"}

    def start(self, settings: Json, seed: int, players: int) -> InterpretedEpisode:
        # A bot that knew the seed would know the cards, so it sees one only where Kaggle always shows it.
        secrets = [key for key in self._seed_keys if self.sample.configuration.get(key) is None]
        return self.episode(partial(self._make_engine, settings, seed, players), not self.why_unrepeatable, secrets)

    def origin(self, replay: Json) -> tuple[Json, int | None]:
        settings = replay["configuration"]
        seeds = [replay.get("info", {}).get("seed"), *(settings.get(key) for key in self._seed_keys)]
        seed = next((seed for seed in seeds if seed is not None), None if self._seed_keys else 0)
        return settings, None if self.uses_global_luck else seed

    def recorded_move(self, recorded: Json, failure: str | None) -> tuple[Any, str | None]:
        """A bot that fails leaves no action. Beside an action, a failure is the interpreter's verdict on it."""
        action = recorded.get("action")
        return action, failure if action is None else None

    def replay_header(self) -> Json:
        return {key: plain(value) for key, value in self.sample.toJSON().items() if key not in _EPISODE_KEYS}

    def replay_info(self, episode: Episode) -> Json:
        return cast(InterpretedEpisode, episode).info()

    def page(self, replay: Json | None) -> str:
        """In the game's own visualizer if that is a whole document. Others fetch their code from the internet."""
        renderer = self.sample.html_renderer
        document = renderer(*[self.sample, "html"][: renderer.__code__.co_argcount])
        if isinstance(document, str) and document.lstrip().startswith("<"):
            return str(kaggle_environments.utils.get_player(page_data(replay), document))
        return plain_page(replay)

    def rulebook(self) -> str:
        path = kaggle_environments.utils.envs_path / self.name / "README.md"
        return str(path.read_text("utf-8")) if path.is_file() else f"See `{self.name}` in kaggle-environments."

    def kaggle_caveat(self, action_type: str) -> str | None:
        if action_type == "tuple" or action_type.startswith("numpy."):
            return f"It answers with a {action_type}. env.run disqualifies a bot whose action is not plain JSON."
        return None

    @property
    def _seed_keys(self) -> list[str]:
        return [key for key in _SEED_KEYS if key in self.sample.specification.configuration]

    def _make_engine(self, settings: Json, seed: int, players: int) -> Engine:
        configuration = self.kaggle_configuration(settings, seed, players)
        try:
            return self.engine(self.name, configuration, seed, players)
        except Exception as error:
            raise InputError(f"{self.name} can't start with these settings: {error!r:.300}") from None
