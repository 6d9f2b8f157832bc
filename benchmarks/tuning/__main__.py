"""python -m benchmarks.tuning [--keep FILE]: the tuning table of docs/evidence.md."""

import argparse
import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.tuning import methods
from benchmarks.tuning.problems import PROBLEMS, Problem
from croprl_league.league.tuning.space import Values
from croprl_league.sim.state import Array

BUDGETS = 500, 2000  # of the rivals
OUR_MARKS = 32, 64, 128, 250, 500, 700, 1000, 1400, 2000
SCREENING_RUNS, RUNS = 6, 20
MOST_TRIALS = 400  # more would take TPE minutes, and it does better with longer trials by then
NUDGES, PACES = (0.03, 0.06, 0.12, 0.25), (0.025, 0.06, 0.15)
SETTINGS: dict[str, list[dict[str, Any]]] = {
    "tpe": [{"games": games} for games in (3, 6, 16, 48, 128)],
    "spsa": [{"nudge": nudge, "pace": pace} for nudge, pace in product(NUDGES, PACES)],
}


class Runs:
    """True scores of what each method picks. With a file, no run is played twice."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._known = dict(map(json.loads, file.read_text().splitlines())) if file and file.exists() else {}

    def scores(self, problem: Problem, method: str, runs: int, **setting: Any) -> Array:
        """(runs, marks)."""
        return np.array([self._run(problem, method, seed, setting) for seed in range(runs)])

    def best(self, problem: Problem, method: str, mark: int) -> tuple[dict[str, Any], Array]:
        """The setting that does best at this budget, and its runs. The screening runs count, which favours it."""
        screened = [self.scores(problem, method, SCREENING_RUNS, **one)[:, mark].mean() for one in SETTINGS[method]]
        setting = SETTINGS[method][int(np.argmax(screened))]
        return setting, self.scores(problem, method, RUNS, **setting)[:, mark]

    def _run(self, problem: Problem, method: str, seed: int, setting: dict[str, Any]) -> list[float]:
        if (key := f"{problem.bot} {method} {setting} {seed}") not in self._known:
            steps = getattr(methods, method)(problem, seed, **setting)
            picks = _our_picks(steps) if method == "ours" else _rival_picks(steps, setting.get("games", np.inf))
            self._known[key] = scores = [problem.true_score(pick) for pick in picks]
            if self._file:
                with self._file.open("a") as file:
                    print(json.dumps([key, scores]), file=file)
        return list(self._known[key])


def _our_picks(steps: methods.Progress) -> list[Values]:
    """The last within each mark."""
    picks = list(steps)
    return [[pick for games, pick in picks if games <= mark][-1] for mark in OUR_MARKS]


def _rival_picks(steps: methods.Progress, games_a_trial: float) -> list[Values]:
    """The first at or past each budget. Past MOST_TRIALS, it is left with the original."""
    return [
        next(pick for games, pick in steps if games >= budget) if budget <= MOST_TRIALS * games_a_trial else {}
        for budget in BUDGETS
    ]


def games_to_reach(curves: Array, target: float) -> float:
    """From where the mean curve stays at the target or above."""
    mean = curves.mean(axis=0)
    if not (below := np.flatnonzero(mean < target)).size:
        return OUR_MARKS[0]
    if (last := below[-1]) == len(mean) - 1:
        return np.inf
    return float(np.exp(np.interp(target, mean[last : last + 2], np.log(OUR_MARKS[last : last + 2]))))


def share_needed(curves: Array, rival: Array, budget: int) -> str:
    """Of the rival's games, with a 90% bootstrap interval over both sides' runs."""
    luck = np.random.default_rng(0)
    again = [games_to_reach(luck.choice(curves, RUNS), luck.choice(rival, RUNS).mean()) for _ in range(1000)]
    low, high = np.quantile(again, [0.05, 0.95], method="nearest") / budget
    return f"{games_to_reach(curves, rival.mean()) / budget:.2f} ({low:.2f} to {high:.2f})"


def shown(scores: Array) -> str:
    return f"{scores.mean():,.0f} ± {scores.std(ddof=1) / len(scores) ** 0.5:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a file of finished runs, to read and add to")
    runs = Runs(parser.parse_args().keep)
    for problem, (mark, budget) in product(PROBLEMS, enumerate(BUDGETS)):
        rivals = {method: runs.best(problem, method, mark) for method in SETTINGS}
        curves, better = runs.scores(problem, "ours", RUNS), max((one for _, one in rivals.values()), key=np.mean)
        cells = [f"{problem.bot}, {len(problem.space)}", f"{problem.true_score({}):,.0f}", budget]
        cells += [f"{method} {setting} {shown(scores)}" for method, (setting, scores) in rivals.items()]
        cells += [f"ours at {games} {shown(curves[:, OUR_MARKS.index(games)])}" for games in (budget // 2, budget)]
        print(*cells, f"share of games {share_needed(curves, better, budget)}", sep=" | ", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
