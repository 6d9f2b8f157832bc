"""croprl debug: a bot on the history of a recorded seat."""

import os
import signal
import subprocess
import sys
from bdb import BdbQuit
from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import InputError
from croprl_league.text import printable

BOT_FAILED = 1


@click.command("debug", epilog=shared.BOT_HELP)
@click.argument("replay", metavar="REPLAY")
@click.argument("bot", metavar="BOT")
@click.option("--seat", type=int, required=True, metavar="S", help="Whose history the bot is fed. The first is 0.")
@click.option("--step", type=int, metavar="K", help="Where to stop.  [default: at the first difference]")
@click.option("--pdb/--no-pdb", default=None, help="Stop in pdb at --step, unconfined.  [default: in a terminal]")
@click.option("--take-over", is_flag=True, help="Let the bot play the seat from --step to the end of the game.")
@click.option("--out", type=shared.FOLDER, metavar="FILE", help="Save the game of --take-over, as .json.gz or .html.")
@shared.permission_options
@shared.json_option
def command(pdb: bool | None, take_over: bool, out: Path | None, as_json: bool, **options: Any) -> None:
    """Feed a bot one seat's history from a replay, say where it departs, and stop at a step in a debugger."""
    given = shared.given(options)
    if out and not take_over:
        raise InputError("--out saves the game of --take-over. Give both.")
    if (pdb or take_over) and "step" not in given:
        raise InputError(f"{'--take-over' if take_over else '--pdb'} needs --step.")
    if take_over:
        return _take_over(given, out, as_json)
    if pdb is None:
        pdb = "step" in given and not as_json and sys.stdin.isatty() and sys.stdout.isatty()
    if pdb and sys.flags.hash_randomization and "PYTHONHASHSEED" not in os.environ:
        _run_again_with_fixed_hashes()
    _debug(given, pdb, as_json)


def _debug(given: dict[str, Any], pdb: bool, as_json: bool) -> None:
    from croprl_league.api.debugging import BotError, debug, describe

    try:
        turn = debug(debugger=pdb, **given)
    except BdbQuit:
        return
    except BotError as error:
        if as_json:
            departure = error.departure and error.departure.step
            print_json({"step": error.step, "departure": departure, "error": error.message, "printed": error.log})
        else:
            _echo(describe(error.departure) if error.departure and not pdb else "", error.log, str(error))
        sys.exit(BOT_FAILED)
    if as_json:
        keys = "step", "departure", "action", "recorded", "printed", "observation"
        return print_json({key: getattr(turn, key) for key in keys} | {"error": None})
    if not turn.first_difference:
        _echo(f"Its answers are the recorded ones, up to step {turn.step}.")
    elif not pdb:
        _echo(describe(turn.first_difference))
    if "step" in given:
        _echo(turn.printed, f"At step {turn.step} it answers {turn.action!r}, and the record has {turn.recorded!r}.")
    elif turn.first_difference:
        _echo(turn.printed, f"To stop there in a debugger, add --step {turn.step}")


def _take_over(given: dict[str, Any], out: Path | None, as_json: bool) -> None:
    from croprl_league.api.debugging import take_over
    from croprl_league.league.results.formatting import amount
    from croprl_league.replays.replay import load_replay

    if out and (out.exists() or not out.parent.is_dir()):
        raise InputError(f"Can't write {out}: it exists, or its folder does not. Choose another --out.")
    before = load_replay(given.pop("replay"))
    after = take_over(before, **given)
    if out:
        after.save(out)
    if as_json:
        return print_json({"bots": after.bots, "scores": after.scores, "recorded_scores": before.scores})
    rows = zip(range(after.seats), after.bots, map(amount, before.scores), map(amount, after.scores), strict=True)
    print_table(["Seat", "Bot", "Recorded", "Now"], rows, left=2)
    click.echo(f"\nReplay: {out}" if out else "\nTo keep this game, add --out game.html or --out game.json.gz")


def _run_again_with_fixed_hashes() -> None:
    """As in a game, or a set of strings would have another order, and the bot another answer."""
    with subprocess.Popen([sys.executable, *sys.orig_argv[1:]], env=os.environ | {"PYTHONHASHSEED": "0"}) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the debugger's
        sys.exit(process.wait())


def _echo(*texts: str) -> None:
    for text in texts:
        for line in text.splitlines():
            click.echo(printable(line.expandtabs()))
