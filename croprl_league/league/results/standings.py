"""A stored series of games, ranked."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, zip_longest

import msgspec
import numpy as np
from msgspec.structs import replace

from croprl_league.games import load_game
from croprl_league.league.results.fallbacks import noted_totals
from croprl_league.league.results.seats import read_seats
from croprl_league.league.store import MAIN_SERIES, Store
from croprl_league.stats.bradley_terry import rate
from croprl_league.stats.means import mean_scores, paired_lead
from croprl_league.stats.outcomes import MAX_BLOCKS, Outcomes
from croprl_league.stats.placings import FORFEIT, Floats, Ints
from croprl_league.stats.verdicts import is_ahead

Interval = tuple[float, float]

PERCENTILES = (0, 5, 25, 50, 75, 95, 100)
ANCHORS = "anchors"  # a fact of the store: the ids of the bots whose mean rating is 1500. By default, all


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
    illegal_actions: int | None  # None if the game doesn't report them
    slowest_step: float  # seconds
    score_percentiles: list[float]  # at PERCENTILES; empty if it finished no game
    climates: dict[str, ClimateScore]
    lead: float | None = None  # its score less the next bot's, on the seeds and climates that both played
    lead_interval: Interval | None = None
    fallbacks: int = 0  # these three are as the bot reported them: see croprl_league.annotate
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Ranking:
    standings: list[Standing]  # best first; a and b below are places in this list
    points: Floats  # [a, b]: how often a finished above b, with half for a tie
    told_apart: Callable[[int, int], bool]  # (a, b): whether the one above is better by more than luck explains

    def meetings(self) -> Floats:
        return self.points + self.points.T

    def only(self, places: Sequence[int]) -> "Ranking":
        """Of these bots, in order. A lead is kept only where the next bot is still the same one."""
        rows = [
            self.standings[at] if below == at + 1 else replace(self.standings[at], lead=None, lead_interval=None)
            for at, below in zip_longest(places, places[1:])
        ]
        return Ranking(rows, self.points[np.ix_(places, places)], lambda a, b: self.told_apart(places[a], places[b]))

    def top(self, count: int) -> "Ranking":
        return Ranking(self.standings[:count], self.points[:count, :count], self.told_apart)

    def close_calls(self) -> list[tuple[str, str]]:
        """Neighbours in the standings that can't be told apart yet."""
        names = [row.bot for row in self.standings]
        return [(names[a], names[a + 1]) for a in range(len(names) - 1) if not self.told_apart(a, a + 1)]


def standings(store: Store, series: str = MAIN_SERIES, without: Collection[int] = ()) -> list[Standing]:
    return ranking(store, series, without).standings


def ranking(store: Store, series: str = MAIN_SERIES, without: Collection[int] = ()) -> Ranking:
    """Of the bots that have played in this series, leaving out every game of the bots with ids in `without`."""
    seats, climate_names = read_seats(store, series)
    if without:
        seats = seats[~np.isin(seats["game"], seats["game"][np.isin(seats["bot"], list(without))])]
    if not len(seats):
        return Ranking([], np.zeros((0, 0)), lambda a, b: False)
    ids, outcomes, world = _outcomes(seats, len(climate_names))
    ratings, wins, names = rate(outcomes, np.isin(ids, store.fact(ANCHORS) or ())), outcomes.wins(), store.bot_names()
    overall = np.stack(mean_scores(outcomes), axis=-1).tolist()
    by_climate = np.stack(mean_scores(outcomes, seats["climate"], len(climate_names)), axis=-1).tolist()
    first_played = _in_order_of_play(seats)
    counts_illegal = load_game(store.game).counts_illegal_actions
    noted, rows = noted_totals(store, seats["game"]), []
    for index, entries in enumerate(outcomes.by_bot):
        own, rating = seats.take(entries), round(float(ratings.rating[index]), 1)
        finished, score = outcomes.score[outcomes.finished(index)], _score(*overall[index][0])
        fallbacks, prompt_tokens, completion_tokens = noted[int(ids[index])]
        rows.append(
            Standing(
                bot=names[int(ids[index])],
                bot_id=int(ids[index]),
                rating=rating,
                rating_interval=_interval(rating, ratings.margin[index], digits=1),
                mean_score=score.mean_score,
                score_interval=score.score_interval,
                games=_distinct(own["game"]),
                seeds=_distinct(own["seed"]),
                wins=int(wins[index]),
                failures=_distinct(own["game"][own["score"] == FORFEIT]),
                illegal_actions=int(own["illegal_actions"].sum()) if counts_illegal else None,
                slowest_step=float(own["slowest_step"].max()),
                score_percentiles=np.percentile(finished, PERCENTILES).tolist() if len(finished) else [],
                climates={climate_names[one]: _score(*by_climate[index][one]) for one in first_played},
                fallbacks=fallbacks,
                prompt_tokens=prompt_tokens,
                completion_tokens=completion_tokens,
            )
        )
    order = sorted(range(len(rows)), key=lambda index: _best_first(rows[index]))
    for above, below in pairwise(order):
        lead = _score(*paired_lead(outcomes, world, above, below))
        rows[above].lead, rows[above].lead_interval = lead.mean_score, lead.score_interval

    @cache
    def told_apart(a: int, b: int) -> bool:
        return is_ahead(outcomes, ratings, order[min(a, b)], order[max(a, b)])

    return Ranking([rows[index] for index in order], ratings.points[np.ix_(order, order)], told_apart)


def _outcomes(seats: np.ndarray, climates: int) -> tuple[Ints, Outcomes, Ints]:
    """The bots' ids, the outcomes, and each seat's world: its seed and climate, as `paired_lead` takes them."""
    played = np.bincount(seats["bot"]) > 0
    starts = np.diff(seats["game"], prepend=-1) > 0
    game = np.cumsum(starts) - 1
    seed = np.unique(seats["seed"][starts], return_inverse=True)[1][game]
    world = seats["climate"] * (MAX_BLOCKS * (seed.max() // MAX_BLOCKS + 1)) + seed if climates > 1 else seed
    table = world if starts.all() else game  # solo games: bots meet by playing the same world
    bot = (np.cumsum(played) - 1)[seats["bot"]]
    return np.flatnonzero(played), Outcomes(table, seed, bot, seats["score"].copy(), int(played.sum())), world


def _in_order_of_play(seats: np.ndarray) -> list[int]:
    """The climates that were played."""
    first = np.full(seats["climate"].max() + 1, np.inf)
    np.minimum.at(first, seats["climate"], seats["number"].astype(float))
    return [one for one in np.argsort(first).tolist() if first[one] < np.inf]


def _distinct(values: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values), prepend=-1)))


def _score(mean: float, margin: float) -> ClimateScore:
    return ClimateScore(None if np.isnan(mean) else mean, _interval(mean, margin, digits=6))


def _interval(centre: float, margin: float, digits: int) -> Interval | None:
    return None if np.isnan(margin) else (round(float(centre - margin), digits), round(float(centre + margin), digits))


def _best_first(row: Standing) -> tuple[float, float, str]:
    return -row.rating, -(FORFEIT if row.mean_score is None else row.mean_score), row.bot
