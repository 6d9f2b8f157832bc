"""A stored series of games, ranked."""

from dataclasses import dataclass

import msgspec
import numpy as np

from croprl_league.league.store import MAIN_SERIES, Store
from croprl_league.stats.bradley_terry import mean_scores, rate
from croprl_league.stats.outcomes import Outcomes
from croprl_league.stats.placings import FORFEIT, Floats

Interval = tuple[float, float]

PERCENTILES = (0, 5, 25, 50, 75, 95, 100)
_SEAT = [("game", "i8"), ("bot", "i8"), ("score", "f8"), ("slowest_step", "f8"), ("illegal_actions", "i8")]


class ClimateScore(msgspec.Struct):
    mean_score: float | None
    score_interval: Interval | None


class Standing(msgspec.Struct):
    """Intervals are 95%, and None until the bot has played two seeds. Scores leave out forfeited games."""

    bot: str
    bot_id: int
    rating: float
    rating_interval: Interval | None
    mean_score: float | None
    score_interval: Interval | None
    games: int
    seeds: int
    wins: int
    failures: int
    illegal_actions: int
    slowest_step: float  # seconds
    score_percentiles: list[float]  # at PERCENTILES; empty if it finished no game
    climates: dict[str, ClimateScore]


@dataclass(frozen=True)
class Ranking:
    standings: list[Standing]  # best first; the arrays' rows and columns are in this order
    points: Floats  # [a, b]: how often a finished above b, with half for a tie
    told_apart: np.ndarray  # [a, b]: whether their ratings differ by more than luck explains

    def meetings(self) -> Floats:
        return self.points + self.points.T

    def close_calls(self) -> list[tuple[str, str]]:
        """Neighbours in the standings that can't be told apart yet."""
        names = [row.bot for row in self.standings]
        return [(names[a], names[a + 1]) for a in range(len(names) - 1) if not self.told_apart[a, a + 1]]


def standings(store: Store, series: str = MAIN_SERIES) -> list[Standing]:
    return ranking(store, series).standings


def ranking(store: Store, series: str = MAIN_SERIES) -> Ranking:
    """Of the bots that have played in this series."""
    seats, seed, climate, climate_names = _read(store, series)
    if not len(seats):
        return Ranking([], np.zeros((0, 0)), np.zeros((0, 0), bool))
    ids, bot = np.unique(seats["bot"], return_inverse=True)
    table = seats["game"]
    if len(np.unique(table)) == len(table):  # solo games: bots meet by playing the same world
        table = np.unique(seed, return_inverse=True)[1] * len(climate_names) + climate
    outcomes = Outcomes(table, seed, bot, seats["score"], len(ids))

    ratings, wins, names = rate(outcomes), outcomes.wins(), store.bot_names()
    overall = _scores(outcomes)
    by_climate = {name: _scores(outcomes.where(climate == index)) for index, name in enumerate(climate_names)}
    rows = []
    for index, mine in enumerate(np.split(np.argsort(bot), np.cumsum(np.bincount(bot))[:-1])):
        own, rating = seats[mine], round(float(ratings.rating[index]), 1)
        finished = own["score"][own["score"] != FORFEIT]
        rows.append(
            Standing(
                bot=names[int(ids[index])],
                bot_id=int(ids[index]),
                rating=rating,
                rating_interval=_interval(rating, ratings.margin[index], digits=1),
                mean_score=overall[index].mean_score,
                score_interval=overall[index].score_interval,
                games=len(np.unique(own["game"])),
                seeds=len(np.unique(seed[mine])),
                wins=int(wins[index]),
                failures=len(np.unique(own["game"][own["score"] == FORFEIT])),
                illegal_actions=int(own["illegal_actions"].sum()),
                slowest_step=float(own["slowest_step"].max()),
                score_percentiles=np.percentile(finished, PERCENTILES).tolist() if len(finished) else [],
                climates={name: scores[index] for name, scores in by_climate.items()},
            )
        )
    order = sorted(range(len(rows)), key=lambda index: _best_first(rows[index]))
    grid = np.ix_(order, order)
    return Ranking([rows[index] for index in order], ratings.points[grid], ratings.told_apart()[grid])


def _read(store: Store, series: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """The seats, each one's seed and climate, and the climates' names in the order of play."""
    rows = store.db.execute(
        """SELECT game, bot, coalesce(score, ?), slowest_step, illegal_actions
           FROM games JOIN seats ON game = id WHERE series = ?""",
        (FORFEIT, series),
    )
    seats = np.fromiter(rows, _SEAT)
    climates: dict[str, int] = {}
    # Read after the seats, so that a game which another process stores in between is only left out.
    rows = store.db.execute("SELECT id, seed, climate FROM games WHERE series = ? ORDER BY number", (series,))
    games = np.fromiter(((*ids, climates.setdefault(name, len(climates))) for *ids, name in rows), (np.int64, 3))
    games = games[np.argsort(games[:, 0])]
    _, seed, climate = games[np.searchsorted(games[:, 0], seats["game"])].T
    return seats, seed, climate, list(climates)


def _scores(outcomes: Outcomes) -> list[ClimateScore]:
    return [
        ClimateScore(None if np.isnan(mean) else float(mean), _interval(mean, margin, digits=6))
        for mean, margin in zip(*mean_scores(outcomes), strict=True)
    ]


def _interval(centre: float, margin: float, digits: int) -> Interval | None:
    return None if np.isnan(margin) else (round(float(centre - margin), digits), round(float(centre + margin), digits))


def _best_first(row: Standing) -> tuple[float, float, str]:
    return -row.rating, -(FORFEIT if row.mean_score is None else row.mean_score), row.bot
