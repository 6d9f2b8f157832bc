"""`check`: one bot's health."""

from typing import Unpack

from croprl_league.league.check import Checkup, check_bot
from croprl_league.league.options import (
    Options,
    checked_options,
    conditions_from,
    executor_from,
    game_from,
    suited_to,
    with_permissions,
)
from croprl_league.runner.bots.bot import BotSource, load_bot


def check(bot: BotSource, **options: Unpack[Options]) -> Checkup:
    """Play a bot in every climate and every seat, as `croprl check` does. Raises InputError if it won't load."""
    chosen = checked_options(options)
    game = game_from(chosen)
    chosen["climate"] = chosen.get("climate") or game.climates
    conditions, (loaded,) = conditions_from(chosen, None), with_permissions([load_bot(bot, game)], game, chosen)
    with executor_from(suited_to([loaded], chosen)) as executor:
        return check_bot(executor, conditions, loaded)
