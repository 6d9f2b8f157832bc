"""The forum channel of a batch. `bookings` is (n, players, CROP_ROWS): the month that each farm has booked, or -1."""

from croprl_league.rl.compiled.features import describe_bookings
from croprl_league.rl.compiled.layout import BOOKING_MONTHS, FEATURE_COUNT
from croprl_league.sim import actions, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array


@rule
def is_booking(action: int) -> bool:
    return names.ACTION_COUNT <= action < names.ACTION_COUNT + BOOKING_MONTHS * (names.CROP_ROWS - 1)


@rule
def booked_by(action: int) -> tuple[int, int]:
    """The crop, and the months from now."""
    return 1 + (action - names.ACTION_COUNT) // BOOKING_MONTHS, (action - names.ACTION_COUNT) % BOOKING_MONTHS


@kernel
def post_bookings(games: Array, bookings: Array, chosen: Array) -> None:
    """Turn each booking in `chosen` (n, players) into a post, and note those that the rules will allow."""
    for index in range(len(games)):
        game = games[index]
        for seat in range(game.players):
            if is_booking(chosen[index, seat]):
                crop, ahead = booked_by(chosen[index, seat])
                chosen[index, seat] = names.POST_MESSAGE
                if actions.refusal(game, game.farms[seat], names.POST_MESSAGE) == names.LEGAL:
                    bookings[index, seat, crop] = game.month + ahead


@kernel
def observe_bookings(games: Array, bookings: Array, which: Array, seen: Array, masks: Array) -> None:
    """Fill in the places of `seen` and `masks`, (n, watched, ...), that follow the game's own."""
    for index in which:
        for seat in range(seen.shape[1]):
            out, mask = seen[index, seat], masks[index, seat]
            for place in range(FEATURE_COUNT, len(out)):
                out[place] = 0.0
            describe_bookings(games[index], bookings[index], seat, out)
            for action in range(names.ACTION_COUNT, len(mask)):
                mask[action] = mask[names.POST_MESSAGE]
