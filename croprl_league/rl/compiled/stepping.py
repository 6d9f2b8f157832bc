"""Steps and observes a batch in one pass, while each game is in the processor's cache.

Shapes: `games` (n,); `months` (n, features), the part of the vector that is kept from one month end to the next;
`seen` (n, players, features); `masks` (n, players, actions); the others (n, players).
"""

from croprl_league.rl.compiled.features import describe_month, describe_seat
from croprl_league.rl.compiled.layout import FEATURE_COUNT
from croprl_league.sim import actions, flow, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Game


@rule
def observe(game: Game, month: Array, is_stale: bool, seen: Array, masks: Array) -> None:
    if is_stale:
        for place in range(FEATURE_COUNT):
            month[place] = 0.0
        describe_month(game, month)
    for seat in range(game.players):
        out = seen[seat]
        for place in range(FEATURE_COUNT):
            out[place] = month[place]
        describe_seat(game, seat, out)
        # A seat that is out may still wait, because a mask with nothing allowed breaks a masked softmax.
        legal = actions.legal_actions(game, game.farms[seat]) | 1 << names.WAIT
        for action in range(names.ACTION_COUNT):
            masks[seat, action] = legal >> action & 1


@kernel
def observe_games(games: Array, months: Array, which: Array, seen: Array, masks: Array) -> None:
    for index in which:
        observe(games[index], months[index], True, seen[index], masks[index])


@kernel
def advance_games(
    games: Array,
    months: Array,
    chosen: Array,
    seen: Array,
    masks: Array,
    rewards: Array,
    terminated: Array,
    truncated: Array,
    over: Array,
) -> None:
    """Play one step of each game, and note in `over` (n,) whether it has ended."""
    for index in range(len(games)):
        game = games[index]
        flow.step(game, chosen[index])
        over[index] = game.ending != names.RUNNING
        for seat in range(game.players):
            playing = game.farms[seat].standing == names.PLAYING
            rewards[index, seat] = game.farms[seat].reward
            terminated[index, seat] = game.ending == names.TERMINATED or not playing
            truncated[index, seat] = game.ending == names.TRUNCATED and playing
        observe(game, months[index], game.slot == 0 or game.ending != names.RUNNING, seen[index], masks[index])


@kernel
def restart_games(games: Array, which: Array, template: Array, seeds: Array, curves: Array) -> None:
    """Open a copy of `template` (1,) in each place of `which` (k,), with `seeds` (k,) and `curves` (k, crops)."""
    for row, index in enumerate(which):
        games[index] = template[0]
        for crop in range(names.CROP_ROWS):
            games[index].curves[crop] = curves[row, crop]
        flow.open_game(games[index], int(seeds[row]))


@kernel
def score_games(games: Array, which: Array, scores: Array) -> None:
    """Fill `scores` (k, players) for the games in `which` (k,)."""
    for row, index in enumerate(which):
        for seat in range(games[index].players):
            scores[row, seat] = money.score(games[index], games[index].farms[seat])
