"""Registers CropRL with kaggle-environments, and makes environments with their climate resolved."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from croprl_league import viewer
from croprl_league.agents import load_agent
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.croprl.game import bundled_bot_files
from croprl_league.games.croprl.specification import specification
from croprl_league.games.kaggle.game import KaggleGame
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.kaggle.environment import LeagueEnvironment
from croprl_league.kaggle.interpreter import Interpreter, render_text
from croprl_league.seeds import draw_seed


class BundledAgents(Mapping[str, Callable[..., Any]]):
    """Loads a bot anew at each look-up, so that no two seats or games share its globals."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        path = bundled_bot_files()[name]
        agent = cache(lambda: load_agent(Path(path).read_bytes(), path))  # late: Kaggle's make looks every bot up
        return lambda observation, configuration: agent()(observation, configuration)

    def __iter__(self) -> Iterator[str]:
        return iter(bundled_bot_files())

    def __len__(self) -> int:
        return len(bundled_bot_files())


@cache
def _load_rules() -> None:
    """Kaggle swallows what an interpreter prints, so the first compile happens here, where it can say so."""
    load_game("croprl").start({}, seed=0, players=1).step([0], {})


def register() -> None:
    _load_rules()
    kaggle_environments.register(
        "croprl",
        {
            "specification": specification(),
            "interpreter": Interpreter().interpret,
            "renderer": render_text,
            "html_renderer": lambda: viewer.document(),  # Kaggle needs a plain function, with __code__
            "agents": BundledAgents(),
        },
    )


def make(name: str, configuration: Mapping[str, Any] | None, **options: Any) -> Any:
    if not isinstance(name, str):
        raise InputError(f'The game is {name!r:.80}, but must be a name. Settings go second: make("croprl", {{...}}).')
    game = load_game(name)
    settings = game.check_settings(configuration)
    if isinstance(game, KaggleGame):
        return _make_kaggle_game(game, settings, options)
    if game.name != "croprl":
        raise InputError(f"{game.name} is not an environment of kaggle-environments. Play it with play or evaluate.")
    register()
    env = LeagueEnvironment(**kaggle_environments.environments[game.name], configuration=settings, **options)
    if options.get("steps"):
        Interpreter().resume(env)  # Kaggle would ask the bots once before the interpreter could resolve anything
    return env


def _make_kaggle_game(game: KaggleGame, settings: dict[str, Any], options: dict[str, Any]) -> Any:
    # Kaggle's games prefer the seed in `info`, and the climate must come from the seed that is played.
    seed = (options.get("info") or {}).get("seed")
    seed = settings.get("seed") if seed is None else seed
    if game.climates:
        settings = game.kaggle_configuration(settings, draw_seed() if seed is None else seed)
    env = kaggle_environments.make(game.name, settings, **options)
    env.__class__ = LeagueEnvironment
    if options.get("steps") and game.climates:
        kaggle_environments.utils.resolve_episode_seed(env)  # no reset has hidden it from the bots
    return env
