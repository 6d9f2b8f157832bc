"""One game on a Kaggle interpreter, stepped without `env.run`'s copying and checks."""

import contextlib
import io
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import jsonschema
import msgspec
from kaggle_environments.utils import default_schema, schemas

from croprl_league.games.interface import ACTIVE, DONE, FAILED, INACTIVE, INVALID, Json
from croprl_league.structs import Struct, structs
from croprl_league.text import defuse


class InterpretedEpisode:
    """Does for each step what `Environment.step` does."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._action_schema = {**schemas.state.properties.action, **env.specification.action}
        self._read = _action_reader(self._action_schema)
        self._shared = [key for key, field in env.specification.observation.items() if field.get("shared")]
        self._rejections: dict[int, str] = {}
        self.complaints: dict[int, str] = {}
        self.configuration: Json = env.configuration
        self.statuses: list[str] = [seat.status for seat in env.state]
        self.overage: list[float] = [seat.observation.remainingOverageTime for seat in env.state]

    def observation(self, seat: int) -> Json:
        state = self._env.state
        return _visible(state[seat]["observation"], state[0]["observation"], self._env.specification.observation)

    def parcel(self, seat: int) -> Any:
        return self.observation(seat)

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        env = self._env
        moves = [self._move(seat, action, failures) for seat, action in enumerate(actions)]
        try:
            state = self._interpret(moves)
        except Exception:
            state = self._interpret(self._without_culprits(moves))
        state[0].observation.step = len(env.steps)
        for seat, agent in enumerate(state):
            agent.observation.remainingOverageTime = self.overage[seat]
            if agent.status not in (ACTIVE, INACTIVE, DONE, *FAILED):
                self._rejections[seat], agent.status = str(agent.status), INVALID
            if agent.status in FAILED:
                agent.reward = None
            elif len(env.steps) >= env.configuration.episodeSteps - 1:
                agent.status = DONE
        env.state = state
        env.steps.append(state)
        self.statuses = [agent.status for agent in state]

    def state(self) -> list[Json]:
        return list(self._env.state)

    def rejection(self, seat: int) -> str | None:
        return self._rejections.get(seat)

    def illegal_actions(self, seat: int) -> dict[str, int]:
        return {}

    def accounts(self, seat: int) -> dict[str, dict[str, float]]:
        return {}

    def _move(self, seat: int, action: Any, failures: Mapping[int, str]) -> Json:
        """The changes that an action makes to its seat's state before the interpreter runs."""
        if failures.get(seat) == INVALID:
            return self._reject(seat, "Its action is not JSON.")
        if seat in failures:
            return {"action": None, "status": failures[seat]}
        action, fault = self._read(msgspec.json.encode(action))
        return self._reject(seat, fault) if fault else {"action": action}

    def _reject(self, seat: int, reason: str) -> Json:
        self._rejections[seat] = reason
        return {"action": None, "status": INVALID}

    def _interpret(self, moves: list[Json]) -> list[Struct]:
        """Run the interpreter on a copy, so that a step which raises can be tried again."""
        env = self._env
        state = self._copy([agent | move for agent, move in zip(env.state, moves, strict=True)])
        with contextlib.redirect_stdout(io.StringIO()):
            return list(env.interpreter(*[state, env, []][: env.interpreter.__code__.co_argcount]))

    def _copy(self, state: list[Json]) -> list[Struct]:
        """Where the interpreter gave other seats seat 0's very own shared value, that value is copied only once."""
        first, aliases = state[0]["observation"], []
        for seat, agent in enumerate(state[1:], start=1):
            seen = agent["observation"]
            same = [key for key in self._shared if key in seen and seen[key] is first[key]]
            agent["observation"] = seen | dict.fromkeys(same)
            aliases += [(seat, key) for key in same]
        copy: list[Struct] = structs(state)
        for seat, key in aliases:
            setattr(copy[seat].observation, key, copy[0].observation[key])
        return copy

    def _without_culprits(self, moves: list[Json]) -> list[Json]:
        """Forfeit each seat whose action raises on its own, or all if only together. Else a loser could void a game."""
        idle = [move | {"action": default_schema(self._action_schema, None)} for move in moves]
        reasons = {}
        for seat, move in enumerate(moves):
            try:
                self._interpret([*idle[:seat], move, *idle[seat + 1 :]])
            except Exception as error:
                reasons[seat] = f"Its action {move['action']!r:.200} crashed the game: {error!r:.200}"
        if len(reasons) == len(moves):
            self._interpret(idle)  # raises if the fault is the game's own
        reasons = reasons or dict.fromkeys(range(len(moves)), "The actions together crashed the game.")
        return [self._reject(seat, reasons[seat]) if seat in reasons else move for seat, move in enumerate(moves)]


def _action_reader(schema: Json) -> Callable[[bytes], tuple[Any, str | None]]:
    """From an action's JSON to the action with its defaults, and its fault if it has one."""
    validator = jsonschema.Draft202012Validator(schema)

    @lru_cache(256)  # bots repeat themselves, and checking costs more than a step
    def read(encoded: bytes) -> tuple[Any, str | None]:
        action = default_schema(schema, _recordable(msgspec.json.decode(encoded)))
        error = next(validator.iter_errors(action), None)
        return action, f"Its action is not valid: {error.message:.300}." if error else None

    return read


def _visible(own: Json, first: Json, schema: Json) -> Json:
    """A seat's observation: its own fields, with seat 0's shared ones and without the hidden ones."""
    seen = dict(own)
    for key, field in schema.items():
        if field.get("hidden"):
            seen.pop(key, None)
        elif field.get("shared"):
            seen[key] = first[key]
        elif "properties" in field:
            seen[key] = _visible(own[key], first[key], field["properties"])
    return seen


def _recordable(action: Any) -> Any:
    """A copy with no markup, which Kaggle's pages would run, and no key "self", which its structs can't hold."""
    if isinstance(action, dict):
        return {defuse(key): _recordable(value) for key, value in action.items() if key != "self"}
    if isinstance(action, list):
        return [_recordable(item) for item in action]
    return defuse(action) if isinstance(action, str) else action
