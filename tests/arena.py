import textwrap
from dataclasses import replace

import pytest

from croprl_league.games import load_game
from croprl_league.runner import match
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.bots.snapshots import write_snapshot
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.results import Match


class Arena:
    """Plays bots that are given as source, as paths or by bundled name, in this process."""

    def __init__(self, launcher, folder):
        self.launcher, self.folder = launcher, folder

    def write(self, source, name="mybot.py"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return path

    def bot(self, given, game="croprl", **fields):
        if not isinstance(given, Bot):
            given = load_bot(self.write(given) if "\n" in str(given) else given, load_game(game))
        return replace(given, **fields)

    def match(self, bots, game="croprl", seed=1, load_once=True, **settings):
        rules, loaded = load_game(game), [self.bot(bot, game) for bot in bots]
        if game == "croprl":
            settings = {"maxMonths": 3} | settings
        snapshots = tuple(write_snapshot(bot, self.launcher.workspace) for bot in loaded)
        return Match(game, rules.check_settings(settings), seed, snapshots, inspect=True, load_once=load_once)

    def play(self, *bots, **options):
        return match.play(self.match(bots, **options), self.launcher)

    def alone(self, bot, **options):
        return self.play(bot, **options).seats[0]

    def printed(self, bot, **options):
        """The lines that a bot printed in a game that it finished."""
        seat = self.alone(bot, **options)
        assert seat.failure is None, seat.log
        return [line for line in seat.log.splitlines() if not line.startswith("[step ")]

    def probe(self, bot, **options):
        return match.probe(self.match([bot], **options), self.launcher)


@pytest.fixture(scope="session")
def launcher():
    with Launcher(sandbox=sandbox_problem() is None) as shared:
        yield shared


@pytest.fixture
def arena(launcher, tmp_path):
    return Arena(launcher, tmp_path)


@pytest.fixture
def open_arena(tmp_path):
    with Launcher(sandbox=False) as unconfined:
        yield Arena(unconfined, tmp_path)


@pytest.fixture
def bank(monkeypatch):
    """Sets CropRL's overage bank, so that a timeout doesn't take a minute."""
    return lambda seconds: monkeypatch.setattr("croprl_league.games.croprl.episode.OVERAGE_SECONDS", seconds)
