"""Which decisions were mistakes: a quick look at all, and longer ones, on fresh futures, at the doubtful ones."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import takewhile
from typing import Any, NamedTuple

import msgspec
import numpy as np

from croprl_league.replays.replay import Replay
from croprl_league.rl.review.decisions import Decision, Judge, Moves, decisions, with_plans
from croprl_league.sim import names
from croprl_league.sim.state import Array

SAMPLES = 24, 72, 336  # in each look. Futures are cut off in 12 places, and played in 2 styles
LOOKED_AT = 120, 36  # decisions, in the second look and the last
LEAST_COST = 350.0  # rupees, before inflation: the farmer's own judgement is no finer than this
DOUBT = 2.5  # standard errors by which a cost must be clear of nothing
_RIVAL_OPTIONS = 3
_PLAN_MONTHS = 4


class Mistake(msgspec.Struct):
    step: int
    played: str  # an action's name
    better: str
    cost: float  # the expected score that was lost, in rupees
    margin: float  # half the width of its 95% interval, for luck alone
    month: int  # the observation's months_elapsed


class _Suspect(NamedTuple):
    promise: float
    decision: Decision
    options: list[int]
    plan: Moves  # see _own_plan


def find_mistakes(replay: Replay, seat: int) -> list[Mistake]:
    """Costliest first. The same replay always gives the same list."""
    made = list(decisions(replay, seat))
    # Advice is one move, so storing is advised only to a bot that knows how to sell again.
    stores = any(one.played == names.SELL_INVENTORY for one in made)
    barred = {names.POST_MESSAGE} if stores else {names.POST_MESSAGE, names.HARVEST_STORE}
    judge = Judge(replay.configuration, replay.seats, seat, stores)
    suspects = [suspect for one in made if (suspect := _first_look(judge, one, barred, _own_plan(made, one.step)))]
    suspects = [_second_look(judge, suspect) for suspect in nlargest(LOOKED_AT[0], suspects, key=_promise)]
    found = [_last_look(judge, suspect) for suspect in nlargest(LOOKED_AT[1], suspects, key=_promise)]
    costliest_first = sorted(filter(None, found), key=lambda mistake: -mistake.cost)
    return list(_without_repeats(costliest_first, made, replay.configuration))


def _promise(suspect: _Suspect) -> float:
    return suspect.promise


def _own_plan(made: list[Decision], step: int) -> Moves:
    """What the bot did from this step, for a few months. Slots that a month didn't use are waits."""
    end = made[step].seen.months_elapsed + _PLAN_MONTHS
    coming = takewhile(lambda one: one.seen.months_elapsed <= end, made[step:])
    return tuple(move for one in coming for move in one.as_played)


def _without_repeats(mistakes: list[Mistake], made: list[Decision], configuration: Any) -> Iterator[Mistake]:
    """Keeping a crop that should be ploughed under is one mistake, however many months it stands."""
    told = set()  # the months in which such crops were planted
    for mistake in mistakes:
        seen = made[mistake.step].seen
        if mistake.better.startswith("HARVEST"):
            crop, age = configuration.cropParams[names.CROP_NAMES[seen.active_crop_type]], seen.crop_age_months
            if age < crop.growthMonths and mistake.month - age in told:
                continue
            told |= {mistake.month - age} if age < crop.growthMonths else set()
        yield mistake


def _first_look(judge: Judge, decision: Decision, barred: set[int], plan: Moves) -> _Suspect | None:
    others = [one for one in decision.seen.legal_actions if one != decision.played and one not in barred]
    if not others:
        return None
    scores, usual = judge.scores(decision, [decision.as_played, *zip(others)], SAMPLES[0], seed=1)
    gain, error = _gains(scores)
    hope = gain + 2 * error
    if hope.max() < LEAST_COST:
        return None
    best = [others[index] for index in np.argsort(-hope)[:_RIVAL_OPTIONS]]
    return _Suspect(float(hope.max()), decision, list(dict.fromkeys([usual] * (usual in others) + best)), plan)


def _second_look(judge: Judge, suspect: _Suspect) -> _Suspect:
    gain, error, _ = _weigh(judge, suspect, SAMPLES[1], seed=2)
    return suspect._replace(promise=float((gain + error).max()))


def _last_look(judge: Judge, suspect: _Suspect) -> Mistake | None:
    decision, options = suspect.decision, suspect.options
    gain, error, usual = _weigh(judge, suspect, SAMPLES[2], seed=3)
    best = int(gain.argmax())
    # Most of a month's moves may come in any order, so several score alike. The most urgent is the one to name.
    if usual in options and gain[options.index(usual)] >= gain[best] - error[best] / 2:
        best = options.index(usual)
    if gain[best] < max(LEAST_COST * decision.seen.inflation_factor, DOUBT * error[best]):
        return None
    played = names.ACTION_NAMES[decision.played] if 0 <= decision.played < names.ACTION_COUNT else "UNREADABLE"
    cost, margin = round(float(gain[best])), round(1.96 * float(error[best]))
    return Mistake(decision.step, played, names.ACTION_NAMES[options[best]], cost, margin, decision.seen.months_elapsed)


def _weigh(judge: Judge, suspect: _Suspect, samples: int, seed: int) -> tuple[Array, Array, int]:
    """Each option's gain over what was played, its standard error, and the farmer's own choice."""
    decision, options = suspect.decision, suspect.options
    # A move cost nothing if the better one could still follow it, or if the bot's own next moves justified it.
    this_month = suspect.plan[: decision.seen.slots_left]
    defences = list(dict.fromkeys([decision.as_played, this_month, suspect.plan]))
    defences += [] if decision.ends_month else [(decision.played, one) for one in options]
    scores, usual = judge.scores(decision, [*defences, *zip(options)], samples, seed)
    defence = scores[: len(defences)].mean(axis=1).argmax()
    # Advice must hold whether or not the bot plans ahead after taking it, so each option gets the lesser gain.
    compared, plans = scores[[defence, *range(len(defences), len(scores))]], with_plans(samples)
    planning, hasty = np.array(_gains(compared[:, plans])), np.array(_gains(compared[:, ~plans]))
    gain, error = np.where(planning[0] < hasty[0], planning, hasty)
    return gain, error, usual


def _gains(scores: Array) -> tuple[Array, Array]:
    """Of each later row over the first: the mean, and its standard error."""
    differences = scores[1:] - scores[0]
    return differences.mean(axis=1), differences.std(axis=1, ddof=1) / np.sqrt(scores.shape[1])
