"""What the league's commands have in common."""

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

season_options = shared.all_of(
    click.option("--variant", help="The season's seats and settings, as in manifest.json: duel, wild-market-glut, ..."),
    click.option("--deadline", metavar="WHEN", help="When it closes: 2030-06-01, or 2030-06-01T17:00, in local time."),
    click.option("--config", metavar="JSON|FILE", help="Settings on top of the variant's."),
)


def open_league(folder: Path) -> "League":
    from croprl_league.hosting.storage.database import League

    return League(folder)


def proposal_from(options: dict[str, Any], name: str | None = None) -> "Proposal":
    """From `season_options`."""
    from croprl_league.hosting.competition.seasons import Proposal, parse_deadline

    return Proposal(name, options["variant"], parse_deadline(options["deadline"]), shared.config_from(options))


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

    check_confinement(options)
    if options.get("scheduler"):
        return Ladder(folder, lambda: shared.cluster_from(options, sandbox=True))
    return Ladder(folder, lambda: LocalExecutor(options["workers"], sandbox=True, niceness=_GAMES_NICENESS))


def invite_link(league: "League", token: str) -> str | None:
    """The token is in the fragment, which browsers don't send, so it reaches no server's log."""
    address = league.fact("address")
    return f"{address}/join#{token}" if address else None
