"""`open_run`: the results in a folder, whichever command wrote them."""

import os

from croprl_league.api.benching import Benchmark
from croprl_league.api.comparing import Comparison
from croprl_league.api.lab import Lab
from croprl_league.api.runs import Run
from croprl_league.api.tuning import Tuning
from croprl_league.league.bench.playing import BenchPlan
from croprl_league.league.lab.members import LAB
from croprl_league.league.options import PathLike
from croprl_league.league.runs.plan import Plan


def open_run(folder: PathLike) -> Run:
    """The folder of an `eval`, a `compare`, a `tune`, a `bench`, a `play` or a lab, even read-only or unfinished."""
    run = Run(os.path.expanduser(folder))
    with run.open_store() as store:
        plan = store.fact(Plan.FACT, Plan)
        if store.fact(LAB):
            return Lab(run.folder)
        if store.fact(BenchPlan.FACT):
            return Benchmark(run.folder)
    if plan and plan.goal:
        return Tuning(run.folder)
    return Comparison(run.folder) if plan and plan.question else run
