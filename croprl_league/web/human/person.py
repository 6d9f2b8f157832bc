"""Where the match, in one thread, meets the browser's requests, in others."""

import contextlib
import threading
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec

from croprl_league import viewer
from croprl_league.config.climates import climate_name
from croprl_league.games.interface import ACTIVE, Episode, Json
from croprl_league.progress import note
from croprl_league.web.human.seat_view import seen_from

_STALE = "The game had moved on, perhaps in another tab, so that move was not played."


class Move(msgspec.Struct, forbid_unknown_fields=True):
    step: Annotated[int, msgspec.Meta(ge=0)]  # that it answers, so that a second click or an old tab plays nothing
    action: str
    message: str | None = None
    until: Literal["month", "end"] | None = None  # then wait in every step until this is over


class Person:
    def __init__(self, seat: int, names: Sequence[str], settings: Json) -> None:
        self.seat = seat
        self.interruption: KeyboardInterrupt | None = None  # put off until the game is saved
        self.saw_the_end = threading.Event()
        self._info = {"TeamNames": list(names), "climate": climate_name(settings)}
        self._configuration: Json = {}
        self._steps: list[list[Json]] = []
        self._move: Move | None = None
        self._to_move = False
        self._last_page: str | None = None
        self._changed = threading.Condition()

    def steer(self, episode: Episode, actions: list[Any]) -> None:
        """For the match: put this step's move among the bots' `actions`, however long it takes to come."""
        if episode.statuses[self.seat] != ACTIVE:
            return
        with self._changed:
            self._configuration = episode.configuration
            self._steps.append(seen_from(episode, self.seat))
            if self._sits_out():
                actions[self.seat] = "WAIT"
                return
            self._move, self._to_move = None, True
            self._changed.notify_all()
            move = self._next_move()
        plain = move.message is None
        actions[self.seat] = move.action if plain else {"action_id": move.action, "forum_message": move.message}

    @property
    def has_left(self) -> bool:
        return self._last_page is not None

    def leave(self, last_page: str) -> None:
        """The game is over, and this page takes its place."""
        with self._changed:
            self._last_page = last_page
            self._changed.notify_all()

    def page(self) -> str:
        with self._changed:
            self._wait_for_turn()
            episode = {"configuration": self._configuration, "info": self._info, "steps": self._steps}
            return self._last_page or viewer.play_page(episode, self.seat)

    def play(self, move: Move) -> Json:
        """For the browser: make the move, and return the steps from there to the next one that needs an answer."""
        with self._changed:
            self._wait_for_turn()
            stale = move.step != len(self._steps) - 1
            if not stale:
                self._move, self._to_move = move, False
                self._changed.notify_all()
                self._wait_for_turn()
            if self._last_page:
                return {"over": True}
            return {"steps": self._steps[move.step + 1 :], "notice": _STALE if stale else None}

    def _next_move(self) -> Move:
        """Ctrl-C skips to the end, so that the moves so far are not lost."""
        try:
            while not self._move:
                self._changed.wait(1)  # on Windows, Ctrl-C can't break a wait that has no end
        except KeyboardInterrupt as error:
            if len(self._steps) == 1:
                raise
            self.interruption, self._to_move = error, False
            self._move = Move(len(self._steps) - 1, "WAIT", until="end")
            with contextlib.suppress(OSError):  # the terminal may have closed
                note(["Your farm waits to the end, so that the game can be saved. Ctrl-C again drops it."])
        return self._move

    def _wait_for_turn(self) -> None:
        self._changed.wait_for(lambda: self._to_move or self._last_page)

    def _sits_out(self) -> bool:
        if not self._move or not self._move.until:
            return False
        then, now = (self._steps[step][0]["observation"]["months_elapsed"] for step in (self._move.step, -1))
        return self._move.until == "end" or now == then
