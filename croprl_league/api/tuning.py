"""`tune`, and the `Tuning` that it gives."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

import msgspec

from croprl_league.api.comparing import DEFAULT_GAMES, DEFAULT_MARGINS, MOST_GAMES, Comparison, plan_comparison
from croprl_league.api.display import frame_of, page_in_a_frame
from croprl_league.api.runs import Bots, Run, run_folders
from croprl_league.errors import InputError, choose, whole_number
from croprl_league.league.options import Options, PathLike, bots_listed, checked_options, game_from
from croprl_league.league.results.failures import failure_lines
from croprl_league.league.results.formatting import counted
from croprl_league.league.runs.plan import Question
from croprl_league.league.runs.playing import play_run, telling_how_to_go_on
from croprl_league.league.runs.resuming import check_as_planned, extended, resumed
from croprl_league.league.store import Store
from croprl_league.league.tuning.ending import BEST_NAMES, end_search
from croprl_league.league.tuning.outcome import Outcome, TuningVerdict, outcome
from croprl_league.league.tuning.parameters import Requests, check_choices_have_their_files, read_space
from croprl_league.league.tuning.playing import play_search, trial_rows
from croprl_league.league.tuning.records import FEWEST_GAMES, TuningPlan, tuning_plan
from croprl_league.league.tuning.space import Goal, Values
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot, BotSource
from croprl_league.web.report.page import save_report
from croprl_league.web.report.tuning import tuning_page

if TYPE_CHECKING:
    from pandas import DataFrame


class Tuning(Run):
    """A run of `tune`. In Jupyter, it shows as its report."""

    @cached_property
    def result(self) -> Outcome:
        """The fields of `tune --json`."""
        with self.open_store() as store:
            return outcome(store)

    @property
    def values(self) -> Values:
        """The winner's, by parameter."""
        return self.result.values

    @property
    def verdict(self) -> TuningVerdict:
        """The final test's: better, worse, same or undecided. With no test, unchanged or unfinished."""
        return self.result.verdict

    @property
    def best(self) -> Path | None:
        """The bot to submit: the winner, or the original if the winner tested worse."""
        return Path(self.result.best) if self.result.best else None

    @property
    def test(self) -> Comparison | None:
        """Of the winner against the original."""
        with self.open_store() as store:
            return Comparison(tuning_plan(store).test_folder(store.folder)) if self.result.test else None

    @property
    def seed(self) -> int:
        return self.result.seed

    @property
    def finished(self) -> bool:
        return self.verdict != "unfinished"

    @property
    def parameters(self) -> "DataFrame":
        """A row for each parameter."""
        return frame_of(self.result.parameters, dtype=object).infer_objects().set_index("parameter")

    @property
    def effects(self) -> "DataFrame":
        """The report's curves: a row for each value of each parameter."""
        curves = self.result.effects.items()
        return frame_of({"parameter": name, **msgspec.structs.asdict(one)} for name, each in curves for one in each)

    @property
    def trials(self) -> "DataFrame":
        """A row for each game of the search, with a column for each parameter."""
        with self.open_store() as store:
            return frame_of(trial_rows(store))

    def write_report(self) -> Path:
        with self.open_store() as store:
            store.require_writable()
            return self.folder / save_report(store, tuning_page(store, self.result)).name

    def __repr__(self) -> str:
        return f"<Tuning in {self.folder}, {counted(self.result.search_games, 'game')}: {self.result.headline}>"

    def _repr_html_(self) -> str:
        with self.open_store() as store:
            return page_in_a_frame(tuning_page(store, self.result), self.result.headline)


def tune(
    bot: BotSource | None = None,
    param: Requests = (),
    *,
    against: Bots = (),
    by: Literal["score", "placing"] | None = None,
    max_games: int | None = None,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    **options: Unpack[Options],
) -> Tuning:
    """Search for better values of a bot's constants, as `croprl tune` does, and test the winner on new seeds.

    `param` maps each name to `(low, high)`, `(low, high, "log")` or a list of choices, or holds texts as `--param`
    takes them. `max_games` (2000) includes the test. `resume` takes a run's folder up again, with more games if given.
    """
    chosen = checked_options(options)
    field, (folder, earlier) = bots_listed(against, game_from(chosen)), run_folders(out, resume)
    deciding: Any = by and choose("--by", by, DEFAULT_MARGINS)
    most = max_games if max_games is None else whole_number("max_games", max_games, FEWEST_GAMES, MOST_GAMES)
    if earlier:
        plan, bots = _resumed(earlier, bot, param, field, deciding, most, chosen)
    elif bot is None:
        raise InputError("Give a bot, and what to tune: croprl tune BOT --param NAME=LOW:HIGH")
    elif callable(bot):
        raise InputError(
            "tune rewrites the constants in a bot's source, so it needs a file, not a function. Put the bot and its "
            'constants, such as RISK = 0.5, in a cell that starts with %%writefile mybot.py, and give "mybot.py".'
        )
    elif taken := [name for name in BEST_NAMES if folder and (folder / name).exists()]:
        raise InputError(f"{folder} already holds {taken[0]}. Choose another --out, or go on with --resume {folder}.")
    else:
        paired, bots = plan_comparison([bot], field, Question(deciding or "score", 0, False), 0, False, chosen)
        goal = Goal(read_space(bots[0], param), deciding or "score", most or DEFAULT_GAMES)
        check_choices_have_their_files(bots[0], bot, goal.space)
        fields: dict[str, Any] = {"question": None, "challengers": 1, "goal": goal}
        plan = TuningPlan(**msgspec.structs.asdict(paired) | fields)
    run = Tuning(play_run(plan, bots, play_search, chosen, folder, earlier))
    with run.open_store() as store, telling_how_to_go_on("tune", "--resume", run.folder, *plan.permissions.flags()):
        note(failure_lines(store))
        try:
            end_search(store, bots, chosen)
        except BaseException as error:
            error.__notes__ = []  # the test's own would send its user to `compare`
            raise
    if run.test:
        run.test._conclude()
    run.write_report()
    return run


def _resumed(
    folder: Path, bot: BotSource | None, param: Requests, field: list[Any], by: Any, most: int | None, options: Options
) -> tuple[TuningPlan, list[Bot]]:
    with Store(folder) as store:
        plan = tuning_plan(store)
    _, bots = resumed(folder, "tune", [] if bot is None else [bot], field, options)
    check_as_planned(folder, "by", by, plan.goal.by)
    if param and read_space(bots[0], param) != plan.goal.space:
        raise InputError(f"{folder} was planned with other parameters. Leave out --param, or start a new run.")
    goal = msgspec.structs.replace(plan.goal, max_games=extended(folder, "max-games", most, plan.goal.max_games))
    return msgspec.structs.replace(plan, goal=goal), bots
