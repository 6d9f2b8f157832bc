"""The compiled ways into the rules. Each takes a batch, `games` (n,) of GAME; one game is a batch of one."""

from croprl_league.sim import actions, field, flow, luck, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Game, record

# What the rules derive from a farm, for observations.
OUTLOOK = record(floats="yield_potential interest_rate score", integers="legal_actions")


@kernel
def open_games(games: Array, seeds: Array) -> None:
    for index in range(len(games)):
        flow.open_game(games[index], int(seeds[index]))


@kernel
def reseed_games(games: Array, seeds: Array) -> None:
    """Give games in progress the luck of these seeds from now on."""
    for index in range(len(games)):
        luck.seed_luck(games[index], int(seeds[index]))


@kernel
def step_games(games: Array, chosen: Array) -> None:
    """`chosen` is (n, players) of action ids. A game that has ended stays as it is, with rewards of 0."""
    for index in range(len(games)):
        flow.step(games[index], chosen[index])


@kernel
def survey_games(games: Array, outlooks: Array) -> None:
    """Fill `outlooks`, (n, players) of OUTLOOK."""
    for index in range(len(games)):
        _survey(games[index], outlooks[index])


@kernel
def play_games(games: Array, chosen: Array, outlooks: Array, journals: Array) -> bool:
    """Step, survey, and tell what happened in `journals`, (n,) of JOURNAL. One call costs less than three.

    False if any seat was refused, or has no legal action left.
    """
    smooth = True
    for index in range(len(games)):
        journals[index].length = 0
        flow.step(games[index], chosen[index], journals[index])
        _survey(games[index], outlooks[index])
        for seat in range(games[index].players):
            smooth &= games[index].farms[seat].refusal == names.LEGAL and outlooks[index, seat].legal_actions != 0
    return smooth


@rule
def _survey(game: Game, outlooks: Array) -> None:
    for seat in range(game.players):
        farm, outlook = game.farms[seat], outlooks[seat]
        outlook.yield_potential = field.yield_potential(game, farm)
        outlook.interest_rate = money.interest_rate(game, farm)
        outlook.score = money.score(game, farm)
        outlook.legal_actions = actions.legal_actions(game, farm)
