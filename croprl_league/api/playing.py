"""`play`: one game."""

from typing import Unpack

from croprl_league.api.runs import Bots, Run, run_folders
from croprl_league.errors import InputError
from croprl_league.league.options import Options, PathLike, bots_listed, checked_options, game_from
from croprl_league.league.results.failures import wrong_game_hint
from croprl_league.league.results.fallbacks import in_words
from croprl_league.league.runs import single_game
from croprl_league.league.runs.folders import check_unused
from croprl_league.progress import note
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Result
from croprl_league.web.human import is_human


def play(
    bots: Bots = (), *, steps: int | None = None, out: PathLike | None = None, **options: Unpack[Options]
) -> Replay:
    """Play one game, with bots seated in the order given, and return its replay. With no bots, bundled ones play.

    `steps` cuts the game short, as Kaggle's episodeSteps does. Only with `out` is anything written: the replay, and
    what the bots printed.
    """
    if out is not None:
        return play_into_folder(bots, steps=steps, out=out, **options).replay()
    _, result = _played(bots, steps, checked_options(options))
    assert result.replay
    return Replay(result.replay)


def play_into_folder(bots: Bots, *, steps: int | None, out: PathLike | None, **options: Unpack[Options]) -> Run:
    """As `croprl play` does: into `out`, or else a new folder under runs/."""
    chosen, (folder, _) = checked_options(options), run_folders(out, None)
    check_unused(folder)
    return Run(single_game.keep_game(folder, game_from(chosen).name, *_played(bots, steps, chosen)))


def _played(bots: Bots, steps: int | None, options: Options) -> tuple[list[Bot], Result]:
    given = bots_listed(bots, game_from(options))
    if any(map(is_human, given)):
        raise InputError("To take a seat yourself, use play_human.")
    conditions = single_game.table_conditions(len(given), steps, options)
    seated = single_game.seated_bots(given, conditions.players, options)
    result = single_game.play_game(conditions, seated, options)
    failures = [(seat.bot, seat.failure) for seat in result.seats if seat.failure]
    note(f"{bot} forfeited at step {failure.step}. {failure.message}" for bot, failure in failures)
    note({line for _, one in failures for line in wrong_game_hint(conditions.game, one.step, one.message)})
    note(f"{seat.bot} played {in_words(seat.fallbacks)}." for seat in result.seats if seat.fallbacks)
    return seated, result
