"""An ordinary match, in which a person's moves replace one seat's."""

from dataclasses import replace
from typing import cast

from croprl_league.runner import match as matches
from croprl_league.runner.bots.bot import Bot, make_bot
from croprl_league.runner.bots.snapshots import Snapshot, SnapshotCache
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.results import Match, Result
from croprl_league.web.human import HUMAN
from croprl_league.web.human.person import Person


def stand_in() -> Bot:
    """It holds the person's seat, so that seats, clocks and the replay are those of any game."""
    return make_bot(HUMAN, {ENTRY: b'def agent(obs):\n    return "WAIT"  # a person answered in its place\n'})


def play_with(person: Person, match: Match[Bot], sandbox: bool) -> Result:
    with Launcher(sandbox) as launcher:
        snapshots = tuple(map(SnapshotCache(launcher.workspace).put, match.bots))
        return matches.play(replace(cast(Match[Snapshot], match), bots=snapshots), launcher, person.steer)
