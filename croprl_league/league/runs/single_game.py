"""One game, with bots seated in the order given."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from croprl_league.errors import InputError
from croprl_league.league.bot_copies import keep_bot
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import play_all
from croprl_league.league.options import Options, conditions_from, game_from, one_game_executor, with_permissions
from croprl_league.league.runs.folders import new_store
from croprl_league.runner.bots.bot import Bot, load_bots
from croprl_league.runner.results import Match, Result


def table_conditions(bot_count: int, steps: int | None, options: Options) -> Conditions:
    """There are as many seats as bots, unless the options or the game say otherwise."""
    if bot_count in game_from(options).seat_counts and "variant" not in options:
        options = {"players": bot_count, **options}
    conditions = conditions_from(options, bot_count or None, episodeSteps=steps)
    if len(conditions.climates) > 1:
        raise InputError("play takes one climate. eval takes several.")
    if bot_count > conditions.players:
        raise InputError(f"There are {bot_count} bots and only {conditions.players} seats. eval takes any number.")
    return conditions


def seated_bots(given: Sequence[Any], seats: int, options: Options) -> list[Bot]:
    """Those given, or else bundled ones, repeated until the seats are full."""
    game = game_from(options)
    if not (sources := given or sorted(game.bundled_bots(), key=lambda name: (*game.showcase, name).index(name))):
        raise InputError(f"{game.name} has no bundled bots. Name your own.")
    return with_permissions(load_bots(islice(cycle(sources), seats), game), game, options)


def play_game(conditions: Conditions, bots: Sequence[Bot], options: Options) -> Result:
    (settings,) = conditions.climates.values()
    with one_game_executor(options) as executor:
        executor.check_bots(conditions, bots)
        ((_, result),) = play_all(executor, [(1, Match(conditions.game, settings, conditions.seed, tuple(bots)))])
    return result


def keep_game(out: Path | None, game: str, bots: Sequence[Bot], result: Result) -> Path:
    """As a folder of one game, which is returned."""
    with new_store(out, game) as store:
        store.add_game(1, [keep_bot(store, bot) for bot in bots], result)
    store.close()
    return store.folder
