"""All that a tuning run shows, finished or not, for the terminal, the report and Python."""

from typing import Any, Literal

import msgspec

from croprl_league.league.comparison import Comparison
from croprl_league.league.results import formatting
from croprl_league.league.store import Store
from croprl_league.league.tuning.ending import stored_ending
from croprl_league.league.tuning.records import stored_outlook, tuning_plan
from croprl_league.league.tuning.search.effects import Effect
from croprl_league.league.tuning.space import Choice, Parameter, Values

TuningVerdict = Literal["better", "worse", "same", "undecided", "unchanged", "unfinished"]


class Setting(msgspec.Struct, frozen=True):
    parameter: str
    searched: str  # as --param takes it
    original: Any
    winner: Any
    gain: float | None  # over the original value, by the model, with the others at the winner's. None if not searched
    sway: float  # between its best value and its worst, likewise


class Outcome(msgspec.Struct, frozen=True):
    bot: str
    by: str
    seed: int
    verdict: TuningVerdict
    values: Values
    parameters: list[Setting]
    effects: dict[str, list[Effect]]
    search_games: int
    test: Comparison | None
    best: str | None  # a path

    @property
    def headline(self) -> str:
        return {
            "better": f"The gain is real: the tuned {self.bot} beats the original on new seeds.",
            "same": f"The gain is not real: the tuned {self.bot} does no better than the original on new seeds.",
            "worse": f"The gain is not real: the tuned {self.bot} is worse than the original on new seeds.",
            "undecided": f"The gain may not be real: the tuned {self.bot} is not clearly better on new seeds.",
            "unchanged": f"No gain: the search found no better values than {self.bot} has.",
            "unfinished": f"The tuning of {self.bot} is not finished, so any gain is untested.",
        }[self.verdict]

    @property
    def evidence(self) -> str:
        if self.test:
            return formatting.evidence(self.test)
        all_alike = self.effects and not any(one.sway for one in self.parameters)
        return "Every candidate scored exactly alike. Does the bot use these constants?" if all_alike else ""


def outcome(store: Store) -> Outcome:
    plan, outlook, ending = tuning_plan(store), stored_outlook(store), stored_ending(store)
    return Outcome(
        bot=next(iter(store.bot_names().values())),
        by=plan.goal.by,
        seed=plan.conditions.seed,
        verdict="unfinished" if not ending else ending.test.verdict if ending.test else "unchanged",
        values=outlook.leader,
        parameters=[_setting(one, outlook.leader[one.name], outlook.effects.get(one.name)) for one in plan.goal.space],
        effects=outlook.effects,
        search_games=store.count_games(),
        test=ending.test if ending else None,
        best=store.path(ending.file) if ending else None,
    )


def _setting(one: Parameter, winner: Any, effects: list[Effect] | None) -> Setting:
    if isinstance(one, Choice):
        searched = ",".join(map(str, one.options))
    else:
        searched = f"{one.low:.12g}:{one.high:.12g}{':log' * one.log}"
    gains = [effect.gain for effect in effects or []] or [0.0]
    at_original = next((effect.gain for effect in effects or [] if effect.value == one.original), None)
    gain = None if at_original is None else 0.0 - at_original
    return Setting(one.name, searched, one.original, winner, gain, max(gains) - min(gains))
