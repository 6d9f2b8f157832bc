"""The tuner and its rivals. Each yields, after every step, the games so far and the values that it would pick."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import optuna

from benchmarks.tuning.problems import Problem
from croprl_league.league.tuning.search.rounds import Search
from croprl_league.league.tuning.space import Choice, Parameter, Values

Progress = Iterator[tuple[int, Values]]


def ours(problem: Problem, seed: int) -> Progress:
    search, luck = Search(problem.space, 2000, seed), np.random.default_rng(seed)
    while played := search.ask():
        sizes = [len(table) for table in played.tables]
        seeds = luck.integers(10**9, size=len(sizes)).repeat(sizes)
        scores = problem.play([values for table in played.tables for values in table], seeds)
        search.tell(played, np.split(scores, np.cumsum(sizes)[:-1]))
        yield search.games, search.leader


def tpe(problem: Problem, seed: int, games: int) -> Progress:
    """Optuna's own sampler, with the original as its first trial, and `games` fresh games for each."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({one.name: one.original for one in problem.space})
    luck = np.random.default_rng(seed)
    for trials in count(1):
        trial = study.ask()
        values = {one.name: _suggest(trial, one) for one in problem.space}
        study.tell(trial, problem.play([values] * games, luck.integers(10**9, size=games)).mean())
        yield trials * games, study.best_params


def spsa(problem: Problem, seed: int, nudge: float, pace: float, pairs: int = 4) -> Progress:
    """Spall's SPSA with his exponents, from the original, in ranges scaled to 1. Both sides of a pair share a seed.

    A step averages `pairs` directions. The first are about `pace` long, whatever the scale of the scores.
    """
    space, luck = problem.space, np.random.default_rng(seed)
    at, scale = np.array([one.position(one.original) for one in space]), 0.0
    # A nudge that is too small to change a whole number or a choice would learn nothing of it.
    least = np.array([0.5 / _count(one) for one in space])

    def values(positions: Any) -> Values:
        return {one.name: one.value(x) for one, x in zip(space, positions.clip(0, 1).tolist(), strict=True)}

    for step in count(1):
        signs = luck.choice([-1, 1], (pairs, len(space)))
        nudges, seeds = signs * np.maximum(nudge / step**0.101, least), luck.integers(10**9, size=pairs)
        up, down = problem.play([*map(values, at + nudges), *map(values, at - nudges)], [*seeds, *seeds]).reshape(2, -1)
        slope = ((up - down)[:, None] / nudges).mean(axis=0)
        if step <= 5 or not scale:
            scale += (np.abs(slope).mean() - scale) / min(step, 5)
        at = (at + pace * (11 / (10 + step)) ** 0.602 * slope / (scale or 1)).clip(0, 1)
        yield 2 * pairs * step, values(at)


def _count(one: Parameter) -> float:
    return len(one.options) if isinstance(one, Choice) else one.high - one.low + 1 if one.whole else np.inf


def _suggest(trial: optuna.Trial, one: Parameter) -> Any:
    if isinstance(one, Choice):
        return trial.suggest_categorical(one.name, one.options)
    suggest: Any = trial.suggest_int if one.whole else trial.suggest_float
    return suggest(one.name, one.low, one.high, log=one.log)
