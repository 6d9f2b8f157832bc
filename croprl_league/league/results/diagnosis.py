"""Where each bot's money went, from the accounts that its game kept, and which of its games to watch."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest

import msgspec

from croprl_league.games import DEFAULT_GAME, load_game
from croprl_league.games.bookkeeping import Accounts
from croprl_league.league.store import MAIN_SERIES, SeatDetails, Store

_Games = tuple[str, float]  # a series, and the last number in it that counts

WORST_GAMES = 3
_LEAKS_NAMED = 3


class Example(msgspec.Struct):
    number: int
    seed: int
    climate: str
    score: float | None
    replay: str | None  # an absolute path


class Diagnosis(msgspec.Struct):
    bot: str
    accounts: Accounts  # means over its finished games; empty if there are none, or the game keeps no accounts
    winner: str
    against_winner: Accounts  # its amounts less the winner's
    leaks: dict[str, float]  # the costs in which it most exceeds the winner, worst first
    worst_games: list[Example]  # forfeits first
    best_game: Example
    game: str


def diagnose(
    store: Store,
    bot_ids: Sequence[int],
    series: str = MAIN_SERIES,
    last_game: float = math.inf,
    game: str = DEFAULT_GAME,
) -> list[Diagnosis]:
    """`bot_ids` are best first. The winner is the first of them that has accounts."""
    games = series, last_game
    names, means = store.bot_names(), _mean_accounts(store, games)
    winner = next((bot for bot in bot_ids if bot in means), bot_ids[0])
    diagnoses = []
    for bot in bot_ids:
        accounts = means.get(bot, {})
        gaps = {
            section: {line: amount - means[winner][section][line] for line, amount in lines.items()}
            for section, lines in accounts.items()
        }
        worst, best = _examples(store, games, bot, "score", WORST_GAMES), _examples(store, games, bot, "score DESC", 1)
        leaks = _leaks(game, accounts, gaps)
        diagnoses.append(Diagnosis(names[bot], accounts, names[winner], gaps, leaks, worst, best[0], game))
    return diagnoses


def _leaks(game: str, accounts: Accounts, gaps: Accounts) -> dict[str, float]:
    costs = load_game(game).bookkeeping.costs(accounts, gaps) if accounts else {}
    return {line: costs[line] for line in nlargest(_LEAKS_NAMED, costs, key=costs.__getitem__) if costs[line] >= 1}


def _mean_accounts(store: Store, games: _Games) -> dict[int, Accounts]:
    """Every bot gets every line that any bot has, in the game's own order."""
    rows = store.db.execute(
        """SELECT bot, details FROM games JOIN seats ON seats.game = id JOIN seat_details USING (game, seat)
           WHERE series = ? AND number <= ? AND score IS NOT NULL ORDER BY number, seat""",
        games,
    )
    sums: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(float)))
    counts, decode = Counter[int](), msgspec.json.Decoder(SeatDetails).decode
    for bot, details in rows:
        if accounts := decode(details).accounts:
            counts[bot] += 1
        for section, lines in accounts.items():
            totals = sums[section]
            for line, amount in lines.items():
                totals[line][bot] += amount
    return {
        bot: {section: {line: by_bot[bot] / count for line, by_bot in lines.items()} for section, lines in sums.items()}
        for bot, count in counts.items()
    }


def _examples(store: Store, games: _Games, bot: int, order: str, count: int) -> list[Example]:
    rows = store.db.execute(
        f"""SELECT number, seed, climate, score, replay FROM seats CROSS JOIN games ON game = id
            WHERE bot = ? AND series = ? AND number <= ? ORDER BY {order}, number LIMIT ?""",
        (bot, *games, count),
    )
    return [Example(*row[:4], store.path(row[4])) for row in rows]  # type: ignore[call-arg]
