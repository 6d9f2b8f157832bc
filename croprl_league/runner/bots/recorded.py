"""A seat of a replay as a bot: it plays the recorded moves, or hands over to another bot at some step."""

import json
from dataclasses import replace
from pathlib import PurePath

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.record import Bot, digest_of, make_bot, safe_name
from croprl_league.runner.guest.loading import ENTRY

_TAPE = '''"""Plays the moves of a recorded game."""

import json

MOVES = json.loads({moves!r})


def after_the_last(idle):
    {ending}

'''
_IN_ORDER = """
remaining = iter(MOVES)


def recorded(obs):
    for move in remaining:
        return move
    return after_the_last(None)
"""
_HANDOVER = '''

import os
import sys
import types

from croprl_league.agents import agent_in

module = sys.modules["main"] = types.ModuleType("main")
module.__file__ = os.path.join(os.path.dirname(__file__), {entry!r})
with open(module.__file__, "rb") as file:
    exec(compile(file.read(), module.__file__, "exec"), vars(module))
successor = agent_in(vars(module))


def agent(obs, config):
    """The successor sees the earlier steps too, so that it knows what it would have known."""
    move = [recorded(obs)] if obs["step"] < {step} else []
    return [*move, successor(obs, config)][0]
'''


def recorded_bot(replay: Replay, seat: int, step: int = 0, successor: Bot | None = None) -> Bot:
    """With a `successor`, that bot plays from `step` on."""
    replay.was_asked(step, seat)  # refuses a step or a seat that it lacks
    stem = PurePath(replay.source).name.removesuffix(".gz").removesuffix(".json")
    name, source = f"{stem}@seat={seat}", _tape(replay, seat)
    if successor is None:
        own_game = "" if replay.seed is None else f" Its own game had --seed {replay.seed}."
        sentence = f"It plays the recorded moves of {replay.bots[seat]:.80}, and does not react to the game.{own_game}"
        return replace(make_bot(name, {ENTRY: source.encode()}), notes=(sentence,))
    entry = successor.entry_label if successor.entry_label.removesuffix(".py").isidentifier() else ENTRY
    while entry in successor.files or not entry.endswith(".py"):
        entry = f"_{entry.removesuffix('.py')}.py"
    if successor.remote:
        raise InputError(f"{successor.name} is a URL, which can't take over a recorded seat. Give the bot's file.")
    main = source + _HANDOVER.format(entry=entry, step=step)
    files = successor.files | {entry: successor.files[ENTRY], ENTRY: main.encode()}
    name = safe_name(f"{successor.name} from step {step}")
    return replace(successor, name=name, files=files, digest=digest_of(files), entry_label=ENTRY, parameters={})


def _tape(replay: Replay, seat: int) -> str:
    failure = next((one for one in replay.failures if one.seat == seat), None)
    actions = {step: replay.action(step, seat) for step in range(len(replay)) if replay.was_asked(step, seat)}
    ending = "return idle"
    if failure and actions.get(failure.step) is None:  # with an action, the game itself will refuse it again
        actions = {step: action for step, action in actions.items() if step < failure.step}
        ending = f'raise RuntimeError("The recorded player failed at its step {failure.step:d}")'
    turns = ((replay.observation(step, seat), action) for step, action in actions.items())
    try:
        moves, player = load_game(replay.game).recorded_player(turns) or (list(actions.values()), _IN_ORDER)
    except (KeyError, TypeError) as error:
        raise InputError(
            f"{replay.source} is damaged: its observations are not {replay.game}'s ({error!r:.80})."
        ) from None
    return _TAPE.format(moves=json.dumps(moves, separators=(",", ":")), ending=ending) + player
