"""`play_human`: a game of CropRL with you in one seat."""

import shlex
import threading
import webbrowser
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from croprl_league.api.reviewing import Review, review
from croprl_league.api.runs import Bots, Run, run_folders
from croprl_league.errors import InputError
from croprl_league.league.bot_copies import keep_bot
from croprl_league.league.options import (
    Options,
    PathLike,
    bots_listed,
    checked_options,
    game_from,
    one_game_executor,
    sandbox_from,
)
from croprl_league.league.runs import single_game
from croprl_league.league.runs.folders import check_unused, new_store
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match
from croprl_league.web.human import HUMAN, is_human
from croprl_league.web.human.match import play_with, stand_in
from croprl_league.web.human.person import Person
from croprl_league.web.human.server import Server

_SECONDS_TO_FETCH = 5


@dataclass(frozen=True)
class HumanGame:
    run: Run
    review: Review  # of the person's seat
    page: Path  # the replay, with that review's mistakes among its key moments


def play_human(
    bots: Bots = (HUMAN, "champion"),
    *,
    steps: int | None = None,
    out: PathLike | None = None,
    port: int = 0,
    open_browser: bool = True,
    **options: Unpack[Options],
) -> Replay:
    """Play in the browser, in the seat where `bots` has "human", and return the replay when the game is over.

    The game is kept in `out`, or else in a new folder under runs/. Its last page stays up while Python runs.
    """
    return host_game(bots, steps, out, port, open_browser, print, options).review.replay


def host_game(
    bots: Bots,
    steps: int | None,
    out: PathLike | None,
    port: int,
    open_browser: bool,
    say: Callable[[str], None],
    given_options: Options,
) -> HumanGame:
    options, (folder, _) = checked_options(given_options), run_folders(out, None)
    check_unused(folder)
    options["no_sandbox"] = not sandbox_from(options)
    seat, match = _checked_match(bots_listed(bots, game_from(options)), steps, options)
    person = Person(seat, [bot.name for bot in match.bots], match.settings)
    server = Server(person, port)
    try:
        with new_store(folder, match.game) as store:  # claimed first, so that a long game has somewhere to go
            say(f"Play at {server.address}")
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()  # it may block
            result = play_with(person, match, sandbox=not options["no_sandbox"])
            store.add_game(1, [keep_bot(store, bot) for bot in match.bots], result)
        store.close()
        if person.interruption:
            person.interruption.add_note(f"The game is saved. To watch it: croprl view {_saved(store.folder)}")
            raise person.interruption
        say(f"The game is over, and saved in {store.folder}. Reviewing it…")
        return _reviewed(Run(store.folder), person)
    except BaseException:
        server.close()
        raise


def _checked_match(given: Sequence[Any], steps: int | None, options: Options) -> tuple[int, Match[Bot]]:
    seats = [seat for seat, bot in enumerate(given) if is_human(bot)]
    if len(seats) != 1:
        raise InputError(f'"{HUMAN}" must take exactly one seat, as in: croprl play {HUMAN} champion')
    if game_from(options).name != "croprl":
        raise InputError(f"A person can play CropRL only, and not {game_from(options).name}. Drop --game.")
    if "scheduler" in options:
        raise InputError("A person plays on this machine. Drop --scheduler.")
    conditions = single_game.table_conditions(len(given), steps, options)
    rivals = single_game.seated_bots([bot for bot in given if not is_human(bot)], conditions.players - 1, options)
    with one_game_executor(options) as executor:
        executor.check_bots(conditions, rivals)
    (seat,), (settings,) = seats, conditions.climates.values()
    return seat, Match(conditions.game, settings, conditions.seed, (*rivals[:seat], stand_in(), *rivals[seat:]))


def _saved(folder: Path) -> str:
    return shlex.quote(str(Run(folder).replay().source))


def _reviewed(run: Run, person: Person) -> HumanGame:
    found = review(run.replay(), person.seat)
    page, path = found.page(Path(found.replay.source).name), run.folder / "pages" / "review.html"
    path.parent.mkdir(exist_ok=True)
    path.write_text(page, encoding="utf-8")
    person.leave(page)
    person.saw_the_end.wait(_SECONDS_TO_FETCH)  # the process may end as soon as this returns
    return HumanGame(run, found, path)
