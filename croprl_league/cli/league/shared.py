"""What the league's commands have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.errors import InputError

if TYPE_CHECKING:
    from croprl_league.hosting.competition.seasons import Proposal
    from croprl_league.hosting.play.ladder import Ladder
    from croprl_league.hosting.storage.database import League

_GAMES_NICENESS = 10  # so that pages answer promptly while games fill every core

folder_argument = click.argument("folder", metavar="DIR", type=shared.FOLDER)

season_option = click.option(
    "--season", type=click.IntRange(1, 10**9), metavar="N", help="By its number.  [default: the latest]"
)

season_options = shared.all_of(
    click.option("--variant", help="The season's seats and settings, as in manifest.json: duel, wild-market-glut, ..."),
    click.option("--deadline", metavar="WHEN", help="When it closes: 2030-06-01, or 2030-06-01T17:00, in local time."),
    click.option("--config", metavar="JSON|FILE", help="Settings on top of the variant's."),
)


@contextmanager
def open_league(folder: Path, writing: bool = True) -> "Iterator[League]":
    from croprl_league.hosting.storage.database import League

    with League(folder) as league:
        if writing:
            league.require_writable()
        yield league


def proposal_from(options: dict[str, Any], name: str | None = None) -> "Proposal":
    """From `season_options`."""
    from croprl_league.hosting.competition.seasons import Proposal, parse_deadline
    from croprl_league.league.options import config_from

    return Proposal(name, options["variant"], parse_deadline(options["deadline"]), config_from(shared.given(options)))


def check_confinement(options: dict[str, Any]) -> None:
    """A cluster's workers are checked on connecting, and again before each game."""
    from croprl_league.runner.process.child import sandbox_problem

    if not options.get("scheduler") and (problem := sandbox_problem()):
        raise InputError(
            f"A league runs strangers' code, and bots can't be confined here: {problem}. "
            "Host it on Linux 5.13 or later with libseccomp, or give --scheduler a cluster of such machines."
        )


def ladder_from(folder: Path, options: dict[str, Any]) -> "Ladder":
    """From `machine_options`. Its bots are always confined."""
    from croprl_league.hosting.play.ladder import Ladder
    from croprl_league.league.executors.local import LocalExecutor
    from croprl_league.league.options import cluster_from

    check_confinement(options)
    if options.get("scheduler"):
        return Ladder(folder, lambda: cluster_from(shared.given(options), sandbox=True))
    local = partial(LocalExecutor, sandbox=True, niceness=_GAMES_NICENESS)
    return Ladder(folder, lambda: local(options["workers"]), open_spare=local)
