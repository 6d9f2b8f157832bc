"""Takes a stored run up again, and refuses anything that would mix other games into it."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import msgspec

from croprl_league.config.climates import as_chosen, with_climate_kept
from croprl_league.errors import InputError, command_line
from croprl_league.games import load_game
from croprl_league.games.interface import Game
from croprl_league.league.bot_copies import kept_bot
from croprl_league.league.conditions import Conditions
from croprl_league.league.options import GameOptions, Options, conditions_from, with_permissions
from croprl_league.league.runs.plan import Permissions, Plan, origin, stored_plan
from croprl_league.league.store import Store
from croprl_league.progress import note
from croprl_league.replays.replay import load_replay
from croprl_league.runner.bots.bot import Bot, load_bot, make_bot
from croprl_league.runner.bots.paths import bot_as_released
from croprl_league.runner.guest.loading import ENTRY

_SETTINGS = {"variant", "climate", "difficulty", "config"}
_KEPT = ("game", "players", "seed")


def resumed(
    folder: Path, command: str, given: Sequence[Any], against: Sequence[Any], options: Options
) -> tuple[Plan, list[Bot]]:
    """The run's own plan and bots. The first command's bots and options may be given again, but no others."""
    with Store(folder) as store:
        store.require_writable()
        plan = stored_plan(store)
        if plan.command != command:
            resume = command_line(plan.command, "--resume", folder)
            raise InputError(f"{folder} is a run of {plan.command}. Use: {resume}")
        game = game_under_same_rules(folder, plan.conditions)
        check_same_conditions(folder, plan.conditions, options)
        first = 2 if plan.question else plan.challengers or len(plan.sources)
        names = list(store.bot_names().values())
        if len(given) not in (0, first) or len(against) not in (0, len(names) - first):
            field = f" against {', '.join(names[first:])}" * (first < len(names))
            raise InputError(f"{folder} is a run of {len(names)} bots: {', '.join(names[:first])}{field}.")
        sources = [*(given or [None] * first), *(against or [None] * (len(names) - first))]
        bots = [_bot(store, game, plan, index, source) for index, source in enumerate(sources)]
        plan = msgspec.structs.replace(plan, conditions=_with_climates_kept(store, game, plan.conditions))
    bots = with_permissions(bots, game, options)
    plan.permissions.require_again(Permissions.of(bots, plan.conditions.seed), folder)
    return plan, bots


def check_as_planned(folder: Path, name: str, given: object, planned: object) -> None:
    if given is not None and given != planned:
        raise InputError(f"{folder} was planned with --{name} {planned}. Leave it out, or start a new run.")


def extended(folder: Path, name: str, given: int | None, planned: int) -> int:
    """The size that a run goes on with."""
    if given and given < planned:
        raise InputError(f"{folder} was planned with --{name} {planned}. It can take more, but not fewer.")
    return given or planned


def game_under_same_rules(folder: Path, conditions: Conditions) -> Game:
    game = load_game(conditions.game)
    if game.version != conditions.rules_version:
        raise InputError(f"{folder} was played under rules {conditions.rules_version}, not {game.version}.")
    return game


def check_same_conditions(folder: Path, conditions: Conditions, options: GameOptions) -> None:
    """Raise if any option that is given asks for other games than the folder's."""
    if not (changed := sorted(options.keys() & {*_SETTINGS, *_KEPT})):
        return
    kept = {name: getattr(conditions, name) for name in _KEPT}
    assumed = {name: value for name, value in kept.items() if name != "players" or "variant" not in options}
    again = conditions_from(cast(GameOptions, assumed | dict(options)), None)
    asked, planned = ({name: as_chosen(each) for name, each in one.climates.items()} for one in (again, conditions))
    if (options.keys() & _SETTINGS and asked != planned) or any(getattr(again, name) != kept[name] for name in kept):
        flags = ", ".join(f"--{name}" for name in changed)
        raise InputError(f"{folder} was planned with other settings. Leave out {flags}, or start anew.")


def _bot(store: Store, game: Game, plan: Plan, index: int, given: Any) -> Bot:
    bot_id, name = list(store.bot_names().items())[index]
    digest, source, kept = plan.digests[index], plan.sources[index], kept_bot(store, bot_id, game)
    if kept and given is None:
        return kept
    as_before = given is None or source in (origin(given), given)
    with contextlib.suppress(*[InputError] * as_before):
        if (bot := load_bot(source if given is None else given, game)).digest == digest:
            return replace(bot, name=name)
    kept = kept or _as_released(game, source if given is None else str(given), name)
    if not (kept and as_before and kept.digest == digest):
        way_out = "Put the old one back" if as_before else "Leave out the bots"
        raise InputError(f"{name} has changed since {store.folder} began. {way_out}, or start a new run.")
    note([f"{name} has changed or moved. The run goes on with the one that it began with."])
    return kept


def _as_released(game: Game, source: str, name: str) -> Bot | None:
    """Release 0.1.0 kept no copies. Its bundled bots have changed since, and so has which files a path brings."""
    if bundled := game.released_bots().get(source.casefold().removesuffix("_bot")):
        return make_bot(name, {ENTRY: bundled}, f"{source}.py")
    with contextlib.suppress(OSError, InputError):
        return replace(bot_as_released(Path(source)), name=name)
    return None


def _with_climates_kept(store: Store, game: Game, conditions: Conditions) -> Conditions:
    """Release 0.1.0 kept only a climate's name. A replay, if there is one, shows whether it still means the same."""
    climates = dict(conditions.climates)
    for name, settings in climates.items():
        if not game.climates or "customClimate" in settings:
            continue
        climates[name] = with_climate_kept(game.check_settings(settings), game.name)
        played = store.games_where("climate = ? AND replay IS NOT NULL", name)
        if (sample := next(played, None)) and (path := store.folder / str(sample.replay)).is_file():
            now = game.start(climates[name], sample.seed, conditions.players).configuration
            if now["marketParams"] != load_replay(path).configuration["marketParams"]:
                raise InputError(f"The climate {name} has changed since {store.folder} began. Put the old one back.")
    return msgspec.structs.replace(conditions, climates=climates)
