"""Is the new bot better? A verdict from paired games, read in their planned order so that timing can't change it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from croprl_league.errors import InputError
from croprl_league.games.interface import Game, repeatable_bots
from croprl_league.league.executors.interface import Executor
from croprl_league.league.runs.plan import stored_plan
from croprl_league.league.runs.playing import play_missing
from croprl_league.league.store import MAIN_SERIES, Store, StoredGame
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.stats.placings import FORFEIT, comparable, placings, with_forfeits_scored
from croprl_league.stats.sequential import Verdict, confidence_sequence, decide

MIN_PAIRS = 20
MIN_PAIRS_IN_A_PART = 8  # about this many with each opponent and in each climate, so that each gets an interval


class Pair(NamedTuple):
    """One seed's two games. Each tuple has the new bot's figure, then the old one's."""

    score: tuple[float, ...]
    placing: tuple[float, ...]  # 1 is first; bots that tie share the mean of their places
    failed: tuple[bool, ...]
    fallbacks: tuple[int, ...]
    climate: str
    opponents: frozenset[str]


class Difference(msgspec.Struct):
    new: float
    old: float
    difference: float  # new - old, so in placing a negative one is a gain
    interval: tuple[float, float] | None  # 95%, wherever the test stopped; None with too few seeds


class Contrast(msgspec.Struct):
    seeds: int
    score: Difference
    placing: Difference


class Comparison(msgspec.Struct):
    new: str
    old: str
    verdict: Verdict
    by: str
    margin: float  # in points of score, or in places
    no_worse: bool  # whether a loss greater than the margin is ruled out
    games: int
    equal_seeds: int  # on which the two scored exactly alike
    failures: dict[str, int]
    fallbacks: dict[str, int]
    overall: Contrast
    opponents: dict[str, Contrast]
    climates: dict[str, Contrast]


class SequentialTest:
    """Follows a comparison's store, and knows when enough has been played."""

    def __init__(self, store: Store) -> None:
        plan = stored_plan(store)
        assert plan.question
        self._store, self._question, self._most = store, plan.question, plan.episodes
        self._names = store.bot_names()
        self._new, _, *field = self._names
        self._climates = list(plan.conditions.climates)
        parts = max(len(self._climates), len(field) / max(plan.conditions.players - 1, 1))
        self._fewest = max(MIN_PAIRS, MIN_PAIRS_IN_A_PART * parts)
        self._pairs: list[Pair] = []
        self._figures = np.zeros((2, plan.episodes))  # what decides: the new bot's, and the old one's
        self.verdict: Verdict = "undecided"
        self._catch_up()

    @property
    def over(self) -> bool:
        return self.verdict != "undecided" or len(self._pairs) == self._most

    def play(self, bots: Sequence[Bot], executor: Executor) -> Iterator[int]:
        """Play until the verdict or the cap, yielding each game's number. Games that finish beyond it don't count."""
        games = play_missing(self._store, bots, executor)
        while not self.over and (number := next(games, None)):
            self._catch_up()
            yield number
        self._catch_up()

    def comparison(self) -> Comparison | None:
        """None before the first pair."""
        if not (pairs := self._pairs):
            return None
        gain, radius, margin = self._weigh()
        new, old, *field = self._names.values()
        by_opponent = {name: [pair for pair in pairs if name in pair.opponents] for name in field}
        by_climate = {name: [pair for pair in pairs if pair.climate == name] for name in self._climates}
        return Comparison(
            new=new,
            old=old,
            verdict=self.verdict,
            by=self._question.by,
            margin=margin,
            no_worse=self.verdict != "worse" and gain - radius >= -margin,
            games=2 * len(pairs),
            equal_seeds=sum(pair.score[0] == pair.score[1] for pair in pairs),
            failures={name: sum(pair.failed[side] for pair in pairs) for side, name in enumerate((new, old))},
            fallbacks={name: sum(pair.fallbacks[side] for pair in pairs) for side, name in enumerate((new, old))},
            overall=_contrast(pairs),
            opponents={name: _contrast(some) for name, some in by_opponent.items() if some},
            climates={name: _contrast(some) for name, some in by_climate.items() if some},
        )

    def _catch_up(self) -> None:
        while not self.over:
            count = len(self._pairs)
            numbers = 2 * count + 1, 2 * count + 2
            games = list(self._store.games_where("series = ? AND number IN (?, ?)", MAIN_SERIES, *numbers))
            if len(games) < 2:
                return
            self._pairs.append(pair := _pair(games, self._new))
            self._figures[:, count] = getattr(pair, self._question.by)
            count += 1
            climates_even = count % len(self._climates) == 0
            if (count >= self._fewest and climates_even) or count == self._most:
                self.verdict = decide(*self._weigh())

    def _weigh(self) -> tuple[float, float, float]:
        """The new bot's gain, the radius of its interval, and the margin, all in the unit that decides."""
        question, (new, old) = self._question, self._figures[:, : len(self._pairs)]
        difference, radius = (float(values[-1]) for values in confidence_sequence(new, old))
        margin = question.margin * (float(np.abs(old).mean()) if question.relative else 1)
        return -difference if question.by == "placing" else difference, radius, margin


def play_until_decided(store: Store, bots: Sequence[Bot], executor: Executor) -> Iterator[int]:
    return SequentialTest(store).play(bots, executor)


def default_field(game: Game, contenders: Sequence[Bot]) -> list[str]:
    """The bundled bots whose games repeat, without the contenders: a bot's own clone would crowd it more."""
    steady = repeatable_bots(game)
    taken = {bot.digest for bot in contenders}
    if not steady:
        raise InputError(f"{game.name} has no bundled bots to play against. Name some with --against.")
    return [name for name in steady if load_bot(name, game).digest not in taken] or steady


def _pair(games: list[StoredGame], new_id: int) -> Pair:
    seat = [one.bot_id for one in games[0].seats].index(new_id)
    scores = np.array([comparable(one.score for one in game.seats) for game in games])
    return Pair(
        score=tuple(with_forfeits_scored(scores)[:, seat].tolist()),
        placing=tuple(float(placings(table)[seat]) for table in scores),
        failed=tuple((scores[:, seat] == FORFEIT).tolist()),
        fallbacks=tuple(sum(game.seats[seat].details.fallbacks.values()) for game in games),
        climate=games[0].climate,
        opponents=frozenset(one.bot for one in games[0].seats if one.bot_id != new_id),
    )


def _contrast(pairs: list[Pair]) -> Contrast:
    return Contrast(len(pairs), _difference([p.score for p in pairs]), _difference([p.placing for p in pairs]))


def _difference(figures: list[tuple[float, ...]]) -> Difference:
    new, old = np.array(figures).T
    difference, radius = (float(values[-1]) for values in confidence_sequence(new, old))
    interval = (difference - radius, difference + radius) if np.isfinite(radius) else None
    return Difference(float(new.mean()), float(old.mean()), difference, interval)
