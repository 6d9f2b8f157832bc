"""The `ansi` render mode: the text dashboard's view of a game that is kept only as a record."""

from croprl_league.errors import InputError, choose
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.rl.envs.games import Games


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else choose("render_mode", mode, ["ansi"])


def render_seat(games: Games, index: int, seat: int) -> str:
    if not games.started:
        raise InputError("Call reset() before render().")
    episode = CropEpisode.from_record(games.records[index], games.settings, int(games.seeds[index]))
    return dashboard(episode.observation(seat), episode.configuration)
