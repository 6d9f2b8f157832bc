"""Any game of kaggle-environments, on its own unmodified interpreter but without `env.run`'s copying and checks."""

import contextlib
import io
from collections.abc import Mapping, Sequence
from typing import Any

import jsonschema

from croprl_league.config.resolve import as_mapping, check_against
from croprl_league.config.variants import Variant
from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INACTIVE, INVALID, Json
from croprl_league.structs import Struct, structs
from croprl_league.text import defuse

with contextlib.redirect_stdout(io.StringIO()):  # it prints a line for each of its games that lacks a library
    import kaggle_environments
    from kaggle_environments.utils import default_schema, schemas

_EPISODE_KEYS = ("id", "configuration", "steps", "rewards", "statuses", "info")

# A generated bot, so that a built-in agent is confined and timed like any other.
_BUILT_IN = '''"""Kaggle's built-in {agent} agent."""

import kaggle_environments

agent = kaggle_environments.make({game!r}).agents[{agent!r}]
'''


class KaggleGame:
    seats_differ = True
    climates: Sequence[str] = ()
    unrepeatable_bots: Sequence[str] = ()

    def __init__(self, name: str) -> None:
        try:
            self._sample = kaggle_environments.make(name)
        except kaggle_environments.errors.InvalidArgument:
            raise unknown("game", name, ["croprl", *kaggle_environments.environments]) from None
        self.name = name
        self.version = f"{self._sample.version} (kaggle-environments {kaggle_environments.__version__})"
        self.seat_counts: Sequence[int] = tuple(self._sample.specification.agents)

    def variants(self) -> dict[str, Variant]:
        return {"standard": Variant("The default game.", self.seat_counts[0])}

    def bundled_bots(self) -> dict[str, bytes]:
        return {agent: _BUILT_IN.format(game=self.name, agent=agent).encode() for agent in self._sample.agents}

    def settings_schema(self) -> dict[str, Json]:
        return dict(self._sample.specification.configuration)

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        return check_against(as_mapping(settings), self.settings_schema())

    def kaggle_configuration(self, settings: Json, seed: int) -> Json:
        """What to hand to Kaggle's `make` for this episode."""
        return settings | {"seed": seed} if "seed" in self._sample.specification.configuration else settings

    def start(self, settings: Json, seed: int, players: int) -> "InterpretedEpisode":
        try:
            env = kaggle_environments.make(self.name, self.kaggle_configuration(settings, seed))
            env.reset(players)
        except Exception as error:
            raise InputError(f"{self.name} can't start with these settings: {error!r:.300}") from None
        return InterpretedEpisode(env)

    def replay_header(self) -> Json:
        return {key: value for key, value in self._sample.toJSON().items() if key not in _EPISODE_KEYS}

    def kaggle_caveat(self, action_type: str) -> str | None:
        if action_type == "tuple" or action_type.startswith("numpy."):
            return f"It answers with a {action_type}. env.run disqualifies a bot whose action is not plain JSON."
        return None


class InterpretedEpisode:
    """Does for each step what `Environment.step` does."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._action_schema = {**schemas.state.properties.action, **env.specification.action}
        self._validator = jsonschema.Draft202012Validator(self._action_schema)
        self._rejections: dict[int, str] = {}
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
        action = default_schema(self._action_schema, _recordable(action))
        if error := next(self._validator.iter_errors(action), None):
            return self._reject(seat, f"Its action is not valid: {error.message:.300}.")
        return {"action": action}

    def _reject(self, seat: int, reason: str) -> Json:
        self._rejections[seat] = reason
        return {"action": None, "status": INVALID}

    def _interpret(self, moves: list[Json]) -> list[Struct]:
        """Run the interpreter on a copy, so that a step which raises can be tried again."""
        env = self._env
        state = structs([agent | move for agent, move in zip(env.state, moves, strict=True)])
        with contextlib.redirect_stdout(io.StringIO()):
            return list(env.interpreter(*[state, env, []][: env.interpreter.__code__.co_argcount]))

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
