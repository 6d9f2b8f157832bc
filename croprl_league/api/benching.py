"""`bench`, and the `Benchmark` that it gives."""

from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from croprl_league.api.display import frame_of, page_in_a_frame
from croprl_league.api.runs import Replays, Run, replays_choice, run_folders
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.bench.playing import GAME, BenchPlan, bench_plan, play_suite, resumed_bench
from croprl_league.league.options import MachineOptions, PathLike, checked_options, with_permissions
from croprl_league.league.results.failures import failure_lines
from croprl_league.league.runs.plan import Permissions
from croprl_league.league.runs.playing import play_run
from croprl_league.league.runs.resuming import check_as_planned
from croprl_league.progress import note
from croprl_league.rl import suite
from croprl_league.runner.bots.bot import BotSource, load_bot

if TYPE_CHECKING:
    from pandas import DataFrame

    from croprl_league.league.bench.scores import SuiteScore

FULL_SECONDS, QUICK_SECONDS = 1, 120  # for a step: the game's own, and enough for a language model


class Benchmark(Run):
    """A run of `bench`, with its score."""

    @cached_property
    def result(self) -> "SuiteScore":
        """The fields of `bench --json`."""
        from croprl_league.league.bench.scores import suite_score  # scipy is slow to import

        with self.open_store() as store:
            return suite_score(store)

    @property
    def finished(self) -> bool:
        with self.open_store() as store:
            return store.count_games() == bench_plan(store).games

    @property
    def score(self) -> float:
        return self.result.score

    @property
    def interval(self) -> tuple[float, float]:
        return self.result.interval

    @property
    def tasks(self) -> "DataFrame":
        return frame_of(self.result.tasks).set_index("task")

    def write_report(self) -> Path:
        from croprl_league.web.report.page import save_report

        with self.open_store() as store:
            store.require_writable()
            return self.folder / save_report(store, self._page()).name

    def _headline(self) -> str:
        return self.result.headline if self.finished else "No score yet."

    def _page(self) -> str:
        from croprl_league.web.report.rendering import render

        with self.open_store() as store:
            return render("bench.html", result=self.result, failures=failure_lines(store), folder=self._place.name)

    def _repr_html_(self) -> str | None:
        return page_in_a_frame(self._page(), self._headline()) if self.finished else None


def bench(
    bot: BotSource | None = None,
    *,
    quick: bool | None = None,
    step_seconds: float | None = None,
    replays: Replays | None = None,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    **options: Unpack[MachineOptions],
) -> Benchmark:
    """Score a bot on the benchmark's suite, as `croprl bench` does: 0 is doing nothing, and 1 the reference champion.

    `quick` plays a few short games, allows 120 s a step and keeps replays, which suits a language model.
    """
    chosen, game = checked_options(options, MachineOptions), load_game(GAME)
    folder, earlier = run_folders(out, resume)
    if step_seconds is not None and not (isinstance(step_seconds, Real) and 0 < step_seconds <= 3600):
        raise InputError(f"step_seconds is {step_seconds!r:.80}, but must be above 0, and at most 3,600.")
    if earlier:
        plan, loaded = resumed_bench(earlier, chosen)
        if bot is not None and load_bot(bot, game).digest != loaded.digest:
            raise InputError(f"{earlier} goes on with its own copy of {loaded.name}. Leave out the bot, or start anew.")
        if quick is not None and quick != plan.quick:
            raise InputError(f"{earlier} was planned with the other suite. Leave out --quick, or start a new run.")
        check_as_planned(earlier, "step-seconds", step_seconds, plan.step_seconds)
        check_as_planned(earlier, "replays", replays_choice(replays), replays_choice(plan.replays))
    elif bot is None:
        raise InputError("Give the bot to score: croprl bench BOT")
    else:
        (loaded,) = with_permissions([load_bot(bot, game)], game, chosen)
        seconds = float(step_seconds or (QUICK_SECONDS if quick else FULL_SECONDS))
        keep = replays_choice(bool(quick) if replays is None else replays) == "all"
        plan = BenchPlan(suite.VERSION, bool(quick), seconds, keep, Permissions.of([loaded], suite.VERSION))
    result = Benchmark(play_run(plan, [loaded], play_suite, chosen, folder, earlier))
    with result.open_store() as store:
        note(failure_lines(store))
    result.write_report()
    return result
