"""Several games in one worker process, for bots that mostly wait.

Each game has a thread, and the threads take turns: one runs until its table waits for a bot. So nothing else in the
runner, or in a game's rules, need be thread-safe.
"""

import contextlib
import itertools
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import IO, Any, NoReturn

_SECONDS_TO_YIELD = 5


def serve_in_turns(
    tasks: SimpleQueue[Any], outward: IO[bytes], outcome: Callable[..., bytes], turn: threading.Lock, games: int
) -> NoReturn:
    """The worker's end. Only this thread writes, so no game can report a forfeit that the worker's own end caused."""
    threads, finished = ThreadPoolExecutor(games), SimpleQueue[tuple[int, bytes]]()

    def play(ticket: int, *task: Any) -> None:
        with turn:
            finished.put((ticket, outcome(*task)))

    def hand_out() -> None:
        while True:
            threads.submit(play, *tasks.get())

    threading.Thread(target=hand_out, daemon=True).start()
    try:
        while True:
            outward.write(pickle.dumps(finished.get()))
            outward.flush()
    finally:
        turn.acquire(timeout=_SECONDS_TO_YIELD)  # for good: no game may start a process after the clean-up


class Outcomes:
    """The other end: hands each outcome to the thread that waits for it."""

    def __init__(self, inward: IO[bytes]) -> None:
        self._tickets, self._waiting = itertools.count(), dict[int, Future[bytes]]()
        self._lock, self._ended = threading.Lock(), False
        threading.Thread(target=self._read, args=(inward,), daemon=True).start()

    def expect(self) -> tuple[int, Future[bytes]]:
        """A ticket to send with a task, and the pickled outcome. That raises EOFError if the worker ends first."""
        with self._lock:
            if self._ended:
                raise EOFError
            ticket = next(self._tickets)
            return ticket, self._waiting.setdefault(ticket, Future())

    def _read(self, inward: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError, ValueError):
            while True:
                ticket, outcome = pickle.load(inward)
                self._waiting.pop(ticket).set_result(outcome)
        with self._lock:
            self._ended = True
        for future in self._waiting.values():
            future.set_exception(EOFError())
