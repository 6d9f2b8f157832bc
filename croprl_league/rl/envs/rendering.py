"""The `ansi` render mode: the text dashboard."""

from croprl_league.errors import choose
from croprl_league.games.croprl.dashboard import dashboard
from croprl_league.rl.envs.games import Games


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else choose("render_mode", mode, ["ansi"])


def render_seat(games: Games, place: int, seat: int) -> str:
    episode = games.episode(place)
    return dashboard(episode.observation(seat), episode.configuration)
