"""Matches on a Dask cluster. Its workers need this package installed, and none of the host's files.

A bot goes to the scheduler once. Each worker fetches it from there, by digest, the first time that it seats it.
"""

import contextlib
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from distributed import Client, KilledWorker, get_client, get_worker

from croprl_league import __version__
from croprl_league.errors import InputError, RunnerError
from croprl_league.games import load_game
from croprl_league.runner import match as matches
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.snapshots import CacheIndex, Snapshot, SnapshotCache
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.results import Match, Probe, Result

Outcome = TypeVar("Outcome")

_RECOUNT_SECONDS = 5
_one_at_a_time = threading.Lock()  # as in the local pool: a process plays one match, however many threads it has


@dataclass(frozen=True)
class _Request:
    """All that a worker is sent for one match. Its bots come without their files."""

    match: Match[Bot]
    files_key: str  # of the scheduler's metadata that holds the files
    sandbox: bool
    versions: str


class ClusterExecutor:
    def __init__(self, address: str, sandbox: bool = True, patience: float = 30) -> None:
        """Waits `patience` seconds for the scheduler, and as long again for a first worker."""
        self._address, self._sandbox, self._files_key = address, sandbox, f"croprl-{uuid.uuid4()}"
        self._sent = CacheIndex()
        self._running: dict[Any, Match[Bot]] = {}  # Dask drops a task once nobody holds its future
        try:
            self._client = Client(address, timeout=patience, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None
        try:
            self._check_workers(patience)
        except BaseException:
            self.close()
            raise
        self._count_workers()

    def play(self, match: Match[Bot]) -> Future[Result]:
        return self._submit(matches.play, match)

    def probe(self, match: Match[Bot]) -> Future[Probe]:
        return self._submit(matches.probe, match)

    def close(self) -> None:
        """Games that have not begun are dropped. Dask can't stop one that has, so it ends unheard."""
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.set_metadata(self._files_key, None)
        self._client.close()

    def _check_workers(self, patience: float) -> None:
        try:
            self._client.wait_for_workers(1, timeout=patience)
        except TimeoutError:
            raise InputError(f"The scheduler has no workers. Start some: dask worker {self._address}") from None
        try:
            problems = self._client.run(sandbox_problem)
        except ImportError as error:
            raise InputError(f"Install croprl-league on every worker of {self._address}: {error}.") from None
        for worker, problem in problems.items():
            if problem and self._sandbox:
                raise InputError(f"The worker {worker} can't confine bots: {problem}. Take it out of the cluster.")

    def _count_workers(self) -> None:
        self.workers, self._counted_at = max(1, len(self._client.nthreads())), time.monotonic()

    def _submit(self, task: Callable[[Match[Snapshot], Launcher], Outcome], match: Match[Bot]) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()
        bare = replace(match, bots=tuple(replace(bot, files={}) for bot in match.bots))
        request = _Request(bare, self._files_key, self._sandbox, _versions(match.game))
        try:
            if self._client.status != "running":
                raise ConnectionError("the connection is closed")
            if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
                self._count_workers()
            in_play = {bot.digest for other in (match, *list(self._running.values())) for bot in other.bots}
            for digest in self._sent.surplus(in_play):
                self._client.set_metadata([self._files_key, digest], None)
            for bot in match.bots:
                if bot.digest not in self._sent:
                    self._client.set_metadata([self._files_key, bot.digest], bot.files)
                self._sent.use(bot)
            # In a partial, so that Dask doesn't search the settings for names of tasks.
            future = self._client.submit(partial(_run, task, request), key=f"match-{uuid.uuid4()}")
        except OSError as error:
            outcome.set_exception(RunnerError(f"Lost the scheduler at {self._address}: {error}"))
        else:
            self._running[future] = bare
            future.add_done_callback(partial(self._pass_on, outcome))
        return outcome

    def _pass_on(self, outcome: Future[Any], future: Any) -> None:
        try:
            outcome.set_result(future.result())
        except (KilledWorker, CancelledError, OSError) as error:
            outcome.set_exception(RunnerError(f"The cluster at {self._address} lost a game: {error}"))
        except Exception as error:
            outcome.set_exception(error)
        self._running.pop(future, None)


def _versions(game: str) -> str:
    return f"CropRL League {__version__} with {game} {load_game(game).version}"


def _run(task: Callable[[Match[Snapshot], Launcher], Outcome], request: _Request) -> Outcome:
    """On a worker."""
    if (own := _versions(request.match.game)) != request.versions:
        raise RunnerError(f"The worker {get_worker().address} has {own}, and the host has {request.versions}.")
    with _one_at_a_time:
        launcher = _launcher(request.sandbox)
        kept = _snapshots(launcher.workspace)
        kept.make_room({bot.digest for bot in request.match.bots})
        snapshots = tuple(_fetch(bot, request.files_key, kept) for bot in request.match.bots)
        on_disk: Any = replace(request.match, bots=snapshots)  # type: ignore[arg-type]
        return task(on_disk, launcher)


@cache
def _launcher(sandbox: bool) -> Launcher:
    """It raises where bots can't be confined. Dask clears its own folder, even after a worker that was killed."""
    return Launcher(sandbox, Path(tempfile.mkdtemp(dir=get_worker().local_directory)))


@cache
def _snapshots(workspace: Path) -> SnapshotCache:
    return SnapshotCache(workspace)


def _fetch(bot: Bot, source: str, kept: SnapshotCache) -> Snapshot:
    if bot.digest not in kept:
        bot = replace(bot, files=get_client().get_metadata([source, bot.digest]))
    return kept.put(bot)
