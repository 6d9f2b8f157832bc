"""CropRL's interpreter and text renderer. Kaggle's state holds the whole game, and has the last word."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from kaggle_environments.core import Environment
from kaggle_environments.errors import InvalidArgument
from kaggle_environments.utils import structify

from croprl_league.config.resolve import check_settings, resolve
from croprl_league.errors import InputError
from croprl_league.games.croprl import dashboard
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.games.croprl.specification import SECRET_KEY
from croprl_league.games.interface import ACTIVE, FAILED, INACTIVE, Json
from croprl_league.kaggle.environment import LeagueEnvironment
from croprl_league.seeds import draw_seed
from croprl_league.structs import structs
from croprl_league.text import defuse

# Each environment's game in progress, with the state that it last gave. Not an attribute: a copy must not share it.
_running: WeakKeyDictionary[Any, tuple[CropEpisode, list[Json]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Interpreter:
    """Remembers what the user asked for, which `env.configuration` loses once it is resolved and scrubbed.

    Each environment gets its own as `env.interpreter`, the one place that both `clone()` and `reset()` keep.
    """

    settings: Json = field(default_factory=dict)  # with the seed, if the user chose one
    published: Json = field(default_factory=dict)  # env.configuration, as it was last left

    def interpret(self, state: list[Any], env: Any, logs: list[Json]) -> list[Json]:
        for log in logs:  # Kaggle embeds bots' output in its pages too
            log.update({stream: defuse(log[stream]) for stream in ("stdout", "stderr") if stream in log})
        try:
            if all(agent.status == INACTIVE for agent in state):  # as only Kaggle's reset leaves them
                return self._reset(env, len(state))
            return self._step(state, env)
        except InputError as error:
            raise InvalidArgument(str(error)) from None

    def _reset(self, env: Any, players: int) -> list[Json]:
        settings = self.settings | _edits(env.configuration, self.published)
        if not self.published and settings.get("seed") is None:
            settings["seed"] = env.info.get("seed")  # as in make(info=replay["info"])
        settings = check_settings(settings)
        episode = CropEpisode(settings, settings["seed"] if "seed" in settings else draw_seed(), players)
        _publish(env, settings, episode)
        return _keep_running(env, episode)

    def resume(self, env: Any) -> CropEpisode:
        """The game as it stands in `env.state`."""
        if SECRET_KEY not in env.state[0].observation:
            raise InputError("Can't go on from these steps. Give the `steps` of a CropRL replay, with nothing removed.")
        secret, settings = env.state[0].observation[SECRET_KEY], self.settings
        if not self.published:  # made from saved steps: the game keeps its settings, but for those given anew
            saved = check_settings(secret.settings)
            settings = check_settings(saved | _edits(check_settings(env.configuration), resolve(saved, secret.seed)))
            if len(env.steps) == 1:  # Kaggle's run starts such a game again, and it must be the same one
                settings.setdefault("seed", secret.seed)
        elif edits := _edits(env.configuration, self.published):
            settings = check_settings(settings | edits)
        episode = CropEpisode.resume(env.state, settings)
        _publish(env, settings, episode)
        return episode

    def _step(self, state: list[Any], env: Any) -> list[Json]:
        episode, given = _running.pop(env, (None, []))
        if not episode or _edits(env.configuration, self.published) or not _is_untouched(env.state, given):
            episode = self.resume(env)
        failures = {
            seat: agent.status
            for seat, agent in enumerate(state)
            if agent.status in FAILED and episode.statuses[seat] == ACTIVE
        }
        episode.step([agent.action for agent in state], failures)
        return _keep_running(env, episode)


def _keep_running(env: Any, episode: CropEpisode) -> list[Json]:
    state = episode.state()
    _running[env] = episode, state
    return state


def _is_untouched(state: list[Json], given: list[Json]) -> bool:
    """The user may edit or replace `env.state`, and Kaggle draws on a slow bot's bank there."""
    return len(state) == len(given) and all(
        now["status"] == then["status"] and now["observation"] == then["observation"]
        for now, then in zip(state, given, strict=True)
    )


def _edits(configuration: Json, known: Json) -> Json:
    return {key: value for key, value in configuration.items() if key not in known or value != known[key]}


def _publish(env: Any, settings: Json, episode: CropEpisode) -> None:
    if type(env) is Environment:  # Kaggle's own make offers no other hook, and its train would show the seed
        env.__class__ = LeagueEnvironment
    env.info["seed"] = episode.seed
    unresolved = {key: value for key, value in env.configuration.items() if key not in episode.configuration}
    env.interpreter = Interpreter(settings, structs(unresolved) | episode.configuration).interpret
    # In place, because the agents of a running game hold this very object.
    for key, value in _edits(episode.configuration, env.configuration).items():
        setattr(env.configuration, key, structify(value))


def render_text(state: list[Any], env: Any) -> str:
    first = state[0].observation
    configuration = resolve(check_settings(first[SECRET_KEY].settings), first[SECRET_KEY].seed)
    lines = [dashboard.calendar_line(first, configuration), ""]
    for seat, agent in enumerate(state):
        score = "none" if agent.reward is None else f"{agent.reward:,.0f}"
        lines += [
            f"PLAYER {seat} ({agent.status}), score {score}",
            *dashboard.farm_lines(agent.observation, configuration),
            "",
        ]
    return "\n".join([*lines, *dashboard.market_lines(first, configuration), *dashboard.forum_lines(first)])
