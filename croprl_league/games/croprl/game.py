"""CropRL behind the league's Game interface."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from croprl_league import paths
from croprl_league.config.climates import bundled_climates
from croprl_league.config.resolve import check_settings
from croprl_league.config.schema import settings_schema
from croprl_league.config.variants import Variant, croprl_variants
from croprl_league.games.croprl.bookkeeping import BOOKKEEPING
from croprl_league.games.croprl.specification import SECRET_KEY, specification
from croprl_league.games.interface import Episode, Game, Json
from croprl_league.sim.names import MAX_FARMS, RULES_VERSION

_VIEWER = "croprl_league.viewer"  # named, not imported: it is built on the games


def bundled_bot_files() -> dict[str, str]:
    """A file's name ends in _bot where it would otherwise hide a module of Python's, as random.py would."""
    return {path.stem.removesuffix("_bot"): str(path) for path in sorted(paths.BOTS.glob("*.py"))}


class CropRL(Game):
    name = "croprl"
    version = RULES_VERSION
    seat_counts: Sequence[int] = range(1, MAX_FARMS + 1)
    seats_differ = False
    counts_illegal_actions = True
    bookkeeping = BOOKKEEPING
    showcase = ("champion", "cartel", "baseline", "starter")
    starter = "starter"

    def __init__(self) -> None:
        self.climates = tuple(bundled_climates())

    def variants(self) -> dict[str, Variant]:
        return croprl_variants()

    def bundled_bots(self) -> dict[str, bytes]:
        return {name: Path(file).read_bytes() for name, file in bundled_bot_files().items()}

    def released_bots(self) -> dict[str, bytes]:
        with zipfile.ZipFile(Path(__file__).with_name("bots-0.1.0.zip")) as archive:
            return {Path(name).stem: archive.read(name) for name in archive.namelist()}

    def settings_schema(self) -> dict[str, Json]:
        return settings_schema()

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        return check_settings(settings)

    def start(self, settings: Json, seed: int, players: int) -> Episode:
        from croprl_league.games.croprl.episode import CropEpisode  # numba is slow to import, and only play needs it

        return CropEpisode(settings, seed, players)

    def origin(self, replay: Json) -> tuple[Json, int | None]:
        """The configuration is resolved, so the settings that it came from are in the first step's secret."""
        configuration, seed = super().origin(replay)
        secret = replay["steps"][0][0]["observation"].get(SECRET_KEY)
        settings = secret.get("settings") if isinstance(secret, dict) else None
        return configuration if settings is None else settings, seed

    def recorded_player(self, turns: Iterable[tuple[Json, Any]]) -> tuple[list[Any], str]:
        from croprl_league.games.croprl.recorded_player import recorded_player  # it imports numpy

        return recorded_player(turns)

    def replay_header(self) -> Json:
        parts = specification()
        header = {key: parts.pop(key) for key in ("name", "title", "description", "version")}
        parts["reward"]["type"] = ["number", "null"]  # as Kaggle's make rewrites it
        kaggle_version = metadata.version("kaggle-environments")
        return header | {"module_version": kaggle_version, "specification": parts, "schema_version": 1}

    def page(self, replay: Json | None) -> str:
        viewer = resolve_name(_VIEWER)
        return str(viewer.document() if replay is None else viewer.replay_page(replay))

    def rulebook(self) -> str:
        return paths.RULEBOOK.read_text("utf-8")

    def kaggle_caveat(self, action_type: str) -> str | None:
        if action_type == "numpy.ndarray":
            return "It answers with a numpy array. env.run drops that and charges the penalty: return int(action)."
        return None
