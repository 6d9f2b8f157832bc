"""Which decisions were mistakes: a quick look at all, and longer ones, on fresh futures, at the doubtful ones."""

from collections.abc import Iterator
from heapq import nlargest
from typing import Any

import msgspec
import numpy as np

from croprl_league.replays.replay import Replay
from croprl_league.rl.review.candidates import Candidate, candidates
from croprl_league.rl.review.decisions import PLANTINGS, Decision, decisions
from croprl_league.rl.review.judge import play_out
from croprl_league.sim import names
from croprl_league.sim.state import Array

SAMPLES = 24, 72, 400  # in each look
LOOKED_AT = 60, 18  # decisions, in the second look and the last
LEAST_COST = 350.0  # rupees, before inflation: the farmer's own judgement is no finer than this
LEAST_EFFECT = 0.35  # of the spread of a gain over futures. The further two games part, the more the farmer errs
_RIVAL_OPTIONS = 3


class Mistake(msgspec.Struct):
    step: int
    played: str  # an action's name
    better: str
    cost: float  # the expected score that was lost, in rupees
    margin: float  # half the width of its 95% interval, for luck alone
    month: int  # the observation's months_elapsed


def find_mistakes(replay: Replay, seat: int) -> list[Mistake]:
    """Costliest first. The same replay always gives the same list."""
    made = decisions(replay, seat)
    doubtful = [_first_look(candidate) for candidate in candidates(made)]
    doubtful = [_second_look(candidate) for candidate in _most_promising(LOOKED_AT[0], doubtful)]
    found = [_last_look(candidate) for candidate in _most_promising(LOOKED_AT[1], doubtful)]
    costliest_first = sorted(filter(None, found), key=lambda mistake: -mistake.cost)
    return list(_without_repeats(costliest_first, made, replay.configuration))


def weigh(candidate: Candidate, samples: int, seed: int) -> tuple[Array, Array, int]:
    """Each option's gain over what was played, its standard error, and the farmer's own choice."""
    decision, options, slots = candidate.decision, candidate.options, candidate.decision.seen.slots_left
    # A move cost nothing if the better one could still follow it, or if the bot's own next moves justified it.
    defences = list(dict.fromkeys([candidate.as_played, candidate.plan[:slots], candidate.plan]))
    defences += [(decision.played, one) for one in options] if len(candidate.as_played) < slots else []
    scores, usual = play_out(decision, [*defences, *zip(options)], candidate.style, samples, seed)
    defence = scores[: len(defences)].mean(axis=(1, 2)).argmax()
    gain, error = _gains(scores[len(defences) :] - scores[defence])
    # Advice must hold whether or not the bot plans ahead after taking it, so each option gets the lesser gain.
    lesser = np.arange(len(options)), gain.argmin(axis=1)
    return gain[lesser], error[lesser], usual


def _most_promising(count: int, doubtful: list[Candidate]) -> list[Candidate]:
    return nlargest(count, [one for one in doubtful if one.promise >= LEAST_COST], key=lambda one: one.promise)


def _first_look(candidate: Candidate) -> Candidate:
    options = [candidate.as_played, *zip(candidate.options)]
    scores, usual = play_out(candidate.decision, options, candidate.style, SAMPLES[0], seed=1)
    gain, error = _gains((scores[1:] - scores[0]).reshape(len(candidate.options), -1))
    hope = gain + 2 * error
    best = [candidate.options[index] for index in np.argsort(-hope)[:_RIVAL_OPTIONS]]
    kept = list(dict.fromkeys([usual] * (usual in candidate.options) + best))
    return candidate._replace(options=kept, promise=float(hope.max()))


def _second_look(candidate: Candidate) -> Candidate:
    gain, error, usual = weigh(candidate, SAMPLES[1], seed=2)
    hope = gain + 2 * error
    kept = [one for one, most in zip(candidate.options, hope, strict=True) if most >= gain.max() or one == usual]
    may_count = hope >= _least_cost(candidate.decision, error, SAMPLES[1])
    return candidate._replace(options=kept, promise=float(((gain + error) * may_count).max()))


def _last_look(candidate: Candidate) -> Mistake | None:
    decision, options = candidate.decision, candidate.options
    gain, error, usual = weigh(candidate, SAMPLES[2], seed=3)
    # Most of a month's moves may come in any order, so several score alike. The most urgent is the one to name.
    alike = np.flatnonzero(gain >= gain.max() - error[gain.argmax()] / 2)
    best = max(alike, key=lambda index: (options[index] == usual, options[index] != names.WAIT, gain[index]))
    if gain[best] < _least_cost(decision, error, SAMPLES[2])[best]:
        return None
    played = names.ACTION_NAMES[decision.played] if 0 <= decision.played < names.ACTION_COUNT else "UNREADABLE"
    cost, margin = round(float(gain[best])), round(1.96 * float(error[best]))
    return Mistake(decision.step, played, names.ACTION_NAMES[options[best]], cost, margin, decision.seen.months_elapsed)


def _least_cost(decision: Decision, error: Array, samples: int) -> Array:
    return np.maximum(LEAST_COST * decision.seen.inflation_factor, LEAST_EFFECT * error * np.sqrt(samples / 2))


def _gains(differences: Array) -> tuple[Array, Array]:
    """Along the last axis: the mean, and its standard error."""
    return differences.mean(axis=-1), differences.std(axis=-1, ddof=1) / np.sqrt(differences.shape[-1])


def _without_repeats(mistakes: list[Mistake], made: list[Decision], configuration: Any) -> Iterator[Mistake]:
    """Planting a bad crop, and not ploughing it in for however many months, is one mistake."""
    plantings = {one.month: one.cost for one in mistakes if made[one.step].played in PLANTINGS}
    told = set()  # the months in which such crops were planted
    for mistake in mistakes:
        seen = made[mistake.step].seen
        if mistake.better.startswith("HARVEST"):
            crop, age = configuration.cropParams[names.CROP_NAMES[seen.active_crop_type]], seen.crop_age_months
            if age < crop.growthMonths:
                if mistake.month - age in told or plantings.get(mistake.month - age, 0) > mistake.cost / 2:
                    continue
                told.add(mistake.month - age)
        yield mistake
