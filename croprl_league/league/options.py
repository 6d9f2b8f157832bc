"""The options that most commands and public functions share, and what they mean."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, TypedDict, cast

from croprl_league.config.resolve import as_mapping
from croprl_league.config.validation import json_or_file
from croprl_league.errors import InputError, unknown, whole_number
from croprl_league.games import DEFAULT_GAME, load_game
from croprl_league.games.interface import Game
from croprl_league.league.conditions import Conditions, choose_conditions
from croprl_league.league.executors.interface import Executor
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.league.executors.notices import NoticingExecutor
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot, load_bot, load_bots
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.seeds import MAX_SEED

PathLike = str | os.PathLike[str]

MOST_WORKERS = 1024


class GameOptions(TypedDict, total=False):
    """What is played."""

    game: str
    variant: str
    players: int
    climate: PathLike | Sequence[PathLike]  # names, files or "all"
    difficulty: str
    config: Mapping[str, Any] | PathLike  # settings, or JSON of them, or a file of that
    seed: int


class MachineOptions(TypedDict, total=False):
    """Where it is played, and what bots are allowed."""

    workers: int
    scheduler: str
    no_sandbox: bool
    env: str | Sequence[str] | Mapping[str, str]  # NAME or NAME=VALUE
    trust: Any  # a bot or a list of bots, each by its name or as it was given


class Options(GameOptions, MachineOptions, total=False):
    pass


def checked_options(given: Mapping[str, Any], kind: Any = Options) -> Options:
    """Without those that are None. Raises InputError for one that `kind` lacks, or that has the wrong type."""
    for name in given.keys() - kind.__annotations__.keys():
        raise unknown("option", name, kind.__annotations__)
    options = {name: value for name, value in given.items() if value is not None}
    for name, low, high in ("players", 1, 10**6), ("seed", 0, MAX_SEED), ("workers", 1, MOST_WORKERS):
        if name in options:
            options[name] = whole_number(name, options[name], low, high)
    for name in options.keys() & {"game", "variant", "difficulty", "scheduler"}:
        if not isinstance(options[name], str):
            raise InputError(f"{name} is {options[name]!r:.80}, but must be text.")
    return cast(Options, options)


def listed(given: Any) -> list[Any]:
    """One thing, such as a path or a function, or several."""
    if isinstance(given, str) or callable(given) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    return list(given)


def bots_listed(given: Any, game: Game) -> list[Any]:
    """One bot or several, or a dict of them by name."""
    return load_bots(given, game) if isinstance(given, Mapping) else listed(given)


def game_from(options: GameOptions) -> Game:
    return load_game(options.get("game", DEFAULT_GAME))


def config_from(options: GameOptions) -> dict[str, Any]:
    given = options.get("config")
    if isinstance(given, str | os.PathLike):
        given = json_or_file(os.fspath(given), "--config")
    return dict(as_mapping(given))


def conditions_from(options: GameOptions, bot_count: int | None, **settings: Any) -> Conditions:
    """Each of `settings` that is not None goes on top of `config`. For `bot_count`, see `choose_conditions`."""
    settings["difficulty"] = options.get("difficulty", "").lower() or None
    texts = [str(one) for one in listed(options.get("climate"))]
    return choose_conditions(
        game_from(options).name,
        bot_count=bot_count,
        players=options.get("players"),
        variant=options.get("variant"),
        climates=[name.strip() for text in texts for name in ([text] if os.path.isfile(text) else text.split(","))],
        configuration=config_from(options) | {key: value for key, value in settings.items() if value is not None},
        seed=options.get("seed"),
    )


def environment_from(options: MachineOptions) -> dict[str, str]:
    """The variables that bots are given."""
    given, variables = options.get("env"), {}
    for entry in [f"{key}={value}" for key, value in given.items()] if isinstance(given, Mapping) else listed(given):
        name, has_value, value = str(entry).partition("=")
        if not name or "\0" in name + value or not (has_value or name in os.environ):
            raise InputError(f"--env {name!r:.80} names no variable that is set. Export it, or use --env NAME=VALUE.")
        variables[name] = value if has_value else os.environ[name]
    return variables


def with_permissions(bots: Sequence[Bot], game: Game, options: MachineOptions) -> list[Bot]:
    """The bots, with what `env` and `trust` grant them."""
    stems, named = {bot.name: bot.name.partition("@")[0] if bot.parameters else bot.name for bot in bots}, []
    for given in listed(options.get("trust")):  # a bot's name covers it with any values: mybot@RISK=0.3
        named += [name for name, stem in stems.items() if stem == given] or [given]
    trusted = trusted_digests({bot.name: bot.digest for bot in bots}, game, {"trust": named})
    return [replace(bot, trusted=bot.digest in trusted, environment=environment_from(options)) for bot in bots]


def trusted_digests(digests: Mapping[str, str], game: Game, options: MachineOptions) -> set[str]:
    """`digests` are those of the bots that play, by name."""
    trusted = set()
    for given in listed(options.get("trust")):
        trusted.add(digest := (isinstance(given, str) and digests.get(given)) or load_bot(given, game).digest)
        if digest not in digests.values():
            raise InputError(f"--trust {given!s:.80} is none of the bots that play: {', '.join(digests):.300}.")
    return trusted


def sandbox_from(options: MachineOptions) -> bool:
    """Whether bots on this machine are confined. If they can't be, the user is told."""
    if options.get("no_sandbox"):
        return False
    if problem := sandbox_problem():
        note([f"Bots each get a process but are not confined ({problem}), so run only bots that you trust."])
    return not problem


def executor_from(options: MachineOptions) -> closing[NoticingExecutor]:
    if options.get("scheduler"):
        return closing(NoticingExecutor(cluster_from(options, not options.get("no_sandbox"))))
    return closing(NoticingExecutor(LocalExecutor(options.get("workers"), sandbox_from(options), share=True)))


def suited_to(bots: Iterable[Bot], options: MachineOptions) -> MachineOptions:
    """By default, an agent behind a URL plays one game at a time: Kaggle's server would mix up its games."""
    if any(bot.remote for bot in bots) and not options.get("workers") and not options.get("scheduler"):
        return options | {"workers": 1}
    return options


def one_game_executor(options: MachineOptions) -> closing[NoticingExecutor]:
    return executor_from(options if "scheduler" in options else options | {"workers": 1})


def cluster_from(options: MachineOptions, sandbox: bool) -> Executor:
    if options.get("workers"):
        raise InputError("With --scheduler, the cluster's size decides how many games run at once. Drop --workers.")
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'croprl-league[cluster]'")
    from croprl_league.league.executors.cluster import ClusterExecutor

    return ClusterExecutor(options["scheduler"], sandbox)
