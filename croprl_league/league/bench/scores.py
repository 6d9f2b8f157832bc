"""A bot's scores on the suite, on the scale from doing nothing (0) to the reference champion (1)."""

from collections.abc import Sequence
from itertools import groupby

import msgspec
import numpy as np

from croprl_league.errors import InputError, command_line
from croprl_league.league.bench.playing import bench_plan, fixtures
from croprl_league.league.results.fallbacks import noted_totals
from croprl_league.league.results.formatting import counted
from croprl_league.league.store import Store, StoredSeat
from croprl_league.rl.suite import Task
from croprl_league.stats.aggregates import gini, interquartile_mean, stratified_interval
from croprl_league.stats.means import t_quantile
from croprl_league.stats.placings import Floats

Interval = tuple[float, float]


class TaskScore(msgspec.Struct, frozen=True):
    task: str
    seats: int
    games: int
    score: float  # the mean of `scores`
    interval: Interval
    mean_score: float  # this and the next two are rupees a farm
    reference_score: float
    idle_score: float
    village_total: float | None  # this and the next are for self-play
    gini: float | None
    failures: int
    fallbacks: int
    scores: list[float]  # one a seed


class SuiteScore(msgspec.Struct, frozen=True):
    suite: str
    bot: str
    digest: str
    score: float  # the interquartile mean of all games' scores
    interval: Interval
    step_seconds: float
    games: int
    failures: int
    fallbacks: int
    prompt_tokens: int
    completion_tokens: int
    tasks: list[TaskScore]

    @property
    def headline(self) -> str:
        (low, high), forfeits = self.interval, f", with {counted(self.failures, 'forfeit')}" * bool(self.failures)
        return f"{self.bot} scores {self.score:z.3f} (95%: {low:z.3f} to {high:z.3f}) on suite {self.suite}{forfeits}."


def own_seats(store: Store) -> list[tuple[Task, list[list[StoredSeat]]]]:
    """For each task, the bot's seats in each game."""
    games = list(fixtures(bench_plan(store).tasks))
    if (played := store.count_games()) != len(games):
        resume = command_line("bench", "--resume", store.folder)
        raise InputError(f"{store.folder} has {played:,} of its {len(games):,} games. To go on: {resume}")
    by_task = groupby(zip(games, store.games(), strict=True), key=lambda pair: pair[0].task)
    return [
        (task, [[seat for seat, name in zip(game.seats, one.seats, strict=True) if not name] for one, game in pairs])
        for task, pairs in by_task
    ]


def suite_score(store: Store) -> SuiteScore:
    plan, played = bench_plan(store), own_seats(store)
    tasks = [_task_score(task, games) for task, games in played]
    scores = np.array([task.scores for task in tasks])
    bot_id, name, digest = store.db.execute("SELECT id, name, digest FROM bots ORDER BY id").fetchone()
    fallbacks, prompt_tokens, completion_tokens = noted_totals(store, np.arange(store.last_game() + 1))[bot_id]
    return SuiteScore(
        f"{plan.version}-quick" if plan.quick else str(plan.version),
        name,
        digest,
        float(interquartile_mean(scores.ravel())),
        stratified_interval(scores),
        plan.step_seconds,
        scores.size,
        sum(task.failures for task in tasks),
        fallbacks,
        prompt_tokens,
        completion_tokens,
        tasks,
    )


def _task_score(task: Task, games: Sequence[Sequence[StoredSeat]]) -> TaskScore:
    """A forfeit counts as doing nothing."""
    idle, reference = np.array(task.idle), np.array(task.reference)
    rupees: Floats = np.array([[seat.score for seat in game] for game in games], float)  # (seeds, copies)
    forfeits = np.isnan(rupees)
    rupees = np.where(forfeits, idle[:, None], rupees)
    scores = (rupees.mean(axis=1) - idle) / (reference - idle)
    mean, margin = scores.mean(), t_quantile(np.array(len(scores))) * scores.std(ddof=1) / len(scores) ** 0.5
    self_play = task.copies > 1
    return TaskScore(
        task.name,
        task.seats,
        len(games),
        float(mean),
        (float(mean - margin), float(mean + margin)),
        float(rupees.mean()),
        float(reference.mean()),
        float(idle.mean()),
        float(rupees.sum(axis=1).mean()) if self_play else None,
        float(gini(np.maximum(rupees - idle[:, None], 0)).mean()) if self_play else None,
        int(forfeits.sum()),
        sum(sum(seat.details.fallbacks.values()) for game in games for seat in game),
        scores.tolist(),
    )
