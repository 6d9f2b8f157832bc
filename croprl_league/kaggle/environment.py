"""Registers CropRL with kaggle-environments, and makes environments with their climate resolved."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from croprl_league import viewer
from croprl_league.games import load_game
from croprl_league.games.croprl.game import bundled_bot_files
from croprl_league.games.croprl.specification import specification
from croprl_league.games.interpreted import KaggleGame, kaggle_environments
from croprl_league.kaggle.interpreter import Interpreter, render_text
from croprl_league.seeds import draw_seed


class BundledAgents(Mapping[str, Callable[..., Any]]):
    """Loads a bot anew at each look-up, so that no two seats or games share its globals."""

    def __getitem__(self, name: str) -> Callable[..., Any]:
        agent: Callable[..., Any] = kaggle_environments.agent.build_agent(bundled_bot_files()[name], {}, "croprl")[0]
        return agent

    def __iter__(self) -> Iterator[str]:
        return iter(bundled_bot_files())

    def __len__(self) -> int:
        return len(bundled_bot_files())


def register() -> None:
    kaggle_environments.register(
        "croprl",
        {
            "specification": specification(),
            "interpreter": Interpreter().interpret,
            "renderer": render_text,
            "html_renderer": viewer.document,
            "agents": BundledAgents(),
        },
    )


def make(name: str, configuration: Mapping[str, Any] | None, **options: Any) -> Any:
    game = load_game(name)
    settings = game.check_settings(configuration)
    if isinstance(game, KaggleGame):
        settings = game.kaggle_configuration(settings, settings["seed"] if "seed" in settings else draw_seed())
        return kaggle_environments.make(game.name, settings, **options)
    register()
    env = kaggle_environments.make(game.name, settings, **options)
    if options.get("steps"):
        Interpreter().resume(env)  # Kaggle would ask the bots once before the interpreter could resolve anything
    return env
