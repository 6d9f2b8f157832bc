"""`review`, and the `Review` that it gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from croprl_league.api.display import frame_of
from croprl_league.errors import InputError, whole_number
from croprl_league.league.options import PathLike
from croprl_league.replays.replay import Replay, as_replay, in_a_frame
from croprl_league.rl.review.mistakes import Mistake, find_mistakes

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Review:
    """In Jupyter, it shows as the viewer, with the mistakes among its key moments."""

    replay: Replay
    seat: int
    mistakes: list[Mistake]  # costliest first

    @property
    def table(self) -> "DataFrame":
        return frame_of(self.mistakes, columns=Mistake.__struct_fields__)

    def page(self, file_name: str | None = None) -> str:
        return self.replay.page([{"seat": self.seat, **msgspec.to_builtins(one)} for one in self.mistakes], file_name)

    def __repr__(self) -> str:
        return f"<Review of {self.replay.bots[self.seat]} in seat {self.seat}: {len(self.mistakes)} clear mistakes>"

    def _repr_html_(self) -> str:
        return in_a_frame(self.page())


def review(replay: Replay | PathLike, seat: int) -> Review:
    """Find a seat's costliest decisions in a game of CropRL, judged on what it could know then and not on luck."""
    replay = as_replay(replay)
    if replay.game != "croprl":
        raise InputError(
            f"{replay.source} is not of CropRL, the only game that can be reviewed. "
            "To study it, use croprl view, croprl debug or, for Kaggriculture, croprl accounts."
        )
    seat = whole_number("seat", seat, 0, replay.seats - 1)
    replay.require_sound()  # compiled code checks no bounds, so it gets only what the rules themselves gave
    return Review(replay, seat, find_mistakes(replay, seat))
