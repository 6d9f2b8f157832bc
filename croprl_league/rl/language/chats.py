"""A replay's moves as chats to fine-tune on."""

import json
from collections.abc import Iterator
from typing import Any

from croprl_league.games import DEFAULT_GAME
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.interface import Json
from croprl_league.replays.replay import Replay
from croprl_league.rl.language.memory import Memory
from croprl_league.rl.language.prompts import chat_messages
from croprl_league.sim.names import ACTION_NAMES

_OTHER_GAME = "You play {}. You get its observation as JSON. Reply with only your action, as JSON."


def chats(replay: Replay, seat: int) -> Iterator[Json]:
    """One for each move that the bot chose and could make: its own transcript, or else what `LanguageBot` would say."""
    memory, config = Memory(), replay.configuration
    last = min((failure.step for failure in replay.failures if failure.seat == seat), default=len(replay))
    for step in (step for step in range(last) if replay.was_asked(step, seat)):
        obs, action, note = replay.observation(step, seat), replay.action(step, seat), replay.note(step, seat)
        if replay.game == DEFAULT_GAME:
            messages = _in_words(obs, config, action, memory)
            memory.record(obs, action)
        else:
            turns = ("system", _OTHER_GAME.format(replay.game)), ("user", _json(obs)), ("assistant", _json(action))
            messages = [{"role": role, "content": content} for role, content in turns]
        if not messages or (note and note.fallback):
            continue
        if note and not note.clipped and note.messages and note.messages[-1].role == "assistant":
            # Its earlier replies are those that were sent back, and are not to be learnt.
            *earlier, reply = note.messages
            messages = [dict(one) | ({"weight": 0} if one.role == "assistant" else {}) for one in earlier] + [
                dict(reply)
            ]
        yield {"messages": messages}


def _in_words(obs: Json, config: Json, action: Any, memory: Memory) -> list[Json]:
    """Nothing, if the action was illegal."""
    played = read_action(action)
    if played.id not in obs["legal_actions"]:
        return []
    post = f"\nMESSAGE: {' '.join(played.message.split())}" if played.message else ""
    reply = {"role": "assistant", "content": f"ACTION: {ACTION_NAMES[played.id]}{post}"}
    return [*chat_messages(obs, config, memory), reply]


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
