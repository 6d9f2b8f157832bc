"""Tells the user what loading and playing show of their bots, each thing once."""

from collections.abc import Sequence
from concurrent.futures import Future

from croprl_league.games import load_game
from croprl_league.league import preflight
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match, Probe, Result


class NoticingExecutor:
    def __init__(self, inner: Executor) -> None:
        self._inner, self._told, self._seen_in_games = inner, set[str](), dict[str, None]()

    @property
    def workers(self) -> int:
        return self._inner.workers

    def check_bots(self, conditions: Conditions, bots: Sequence[Bot]) -> None:
        """Raises InputError for the first bot that won't load."""
        probes = preflight.probe_bots(self._inner, conditions, bots)
        self._tell(preflight.warnings(bots, probes, load_game(conditions.game)))

    def play(self, match: Match[Bot]) -> Future[Result]:
        future = self._inner.play(match)
        future.add_done_callback(self._look_at)
        return future

    def probe(self, match: Match[Bot]) -> Future[Probe]:
        return self._inner.probe(match)

    def close(self) -> None:
        self._inner.close()
        self._tell(list(self._seen_in_games))

    def _look_at(self, future: Future[Result]) -> None:
        if not future.cancelled() and not future.exception():
            self._seen_in_games.update(dict.fromkeys(preflight.game_warnings(future.result())))

    def _tell(self, lines: Sequence[str]) -> None:
        note(line for line in lines if line not in self._told)
        self._told.update(lines)
