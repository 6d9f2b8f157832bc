"""The decisions that could have been mistakes, each with the moves that might have been better."""

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from croprl_league.rl.review.decisions import PLANTINGS, Decision, Moves
from croprl_league.rl.review.styles import Style
from croprl_league.sim import names

_PLAN_MONTHS = 4


class Candidate(NamedTuple):
    decision: Decision
    as_played: Moves  # its move, or the run of that move with which the month ended
    plan: Moves  # what the bot did from this step, for a few months
    style: Style  # the bot's own, over the whole game
    options: list[int]
    promise: float = 0.0


def candidates(made: list[Decision]) -> Iterator[Candidate]:
    """Each decision that had another option. A run of one move to the month's end is one decision, at its start."""
    covered = 0
    for step, decision in enumerate(made):
        if step < covered:
            continue
        month = decision.seen.months_elapsed
        coming = made[step : bisect(made, month + _PLAN_MONTHS, key=lambda one: one.seen.months_elapsed)]
        plan = tuple(move for one in coming for move in one.slots)
        rest = [one.played for one in coming if one.seen.months_elapsed == month]
        is_run = set(rest) == {decision.played} and coming[len(rest) - 1].ends_month
        covered = step + (len(rest) if is_run else 1)
        if options := _options(decision):
            as_played = plan[: decision.seen.slots_left if is_run else 1]
            yield Candidate(decision, as_played, plan, made[-1].beliefs.styles[decision.seen.player], options)


def _options(decision: Decision) -> list[int]:
    """Those that could be the point of a piece of advice, and not just a move to make before it."""
    seen, options = decision.seen, set(decision.seen.legal_actions) - {decision.played, names.POST_MESSAGE}
    if not decision.beliefs.stores:  # advice is one move, so storing is only for a bot that knows how to sell again
        options.discard(names.HARVEST_STORE)
    if not decision.beliefs.short_of_cash:
        options.discard(names.TAKE_LOAN)
    if decision.played in PLANTINGS and decision.played in seen.legal_actions and seen.slots_left > 1:
        options &= {*PLANTINGS, names.WAIT, names.TAKE_LOAN}
    return sorted(options)
