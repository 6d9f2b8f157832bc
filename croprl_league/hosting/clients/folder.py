"""A league in a folder on this machine, whether or not a server is running on it."""

import contextlib
from pathlib import Path

from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants import submissions, teams, validation
from croprl_league.hosting.play.machines import ladder_on
from croprl_league.hosting.records import leaderboard, profiles
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.league.runs.folders import FolderBusy, sole_player


class FolderClient:
    def __init__(self, folder: Path, team: str = "") -> None:
        self._folder, self._team = folder, team

    def game_and_upload_mb(self) -> tuple[str, int]:
        with League(self._folder) as league:
            return league.game, league.settings.upload_mb

    def submit(self, filename: str, content: bytes) -> Json:
        with League(self._folder) as league:
            league.require_writable()
            return submissions.submit_by_name(league, self._team, filename, content)

    def bot(self, bot: int, validate: bool) -> Json:
        """With `validate`, this process plays the game that it waits for, unless a server is there to."""
        with League(self._folder) as league:
            if validate and bot in validation.queue_places(league):
                with contextlib.suppress(FolderBusy), sole_player(self._folder):
                    for _ in ladder_on(self._folder, {"workers": 1}).catch_up(ladder_games=0):
                        pass
            viewer = teams.Holder(None, teams.ORGANISER)  # whoever can open the folder can read all of it
            return profiles.bot_profile(league, bot, get_season(league), viewer)

    def standings(self, season: int | None = None, retired: bool = False) -> Json:
        with League(self._folder) as league:
            return leaderboard.standings_json(league, get_season(league, season), retired, disk.disk_problem(league))
