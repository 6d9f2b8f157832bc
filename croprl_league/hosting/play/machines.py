"""Where a league's games are played: here, or on a cluster. Its bots are always confined."""

from functools import partial
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.league.options import MachineOptions, cluster_from
from croprl_league.runner.process.child import sandbox_problem

_GAMES_NICENESS = 10  # so that pages answer promptly while games fill every core


def check_confinement(options: MachineOptions) -> None:
    """A cluster's workers are checked on connecting, and again before each game."""
    if not options.get("scheduler") and (problem := sandbox_problem()):
        raise InputError(
            f"A league runs strangers' code, and bots can't be confined here: {problem}. "
            "Host it on Linux 5.13 or later with libseccomp, or give --scheduler a cluster of such machines."
        )


def ladder_on(folder: Path, options: MachineOptions) -> Ladder:
    check_confinement(options)
    if options.get("scheduler"):
        return Ladder(folder, partial(cluster_from, options, sandbox=True))
    local = partial(LocalExecutor, sandbox=True, niceness=_GAMES_NICENESS)
    return Ladder(folder, partial(local, options.get("workers")), open_spare=local)
