"""One game on a Kaggle interpreter, in which an action that crashes the interpreter costs only its own bot."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from croprl_league.errors import InputError
from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INVALID, Episode, Json
from croprl_league.games.kaggle.actions import ActionReader
from croprl_league.games.kaggle.engine import EngineMaker, Move, plain

_DISQUALIFIED: Move = {"action": None, "status": INVALID}


class InterpretedEpisode(Episode):
    statuses: list[str]
    overage: list[float]

    def __init__(self, make_engine: EngineMaker, repeats: bool, secrets: Collection[str]) -> None:
        """`secrets` are the settings that bots may not see."""
        self._make_engine, self._repeats = make_engine, repeats
        self._engine = make_engine()
        self._history: list[tuple[list[Move], list[float]]] = []  # each step's moves, and the banks after it
        self._reader = ActionReader(self._engine.env.specification.action)
        self._rejections: dict[int, str] = {}
        self.complaints: dict[int, str] = {}
        defaults = self._engine.env.specification.configuration
        self.configuration: Json = {
            key: None if key in secrets else value
            for key, value in plain(self._engine.env.configuration).items()
            if key not in secrets or "default" in defaults[key]
        }
        self._look()

    def observation(self, seat: int) -> Json:
        return self._engine.observation(seat)

    def parcel(self, seat: int) -> Any:
        return self._engine.parcel(seat)

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        moves = [self._move(seat, action, failures) for seat, action in enumerate(actions)]
        try:
            self._engine.advance(moves, self.overage)
        except Exception as error:
            moves = self._recover(moves, error)
        self._history.append((moves, list(self.overage)))
        before = self.statuses
        self._look()
        if all(status in FAILED for status in self.statuses) and any(map(self._is_failure, moves)):
            # Some games mark every seat with one bot's error. The others have done nothing wrong.
            guilty = [self._is_failure(move) or status in FAILED for move, status in zip(moves, before, strict=True)]
            self.statuses = [status if own else DONE for status, own in zip(self.statuses, guilty, strict=True)]

    def state(self) -> list[Json]:
        return self._engine.state()

    def rejection(self, seat: int) -> str | None:
        return self._rejections.get(seat) or self._engine.verdicts.get(seat)

    def accounts(self, seat: int) -> Accounts:
        return self._engine.accounts(seat)

    def info(self) -> Json:
        return dict(plain(self._engine.env.info))

    def _look(self) -> None:
        state = self._engine.env.state
        self.statuses = [agent.status for agent in state]
        self.overage = [agent.observation.remainingOverageTime for agent in state]

    def _is_failure(self, move: Move) -> bool:
        return "status" in move

    def _move(self, seat: int, action: Any, failures: Mapping[int, str]) -> Move:
        if failures.get(seat) == INVALID:
            return self._reject(seat, "Its action is not JSON.")
        if seat in failures:
            return {"action": None, "status": failures[seat]}
        action, fault = self._reader.read(action)
        return self._reject(seat, fault) if fault else {"action": action}

    def _reject(self, seat: int, reason: str) -> Move:
        self._rejections[seat] = reason
        return _DISQUALIFIED

    def _recover(self, moves: list[Move], error: Exception) -> list[Move]:
        """Play the step without the actions that crashed it, as otherwise a loser could void a game."""
        reasons = self._culprits(moves)
        moves = [self._reject(seat, reasons[seat]) if seat in reasons else move for seat, move in enumerate(moves)]
        if not any("status" in move for move in moves):
            name, step = self._engine.env.name, len(self._history)
            raise InputError(f"{name} crashes at step {step} whatever the bots do: {error!r:.300}. Try other settings.")
        if self._crash_from(moves):  # it can't go on without a bot
            self._rewind()
            self._engine.abandon(moves, self.overage)
        return moves

    def _culprits(self, moves: list[Move]) -> dict[int, str]:
        """The seats whose action crashes the game on its own, or all if they only do so together."""
        asked = [seat for seat, move in enumerate(moves) if self.statuses[seat] == ACTIVE and "status" not in move]
        idle = [{"action": self._reader.idle()} if seat in asked else move for seat, move in enumerate(moves)]
        if self._crash_from(idle):
            return {}
        reasons = {
            seat: f"Its action {moves[seat]['action']!r:.200} crashed the game: {crash!r:.200}"
            for seat in asked
            if (crash := self._crash_from([*idle[:seat], moves[seat], *idle[seat + 1 :]]))
        }
        return reasons or dict.fromkeys(asked, "The actions together crashed the game.")

    def _crash_from(self, moves: list[Move]) -> Exception | None:
        """Play this step anew, with these moves."""
        self._rewind()
        try:
            self._engine.advance(moves, self.overage)
        except Exception as error:
            return error
        return None

    def _rewind(self) -> None:
        """Games keep much outside Kaggle's state, so the one sure way back is to play the earlier steps again."""
        if not self._repeats:
            return self._engine.back_to(len(self._history))
        self._engine = self._make_engine()
        for moves, overage in self._history:
            self._engine.advance(moves, overage)
