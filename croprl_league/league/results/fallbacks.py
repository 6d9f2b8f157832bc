"""What bots said of their own answers: how many were stand-ins, and how many tokens they took."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from croprl_league.league.results.formatting import counted
from croprl_league.league.store import Store

_REASONS_SHOWN = 4


def noted_totals(store: Store, games: np.ndarray) -> defaultdict[int, list[int]]:
    """By a bot's id, its fallbacks, prompt tokens and completion tokens in the games with these ids."""
    query = """SELECT game, bot, fallbacks, prompt_tokens, completion_tokens
               FROM noted_seats CROSS JOIN seats USING (game, seat)"""  # CROSS: start from the small table
    totals = defaultdict[int, list[int]](lambda: [0, 0, 0])
    if len(rows := np.array(store.db.execute(query).fetchall(), np.int64)):
        rows = rows[np.isin(rows[:, 0], games)]
        totals.update({bot: rows[rows[:, 1] == bot, 2:].sum(0).tolist() for bot in set(rows[:, 1].tolist())})
    return totals


def fallback_lines(store: Store, after_game: int = 0) -> list[str]:
    """A line for each bot that fell back, with why. `after_game` is a game's id."""
    reasons = defaultdict[str, Counter[str]](Counter)
    for game in store.games_where("g.id IN (SELECT game FROM noted_seats WHERE game > ? AND fallbacks)", after_game):
        for seat in game.seats:
            reasons[seat.bot].update(seat.details.fallbacks)
    return [f"{bot} played {in_words(counts)}." for bot, counts in reasons.items() if counts]


def in_words(reasons: Mapping[str, int]) -> str:
    common = [f"{reason} ({count:,})" for reason, count in Counter(reasons).most_common(_REASONS_SHOWN)]
    return (
        f"{counted(sum(reasons.values()), 'fallback')}: {', '.join(common)}{' and more' * (len(reasons) > len(common))}"
    )
