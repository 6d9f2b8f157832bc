"""The `ansi` render mode: the text dashboard's view of a game that is kept only as a record."""

from croprl_league.errors import InputError, choose
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.rl.games import Games
from croprl_league.sim.names import LEGAL


class _Snapshot(CropEpisode):
    def __init__(self, games: Games, index: int) -> None:
        super().__init__(games.settings, int(games.seeds[index]), games.players)
        self.games[0] = games.records[index]
        self.games["farms"]["refusal"] = LEGAL  # the record doesn't keep the action that a refusal would name
        self._month = {}
        self._observe()


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else choose("render_mode", mode, ["ansi"])


def render_seat(games: Games, index: int, seat: int) -> str:
    if not games.started:
        raise InputError("Call reset() before render().")
    episode = _Snapshot(games, index)
    return dashboard(episode.observation(seat), episode.configuration)
