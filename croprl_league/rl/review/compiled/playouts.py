"""Plays one seat's options out, each on the same futures."""

from croprl_league.rl.review.compiled.farmer import Page, choose
from croprl_league.sim import actions, flow, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Game

FARMERS_CHOICE = -99  # as a move: whatever the farmer would do


@kernel
def play_options(
    games: Array, seat: int, options: Array, almanacs: Array, habits: Array, scratch: Array, scores: Array
) -> None:
    """Fill `scores` (options, n). An option is the seat's moves in each of the coming slots, (options, slots).

    `almanacs` is (n,), `habits` is (n, players), and `scratch` is a batch of one game.
    """
    for index in range(len(games)):
        for option in range(len(options)):
            scratch[0] = games[index]
            _play_out(scratch[0], seat, options[option], almanacs[index], habits[index])
            scores[option, index] = money.score(scratch[0], scratch[0].farms[seat])


@kernel
def farmers_choice(games: Array, seat: int, almanacs: Array, habits: Array) -> int:
    return choose(games[0], seat, almanacs[0], habits[0, seat])


@rule
def _play_out(game: Game, seat: int, moves: Array, almanac: Page, habits: Array) -> None:
    """Farms take their whole month in turn, so that when a month ends never depends on the option."""
    own, first_month, used = game.farms[seat], game.month, 0
    crop_before, age_before = own.crop, own.age
    while game.ending == names.RUNNING and own.standing == names.PLAYING:
        crop, age = own.crop, own.age
        for turn in range(game.players):
            mover = (seat + turn + game.month - first_month) % game.players
            deciding = mover == seat and game.month == first_month
            for slot in range(game.rules.action_slots - game.slot):
                planned = moves[used + slot] if mover == seat and used + slot < len(moves) else FARMERS_CHOICE
                if planned != FARMERS_CHOICE and not deciding and actions.refusal(game, own, planned) != names.LEGAL:
                    planned = FARMERS_CHOICE  # this future has gone another way than the real game
                action = choose(game, mover, almanac, habits[mover]) if planned == FARMERS_CHOICE else planned
                if game.farms[mover].standing != names.PLAYING or (action == names.WAIT and planned != names.WAIT):
                    break
                actions.act(game, game.farms[mover], action)
            if deciding:  # the neighbours move at the same time, and so don't see what it did
                crop, age, own.crop, own.age = own.crop, own.age, crop_before, age_before
        if game.month == first_month:
            own.crop, own.age = crop, age
        used += game.rules.action_slots - game.slot
        flow.end_month(game, names.TERMINATED if game.month + 1 >= game.rules.max_months else names.RUNNING)
    if own.standing == names.PLAYING:
        money.revalue(game, own)
