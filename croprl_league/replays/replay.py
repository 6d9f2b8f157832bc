"""A recorded game of any kind: the league's own, one from `env.toJSON()`, or a download from Kaggle."""

import contextlib
import gzip
import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from html import escape
from numbers import Integral
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import DEFAULT_GAME, load_game
from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.interface import ACTIVE, FAILED, Json
from croprl_league.games.visibility import visible
from croprl_league.replays import files, reading, replaying
from croprl_league.replays.notes import Note, read_notes
from croprl_league.replays.pages import replay_page
from croprl_league.replays.verify import first_mismatch
from croprl_league.structs import structs
from croprl_league.text import printable

Part = TypeVar("Part")

MAX_WHOLE_VALUES = 40_000_000  # for all steps at once, as in a page; they take up to 100 bytes each


class Replay:
    """Step k is the observation whose `step` is k, and the answer to it. `len(replay)` is the number of steps.

    In Jupyter, it shows as the viewer.
    """

    def __init__(self, content: bytes, source: str = "The replay") -> None:
        """From the bytes of a .json or .json.gz file. `source` names it in errors."""
        self._content, self.source = content, source
        self.header, self.step_texts, self._notes_text = reading.read_parts(content, source)
        self.game: str = self.header["name"]
        self._entry = lru_cache(4)(lambda index, steps=self.step_texts: reading.parse(steps[index], source))
        self.seats = len(self._entry(0))

    @classmethod
    def from_json(cls, episode: Json) -> Self:
        """From `env.toJSON()`."""
        return cls(msgspec.json.encode(episode, enc_hook=lambda array: array.tolist()))

    def __len__(self) -> int:
        return len(self.step_texts) - 1

    def __bool__(self) -> bool:
        return True

    @property
    def configuration(self) -> Any:
        """As the bots got it."""
        return self._copy(self.header["configuration"])

    @property
    def seed(self) -> int | None:
        return self._facts.info.seed

    @property
    def bots(self) -> list[str]:
        """Their names, by seat."""
        names = [printable(str(name)) for name in self._facts.info.names or ()]
        return [names[seat] if seat < len(names) else f"Seat {seat}" for seat in range(self.seats)]

    @property
    def scores(self) -> list[float | None]:
        """By seat. A forfeit has None."""
        return list(self._facts.rewards or (seat.get("reward") for seat in self._entry(len(self))))

    @property
    def statuses(self) -> list[str]:
        return list(self._facts.statuses or (seat["status"] for seat in self._entry(len(self))))

    @property
    def failures(self) -> list[files.Forfeit]:
        """Each has the `seat`, the `step` that it failed to answer, its `status` and a `message`."""
        if self._facts.info.failures is None:
            return list(self._failures_by_status)
        return [msgspec.structs.replace(one, step=one.step - 1) for one in self._facts.info.failures]

    def observation(self, step: int, seat: int) -> Any:
        """A copy of what that bot saw, and no more. Step `len(replay)` is how the game ended."""
        entry = self.entry(self._checked(step, seat, len(self)))
        return self._copy(visible(entry[seat]["observation"], entry[0]["observation"], self.observation_schema))

    def action(self, step: int, seat: int) -> Any:
        """Its answer to `observation(step, seat)`. None if it failed, or was not asked."""
        if not self.was_asked(step, seat):
            return None
        return self._copy(load_game(self.game).recorded_move(self.entry(step + 1)[seat], None)[0])

    def was_asked(self, step: int, seat: int) -> bool:
        return bool(self.entry(self._checked(step, seat, len(self) - 1))[seat]["status"] == ACTIVE)

    def events(self, step: int, seat: int | None = None) -> list[Json]:
        """What followed the answers of this step: at one seat's farm, or with no seat, in the village."""
        entry = self.with_events().entry(self._checked(step, seat or 0, len(self) - 1) + 1)
        told = self._as(files.Told, entry[seat or 0].get("info") or {})
        return list(self._copy(told.village_events if seat is None else told.events))

    def note(self, step: int, seat: int) -> Any:
        """What that bot attached to its answer with `annotate`, or None."""
        note = self._notes.get((self._checked(step, seat, len(self) - 1), seat))
        return note and structs(msgspec.to_builtins(msgspec.structs.asdict(note)))

    def accounts(self) -> list[Accounts]:
        """By seat, where the score came from. It plays the game again."""
        self.require_sound()
        *_, episode = replaying.played_again(self)
        return [episode.accounts(seat) for seat in range(self.seats)]

    def verify(self) -> str | None:
        """Play the recorded actions again. None if every step follows from them, or else the first difference."""
        return first_mismatch(self)

    def require_sound(self) -> None:
        if mismatch := self.verify():
            raise InputError(f"{self.source} doesn't follow from its actions under today's rules. {mismatch}")

    def entry(self, index: int) -> list[Json]:
        """Kaggle's `steps[index]`, secrets included: step `index`'s observations, and the answers that led to them.

        It is shared between calls, so don't change it.
        """
        return self._entry(index)

    def to_json(self) -> Json:
        """A copy of the whole episode, as `env.toJSON()` gives one."""
        if sum(map(len, self.step_texts)) > MAX_WHOLE_VALUES < sum(map(reading.count_values, self.step_texts)):
            raise InputError(f"{self.source} has over {MAX_WHOLE_VALUES:,} values: too many to show, or hold at once.")
        header: Json = msgspec.json.decode(msgspec.json.encode(self.header))
        header |= {"notes": msgspec.to_builtins(list(self._notes.values()))} if self._notes else {}
        return header | {"steps": [reading.parse(step, self.source) for step in self.step_texts]}

    def page(self, mistakes: Sequence[Json] | None = None, file_name: str | None = None) -> str:
        """One HTML document that plays it, and needs no network."""
        return replay_page(self.with_events().to_json(), mistakes, file_name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a .json.gz or .json file, or as an .html page."""
        target, packed = Path(os.path.expanduser(path)), self._content.startswith(reading.GZIP_START)
        if target.suffix.lower() == ".html":
            target.write_text(self.page(), encoding="utf-8")
        elif packed == (target.suffix.lower() == ".gz"):
            target.write_bytes(self._content)
        else:
            target.write_bytes(gzip.decompress(self._content) if packed else files.compress(self._content))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._content, self.source)

    def __repr__(self) -> str:
        return f"<Replay of {printable(self.game)}, {len(self):,} steps: {', '.join(self.bots)}>"

    def _repr_html_(self) -> str:
        return in_a_frame(self.page())

    @cached_property
    def _facts(self) -> files.Facts:
        return self._as(files.Facts, self.header)

    @cached_property
    def _notes(self) -> dict[tuple[int, int], Note]:
        return {(note.step, note.seat): note for note in read_notes(self._notes_text, self.source)}

    @cached_property
    def _failures_by_status(self) -> list[files.Forfeit]:
        found: dict[int, files.Forfeit] = {}
        for step in range(len(self)):
            for seat, after in enumerate(self.entry(step + 1)):
                if after["status"] in FAILED:
                    found.setdefault(seat, files.Forfeit(seat, step, after["status"]))
        return list(found.values())

    @cached_property
    def observation_schema(self) -> Json:
        """The game's own, where this machine has it: a replay could have left out that a key is hidden."""
        try:
            return dict(load_game(self.game).replay_header()["specification"]["observation"])
        except InputError:
            self._as(dict[str, files.Field], self._facts.specification.observation)
            return self._facts.specification.observation

    def with_events(self) -> "Replay":
        """Release 0.1.0 recorded no events of its own game, but playing a replay again gives them."""
        if any(seat.get("info") for seat in self.entry(0)) or self.game != DEFAULT_GAME:
            return self
        return self._played_again or self

    @cached_property
    def _played_again(self) -> "Replay | None":
        with contextlib.suppress(InputError):
            if not self.verify():
                steps = [episode.state() for episode in replaying.played_again(self)]
                return Replay.from_json(self.header | {"steps": steps})
        return None

    def _as(self, kind: type[Part], value: Any) -> Part:
        try:
            return msgspec.convert(value, kind)
        except (msgspec.ValidationError, RecursionError) as error:
            raise InputError(f"{self.source} is not a Kaggle episode: {printable(str(error)[:200])}.") from None

    def _copy(self, value: Any) -> Any:
        try:
            return structs(value)
        except (OverflowError, ValueError, RecursionError):
            raise InputError(f"{self.source} is damaged: it has a number over 64 bits, or nests too deeply.") from None

    def _checked(self, step: Any, seat: Any, last: int) -> int:
        for name, value, most in ("step", step, last), ("seat", seat, self.seats - 1):
            if not isinstance(value, Integral) or not 0 <= int(value) <= most:
                raise InputError(f"{self.source} has no {name} {value!r:.40}. Its {name}s are 0 to {most}.")
        return int(step)


def in_a_frame(page: str) -> str:
    """For a notebook. The frame has an origin of its own, so what bots wrote can't reach the notebook."""
    style = "width: 100%; height: 760px; border: 0; resize: vertical"
    return f'<iframe sandbox="allow-scripts" title="Replay" style="{style}" srcdoc="{escape(page)}"></iframe>'


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """A .json.gz or .json episode."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            return Replay(file.read(max(os.fstat(file.fileno()).st_size, reading.MAX_BYTES)), printable(str(path)))
    except OSError as error:
        raise InputError(f"Can't read {printable(str(path))}: {error.strerror}.") from None


def as_replay(given: Replay | str | os.PathLike[str]) -> Replay:
    return given if isinstance(given, Replay) else load_replay(given)
