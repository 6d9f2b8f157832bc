"""The source of a bot that plays a recorded farm's moves by the month, since a month's number of steps varies."""

from collections.abc import Iterable
from typing import Any

from croprl_league.games.croprl.actions import read_action
from croprl_league.games.interface import Json
from croprl_league.sim import names

_PLAYER = """
played, is_same_game = 0, True


def recorded(obs):
    '''In its own game it waits where it waited. In any other, a wait could end the month, so its work comes first.'''
    global played, is_same_game
    scene = [obs["months_elapsed"], obs["expected_rainfall"], obs["cash_balance"], len(obs["farms"])]
    is_same_game = is_same_game and played < len(MOVES) and MOVES[played]["scene"] == scene
    while not is_same_game and played < len(MOVES) and MOVES[played]["waits"]:
        played += 1
    if played < len(MOVES) and MOVES[played]["scene"][0] > obs["months_elapsed"]:
        return 0
    played += 1
    return MOVES[played - 1]["action"] if played <= len(MOVES) else after_the_last(0)
"""


def recorded_player(turns: Iterable[tuple[Json, Any]]) -> tuple[list[Any], str]:
    moves = [
        {
            "scene": [seen["months_elapsed"], seen["expected_rainfall"], seen["cash_balance"], len(seen["farms"])],
            "waits": read_action(action).id == names.WAIT,
            "action": action,
        }
        for seen, action in turns
    ]
    return moves, _PLAYER
