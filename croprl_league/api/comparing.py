"""`compare`, and the `Comparison` that it gives."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

import msgspec

from croprl_league.api.display import frame_of
from croprl_league.api.runs import Bots, Replays, Run, replays_choice, run_folders
from croprl_league.errors import InputError, choose, whole_number
from croprl_league.league import comparison
from croprl_league.league.options import (
    Options,
    PathLike,
    bots_listed,
    checked_options,
    conditions_from,
    game_from,
    with_permissions,
)
from croprl_league.league.results import formatting
from croprl_league.league.runs.plan import Plan, Question, make_plan
from croprl_league.league.runs.playing import play_run
from croprl_league.league.runs.resuming import check_as_planned, extended, resumed
from croprl_league.runner.bots.bot import Bot, BotSource, load_bots
from croprl_league.stats.sequential import Verdict

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_MARGINS = {"score": "2%", "placing": "0.1"}
DEFAULT_GAMES, MOST_GAMES = 2000, 10**6


class Comparison(Run):
    """A run of `compare`, with its verdict."""

    @property
    def result(self) -> comparison.Comparison:
        """The fields of `compare --json`."""
        if not self.findings.comparison:
            raise InputError(f"{self.folder} has no pair of games yet. To go on: compare(resume={str(self.folder)!r})")
        return self.findings.comparison

    @property
    def verdict(self) -> Verdict:
        """better, worse, same or undecided."""
        return self.result.verdict

    @property
    def no_worse(self) -> bool:
        """Whether a loss greater than the margin is ruled out."""
        return self.result.no_worse

    @property
    def differences(self) -> "DataFrame":
        """New less old, in score and in placing: overall, and then by opponent and climate."""
        rows = [
            (name, one.seeds, one.score.difference, one.score.interval, one.placing.difference, one.placing.interval)
            for name, one in formatting.contrasts(self.result)
        ]
        columns = ["games", "seeds", "score", "score_interval", "placing", "placing_interval"]
        return frame_of(rows, columns=columns).set_index("games")

    def _headline(self) -> str:
        return formatting.verdict(self.result) if self.findings.comparison else "No verdict yet."


def compare(
    new: BotSource | None = None,
    old: BotSource | None = None,
    *,
    against: Bots = (),
    by: Literal["score", "placing"] | None = None,
    margin: float | str | None = None,
    max_games: int | None = None,
    replays: Replays | None = None,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Find out if `new` is better than `old`, as `croprl compare` does. It stops once it knows, or at `max_games`.

    Both play the same seeds and seats `against` one field, by default the other bundled bots. A difference under
    `margin` ("2%" of the score, or 0.1 places) counts as none.
    """
    chosen, given = checked_options(options), [bot for bot in (new, old) if bot is not None]
    field = bots_listed(against, game_from(chosen))
    folder, earlier = run_folders(out, resume)
    if len(given) != 2 and (given or not earlier):
        raise InputError("Give two bots, and then any field: croprl compare NEW OLD --against BOT...")
    deciding: Any = by and choose("--by", by, DEFAULT_MARGINS)
    most = max_games if max_games is None else whole_number("max_games", max_games, 2, MOST_GAMES)
    if earlier:
        plan, bots = resumed(earlier, "compare", given, field, chosen)
        check_as_planned(earlier, "replays", replays_choice(replays), replays_choice(plan.replays))
        plan = _resumed_plan(earlier, plan, deciding, margin, most)
    else:
        deciding = deciding or "score"
        question = Question(deciding, *_margin(DEFAULT_MARGINS[deciding] if margin is None else margin))
        keep = replays_choice(replays) == "all"
        plan, bots = plan_comparison(given, field, question, (most or DEFAULT_GAMES) // 2, keep, chosen)
    result = Comparison(play_run(plan, bots, comparison.play_until_decided, chosen, folder, earlier))
    result._conclude()
    return result


def plan_comparison(
    given: list[Any], against: list[Any], question: Question, pairs: int, replays: bool, options: Options
) -> tuple[Plan, list[Bot]]:
    game = game_from(options)
    field = against or comparison.default_field(game, load_bots(given, game))
    conditions = conditions_from(options, 1 + len(field))
    if conditions.players == 1 and (against or question.by == "placing"):
        raise InputError("A solo game has no field and no placing. Leave out --against and --by.")
    sources = [*given, *field] if conditions.players > 1 else given
    bots = with_permissions(load_bots(sources, game), game, options)
    return make_plan(conditions, sources, bots, pairs, replays, question), bots


def _resumed_plan(folder: Path, plan: Plan, by: str | None, margin: float | str | None, most: int | None) -> Plan:
    """The test may be looked at any number of times, so it can take more games. Its question must stay."""
    asked = plan.question
    assert asked
    check_as_planned(folder, "by", by, asked.by)
    if margin is not None and _margin(margin) != (asked.margin, asked.relative):
        check_as_planned(folder, "margin", margin, f"{100 * asked.margin:g}%" if asked.relative else asked.margin)
    return msgspec.structs.replace(plan, episodes=extended(folder, "max-games", most, 2 * plan.episodes) // 2)


def _margin(given: float | str) -> tuple[float, bool]:
    """The number, and whether it is a fraction."""
    text = str(given)
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"--margin takes a number that is 0 or more, such as 500 or 2%, not {text!r:.40}.")
    return (value / 100, True) if text.endswith("%") else (value, False)
