"""A tuning run's report."""

from collections import Counter
from typing import NamedTuple

from croprl_league.league.results.failures import failure_lines
from croprl_league.league.store import Store
from croprl_league.league.tuning.outcome import Outcome, Setting
from croprl_league.league.tuning.records import stored_rounds, tuning_plan
from croprl_league.league.tuning.search.effects import Effect
from croprl_league.league.tuning.search.rounds import Round
from croprl_league.league.tuning.space import Choice, Parameter
from croprl_league.web.report.axis import Axis
from croprl_league.web.report.page import difference_axis
from croprl_league.web.report.rendering import render

_BINS = 40
_MOST_POINTS = 13  # whole numbers, that are drawn apart and not as a curve


class Chart(NamedTuple):
    """Places across it are percentages."""

    setting: Setting
    is_curve: bool
    points: list[tuple[float, Effect]]
    ticks: list[tuple[float, object]]
    games: list[tuple[float, float]]  # where they were played, as shares of the most in one place
    original: float | None
    winner: float
    axis: Axis


def tuning_page(store: Store, found: Outcome) -> str:
    plan, rounds = tuning_plan(store), list(stored_rounds(store))
    pairs = zip(plan.goal.space, found.parameters, strict=True) if found.effects else []
    charts = [_chart(one, setting, found.effects[one.name], rounds) for one, setting in pairs]
    return render(
        "tuning.html",
        tuning=found,
        plan=plan,
        folder=store.folder.resolve().name,
        field=list(store.bot_names().values())[1:],
        failures=[line.partition("\n")[0] for line in failure_lines(store)],
        test_folder=plan.test_folder(store.folder).name,
        difference_axis=difference_axis(found.test),
        charts=sorted(charts, key=lambda chart: -chart.setting.sway),
    )


def _chart(one: Parameter, setting: Setting, effects: list[Effect], rounds: list[Round]) -> Chart:
    is_curve = not isinstance(one, Choice) and not (one.whole and len(effects) <= _MOST_POINTS)
    points = [(100 * one.position(effect.value), effect) for effect in effects]
    ticks = [(at, effect.value) for at, effect in points]
    if is_curve:
        values = one.value(0), *(float(f"{one.value(at):.3g}") for at in (0.25, 0.5, 0.75)), one.value(1)
        ticks = [(100 * one.position(value), f"{value:,.12g}") for value in values if 0 <= one.position(value) <= 1]
    games = Counter[float]()
    for played in rounds:
        for at in (one.position(values[one.name]) for heat in played.heats for values in heat):
            games[100 * ((min(int(at * _BINS), _BINS - 1) + 0.5) / _BINS if is_curve else at)] += played.seeds
    return Chart(
        setting,
        is_curve,
        points,
        ticks if len(ticks) <= _MOST_POINTS else [(at, value) for at, value in ticks if value == setting.winner],
        [(at, count / max(games.values())) for at, count in games.items()],
        None if setting.gain is None else 100 * one.position(one.original),
        100 * one.position(setting.winner),
        Axis(end for effect in effects for end in (effect.low, effect.high)),
    )
