"""Where particular games of kaggle-environments depart from the rest."""

import shutil
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from croprl_league.errors import unknown
from croprl_league.games.interface import ACTIVE, Json
from croprl_league.games.kaggle.engine import Engine, plain
from croprl_league.games.kaggle.game import KaggleGame
from croprl_league.games.kaggle.library import installed_games, kaggle_environments, quietly
from croprl_league.games.kaggle.open_spiel import OpenSpiel

_OWN_LUCK = "{} draws its luck from the system, so --seed doesn't repeat its games, and comparisons need more of them."


class _Absent(KaggleGame):
    """Kaggle ships a folder of this name, and could not load a game from it."""

    def obstacle(self) -> str:
        if not (kaggle_environments.utils.envs_path / self.name / f"{self.name}.py").is_file():
            return "kaggle-environments has only its visualizer"
        quietly(import_module, f"kaggle_environments.envs.{self.name}.{self.name}")  # raises with what it lacks
        return "kaggle-environments does not register it"


class _OwnEntropyBot(KaggleGame):
    unrepeatable_bots = ("random",)


class _NumpySeeded(KaggleGame):
    seed_limit = 2**32


class _Halite(_NumpySeeded):
    usual_players = 4


class _HungryGeese(KaggleGame):
    usual_players = 4
    uses_global_luck = True


class _Bandits(KaggleGame):
    why_unrepeatable = _OWN_LUCK.format("mab")


class _CardEngine(Engine):
    """At the end, the interpreter writes what its page shows into the first step."""

    def state(self) -> list[Json]:
        state = super().state()
        if not self.step:
            self._opening = state[0]
        elif hasattr(self, "_opening") and all(agent["status"] != ACTIVE for agent in state):
            self._opening.update(plain(self.env.steps[0][0]))
        return state


class _Cards(KaggleGame):
    engine = _CardEngine
    why_unrepeatable = _OWN_LUCK.format("cabt")


class _Lux1(_NumpySeeded):
    def obstacle(self) -> str | None:
        return None if shutil.which("node") else "its rules run in Node.js. Install that, so that `node` is on the PATH"


class _Lux2Engine(Engine):
    def __init__(self, game: str, configuration: Json, seed: int, players: int) -> None:
        kaggle_environments.envs.lux_ai_s2.lux_ai_s2.default_env_cfg = None  # else its first settings last for ever
        super().__init__(game, configuration, seed, players)


class _Lux2(_NumpySeeded):
    engine = _Lux2Engine

    def origin(self, replay: Json) -> tuple[Json, int | None]:
        """It writes all of its rules' constants into `env_cfg`, in a form that it can't read back."""
        settings, seed = super().origin(replay)
        return settings | {"env_cfg": None}, seed


class _Lux3(KaggleGame):
    seed_limit = 2**31

    def obstacle(self) -> None:
        quietly(import_module, "luxai_s3.wrappers")  # raises with what it lacks; the interpreter would play on, idle

    def recorded_move(self, recorded: Json, failure: str | None) -> tuple[Any, str | None]:
        """It records the array inside the action, and zeros for a bot that failed."""
        return (None, failure) if failure else ({"action": recorded.get("action")}, None)


class _Pyxis(KaggleGame):
    incidental_keys = KaggleGame.incidental_keys | {"kaggleEnvId"}

    def bundled_bots(self) -> dict[str, bytes]:
        """The others read the live engine, and would do nothing in a process of their own."""
        return {"do_nothing": super().bundled_bots()["do_nothing"]}


class _Werewolf(KaggleGame):
    usual_players = 7
    uses_global_luck = True
    incidental_keys = KaggleGame.incidental_keys | {"created_at"}

    def kaggle_configuration(self, settings: Json, seed: int, players: int | None = None) -> Json:
        """With a role that no seat plays, the game would stall."""
        cast = settings.get("agents") or plain(self.sample.configuration.agents)
        return super().kaggle_configuration(settings | {"agents": cast[:players]}, seed)


_PARTICULAR: dict[str, type[KaggleGame]] = {
    "cabt": _Cards,
    "halite": _Halite,
    "hungry_geese": _HungryGeese,
    "kaggriculture_beginner": _OwnEntropyBot,
    "kargo": _OwnEntropyBot,
    "kore_fleets": _NumpySeeded,
    "lux_ai_2021": _Lux1,
    "lux_ai_s2": _Lux2,
    "lux_ai_s3": _Lux3,
    "mab": _Bandits,
    "pyxis": _Pyxis,
    "werewolf": _Werewolf,
}


def kaggle_game(name: str, others: Iterable[str]) -> KaggleGame:
    """`others` are the games to suggest beside Kaggle's, if the name is unknown."""
    if name in installed_games():
        return _PARTICULAR.get(name, OpenSpiel if name.startswith("open_spiel_") else KaggleGame)(name)
    if name != "open_spiel_env" and name in (folder.name for folder in kaggle_environments.utils.envs_path.iterdir()):
        return _Absent(name)
    raise unknown("game", name, [*others, *installed_games()])
