"""Starts a recorded game again, and steps it by its recorded actions."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from croprl_league.config.climates import climate_name
from croprl_league.errors import InputError, choose
from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE, FAILED, Episode, Game, Json
from croprl_league.seeds import MAX_SEED
from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.replays.replay import Replay

_NAME = re.compile(r"[\w .+-]{1,100}")


def origin(replay: "Replay") -> tuple[Json, int]:
    """The checked settings and the seed that give this very game. Raises InputError if nothing here can."""
    game, info = load_game(replay.game), replay.header.get("info", {})
    _check_rules(replay, game)
    with _as_bad_input():
        if "settings" in info:  # the league's own
            given, seed = info["settings"], info.get("seed")
        else:
            given, seed = game.origin(replay.header | {"steps": [replay.entry(0)]})
        if seed is None:
            raise InputError(f"The replay holds no seed, so the luck of this {game.name} game can't be drawn again.")
        given, seed = msgspec.convert((given, seed), tuple[Json, Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]])
    settings = {key: value for key, value in given.items() if key != "seed"}
    climate, gone = settings.get("marketClimate"), {}
    if game.climates and isinstance(climate, str) and _NAME.fullmatch(climate) and climate not in game.climates:
        gone["marketClimate"] = settings.pop("marketClimate")  # its file has been deleted, or is on another machine
    elif climate is not None:  # never a path: a replay may not have this machine's files read
        choose("climate", climate, game.climates)
    if game.climates and settings.get("customClimate") is None:
        # It has no copy of its climate, whose file may have changed since. Its own price table says what it was.
        table = {game.name: replay.header["configuration"].get("marketParams") or {}}
        settings["customClimate"] = {"name": climate_name(game.check_settings(settings) | gone), "bundled": True}
        settings["customClimate"]["marketParams"] = table
    return game.check_settings(settings) | gone, seed


def start(replay: "Replay") -> Episode:
    return load_game(replay.game).start(*origin(replay), replay.seats)


def advance(replay: "Replay", episode: Episode, step: int, replaced: Mapping[int, Any] = {}) -> None:
    """Play step `step` as it was recorded, but for the seats whose actions are `replaced`."""
    game, entry = load_game(replay.game), replay.entry(step + 1)
    # Kaggriculture overwrites a failed seat's status on the last step, so the league's own list counts too.
    noted = {seat: move["status"] for seat, move in enumerate(entry) if move["status"] in FAILED}
    if "failures" in replay.header.get("info", {}):
        noted |= {one.seat: one.status for one in replay.failures if one.step <= step and one.status in FAILED}
    asked = [seat for seat, status in enumerate(episode.statuses) if status == ACTIVE]
    moves = {seat: game.recorded_move(entry[seat], noted.get(seat)) for seat in asked}
    moves |= {seat: (action, None) for seat, action in replaced.items()}
    actions = [moves[seat][0] if seat in moves else None for seat in range(len(entry))]
    with _as_bad_input():
        overage = [move["observation"].get("remainingOverageTime") for move in entry]
        episode.overage[:] = msgspec.convert(overage, list[float])
        episode.step(actions, {seat: failure for seat, (_, failure) in moves.items() if failure})


def played_again(replay: "Replay") -> Iterator[Episode]:
    """One episode, as it stands at each step, until the game or the record ends."""
    yield (episode := start(replay))
    for step in range(len(replay)):
        if ACTIVE not in episode.statuses:
            return
        advance(replay, episode, step)
        yield episode


def _check_rules(replay: "Replay", game: Game) -> None:
    played, now = replay.header.get("info", {}).get("rules_version"), game.version
    if played is None:  # Kaggle's own runner wrote it
        now = game.replay_header()["version"]
        played = replay.header.get("version", now)
    if played != now:
        raise InputError(f"The replay was played under other rules: {played!r:.80}, and these are {now}.")
    if game.why_unrepeatable:
        raise InputError(f"The replay can't be played again. {game.why_unrepeatable}")
    if replay.seats not in game.seat_counts:
        raise InputError(f"The replay has {replay.seats} seats, which {game.name} does not allow.")


@contextlib.contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except (msgspec.ValidationError, UnicodeEncodeError, OverflowError) as error:
        raise InputError(f"The replay can't be played again: {printable(str(error)[:200])}.") from None
    except RecursionError:
        raise InputError("The replay can't be played again: it is nested too deeply.") from None
