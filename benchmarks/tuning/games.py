"""Real games of the benchmark's bots, compiled: the league's own scores, a hundred times sooner."""

import ast
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import resolve
from croprl_league.games import load_game
from croprl_league.sim import actions, engine, names
from croprl_league.sim.state import Array, Game

BOTS = Path(__file__).with_name("bots")
sys.path.append(str(BOTS))  # where the bots find `senses`

from senses import Crop, Farm  # noqa: E402


@cache
def compiled(bot: str) -> tuple[Callable[..., None], dict[str, Any]]:
    """A function that chooses one seat's action in each game of a batch, and the bot's constants."""
    module = ast.parse((BOTS / f"{bot}.py").read_text())
    constants = {ast.unparse(n.targets[0]): ast.literal_eval(n.value) for n in module.body if isinstance(n, ast.Assign)}
    decide = next(node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "decide")
    decide.args.args.append(ast.arg("values"))
    decide.body[:0] = ast.parse("\n".join(f"{name} = values[{at}]" for at, name in enumerate(constants))).body
    for node in (node for line in decide.body for node in ast.walk(line)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = _number(node.value)
    scope: dict[str, Any] = {}
    exec(compile(ast.fix_missing_locations(module), bot, "exec"), scope)
    decision = numba.njit(scope["decide"])

    @numba.njit
    def choose(games: Array, seat: int, values: Array, chosen: Array) -> None:
        for index in range(len(games)):
            if games[index].ending == names.RUNNING:
                chosen[index, seat] = decision(_sense(games[index], seat), values[index])

    return choose, constants


def play(bots: Sequence[str], values: Sequence[Mapping[str, Any]], seeds: Sequence[int]) -> Array:
    """Scores (games, seats). The first bot has `values[k]` in the game with `seeds[k]`."""
    games, chosen = np.repeat(_unopened(len(bots)), len(seeds)), np.zeros((len(seeds), len(bots)), np.int64)
    engine.open_games(games, np.array(seeds, np.int64))
    tables = [_table(bots[0], values), *(np.repeat(_table(bot, [{}]), len(seeds), axis=0) for bot in bots[1:])]
    while (games["ending"] == names.RUNNING).any():
        for seat, (bot, table) in enumerate(zip(bots, tables, strict=True)):
            compiled(bot)[0](games, seat, table, chosen)
        engine.step_games(games, chosen)
    outlooks = np.zeros(chosen.shape, engine.OUTLOOK)
    engine.survey_games(games, outlooks)
    return outlooks["score"]


@cache
def _unopened(players: int) -> Array:
    return unopened_game(resolve(load_game("croprl").check_settings({}), 0), players)


def _table(bot: str, values: Sequence[Mapping[str, Any]]) -> Array:
    return np.array([[_number(value) for value in (compiled(bot)[1] | dict(one)).values()] for one in values])


def _number(value: Any) -> float:
    return float(int.from_bytes(value.encode()[:6]) if isinstance(value, str) else value)


@numba.njit
def _sense(game: Game, seat: int) -> Farm:
    """As `senses.sense` does from an observation."""
    farm = game.farms[seat]
    crops = (
        _crop(game, seat, 1),
        _crop(game, seat, 2),
        _crop(game, seat, 3),
        _crop(game, seat, 4),
        _crop(game, seat, 5),
        _crop(game, seat, 6),
    )
    field = game.rules.max_months - game.month, game.forecast, farm.water, farm.nitrogen, farm.cash
    goods = farm.crop - 1, farm.age, farm.stored_crop - 1, farm.stored_age, actions.legal_actions(game, farm), crops
    return Farm(*(field + goods))


@numba.njit
def _crop(game: Game, seat: int, crop_id: int) -> Crop:
    crop, curve, market = game.crops[crop_id], game.curves[crop_id], game.markets[crop_id]
    good_months = rivals = 0
    for month in range(game.month, game.month + crop.growth_months):
        good_months += crop.optimal_seasons >> names.SEASON_OF_MONTH[month % 12] & 1
    for other in range(game.players):
        rivals += other != seat and game.farms[other].crop == crop_id and game.farms[other].standing == names.PLAYING
    return Crop(
        crop.growth_months,
        good_months / crop.growth_months,
        crop.base_yield_tons,
        crop.seed_cost * game.inflation,
        -crop.nitrogen_impact,
        crop.optimal_water_level,
        crop.water_utilised,
        market.spot,
        curve.base * game.inflation,
        (market.backlog + game.farms[seat].queued[crop_id]) / curve.i0,
        market.hype_level,
        rivals,
    )
