"""What an executor is, and how any number of matches go through one."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Protocol, TypeVar

from croprl_league.errors import RunnerError
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match, Probe, Result

Key = TypeVar("Key")

ATTEMPTS = 3


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many matches run at once."""

    def play(self, match: Match[Bot]) -> Future[Result]: ...

    def probe(self, match: Match[Bot]) -> Future[Probe]:
        """Load the match's one bot without playing."""

    def close(self) -> None:
        """Stop at once, games in progress included."""


def play_all(executor: Executor, matches: Iterable[tuple[Key, Match[Bot]]]) -> Iterator[tuple[Key, Result]]:
    """Results as they finish, each with its match's key. Few matches are drawn ahead, so there may be any number."""
    waiting = iter(matches)
    running: dict[Future[Result], tuple[Key, Match[Bot], int]] = {}
    while True:
        for key, match in islice(waiting, max(0, 3 * executor.workers - len(running))):
            running[executor.play(match)] = key, match, 1
        if not running:
            return
        done = wait(running, return_when=FIRST_COMPLETED).done
        for future in [one for one in running if one in done]:  # a set's order would change a lab's next tables
            key, match, attempt = running.pop(future)
            try:
                result = future.result()
            except RunnerError as fault:  # a bot's failure is a result, never an exception
                if attempt == ATTEMPTS:
                    raise RunnerError(f"The game with seed {match.seed} failed {ATTEMPTS} times. {fault}") from None
                running[executor.play(match)] = key, match, attempt + 1
            else:
                yield key, result
