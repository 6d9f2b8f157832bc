"""A run's forfeits and fallbacks, in words."""

from collections import Counter

from croprl_league.games import DEFAULT_GAME
from croprl_league.league.results.fallbacks import fallback_lines
from croprl_league.league.results.formatting import counted
from croprl_league.league.store import Store

_SHOWN = 10


def wrong_game_hint(game: str, step: int, error: str) -> list[str]:
    """Without --game, a bot for another game finds none of its keys in the first observation."""
    likely = game == DEFAULT_GAME and step == 0 and ("KeyError" in error or "AttributeError" in error)
    return ["This was CropRL. If the bot is for another game, name it, as in --game kaggriculture."] * likely


def failure_lines(store: Store, after_game: int = 0) -> list[str]:
    """Each distinct failure once, with where to look, and then each bot's fallbacks. `after_game` is a game's id."""
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    hint: list[str] = []
    for game in store.games_where("g.id IN (SELECT game FROM seats WHERE game > ? AND score IS NULL)", after_game):
        counts.update({(seat.bot, seat.details.failure.message): 1 for seat in game.seats if seat.details.failure})
        for seat in game.seats:
            if failure := seat.details.failure:
                hint = hint or wrong_game_hint(store.game, failure.step, failure.message)
                log = f", log {store.folder / seat.details.log}" if seat.details.log else ""
                examples.setdefault((seat.bot, failure.message), f"seed {game.seed}, step {failure.step}{log}")
    lines = [
        f"{bot} forfeited {counted(count, 'game')}. {message}\n  First: {examples[bot, message]}"
        for (bot, message), count in counts.most_common(_SHOWN)
    ]
    lines += [f"{len(counts) - _SHOWN} other failures are not shown; export lists all."] * (len(counts) > _SHOWN)
    return lines + hint + fallback_lines(store, after_game)[:_SHOWN]
