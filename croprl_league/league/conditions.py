"""The conditions of play: a game, its seats and its settings, put together from what the user chose."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from croprl_league.config.climates import climate_name, with_climate_kept
from croprl_league.config.resolve import as_mapping
from croprl_league.errors import InputError, choose
from croprl_league.games import DEFAULT_GAME, load_game
from croprl_league.games.interface import Json
from croprl_league.seeds import draw_seed


class Conditions(msgspec.Struct, frozen=True):
    game: str
    rules_version: str
    players: int
    climates: dict[str, Json]  # each climate's whole, checked settings, without the seed
    seed: int  # from which the episodes' seeds come


def choose_conditions(
    game_name: str = DEFAULT_GAME,
    *,
    bot_count: int | None = None,
    players: int | None = None,
    variant: str | None = None,
    climates: Sequence[str] = (),
    configuration: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Conditions:
    """`configuration` goes on top of the variant's settings, and `climates` (names, files or "all") on top of both.

    With neither `players` nor a variant, there are no more seats than bots: clones would crowd each other's market.
    """
    game = load_game(game_name)
    variants = game.variants()
    chosen = variants[choose("variant", variant or "standard", variants)]
    if players is None:
        fewer = [count for count in game.seat_counts if count <= min(bot_count or chosen.players, chosen.players)]
        players = chosen.players if variant or not fewer else max(fewer)
    if players not in game.seat_counts:
        low, high = min(game.seat_counts), max(game.seat_counts)
        raise InputError(f"{game.name} seats {low if low == high else f'{low} to {high}'} players, not {players}.")

    settings = chosen.configuration | dict(as_mapping(configuration))
    if seed is not None:
        settings["seed"] = seed
    if climates and not game.climates:
        raise InputError(f"{game.name} has no climates.")
    names = [name for given in climates for name in (game.climates if given.casefold() == "all" else [given])]
    changes: list[Json] = [{"marketClimate": name, "customClimate": None} for name in names]
    if "seed" not in game.settings_schema():
        seed = settings.pop("seed", None)
    by_climate: dict[str, Json] = {}
    for change in changes or [{}]:
        checked = game.check_settings(settings | change)
        seed = checked.pop("seed", seed)
        if game.climates:
            checked = with_climate_kept(checked, game.name)
        if by_climate.setdefault(climate_name(checked), checked) != checked:
            raise InputError(f"Two different climates are both called {climate_name(checked)!r}. Rename the file.")
    return Conditions(game.name, game.version, players, by_climate, draw_seed() if seed is None else seed)
