"""Where one order of bots hides what happened between two of them, as in rock, paper, scissors."""

from typing import NamedTuple

import numpy as np
from scipy import special

from croprl_league.stats.placings import Floats

ALPHA = 0.05
_FEWEST_MEETINGS = 10


class Upset(NamedTuple):
    """Each is a place in the order."""

    winner: int  # placed below the loser
    loser: int
    third: int | None  # mostly loses to the loser, and mostly beats the winner


def upsets(points: Floats) -> list[Upset]:
    """The pairs whose lower-placed bot wins by more than luck explains, clearest first. Every cycle has one.

    `points` is [a, b], best first, from games on separate seeds. With Bonferroni's correction of the binomial test,
    the chance of any false upset is at most ALPHA.
    """
    met = points + points.T
    tested = np.tril(met >= _FEWEST_MEETINGS)
    winner, loser = np.nonzero(tested & (points > points.T))
    chance = special.betainc(points[winner, loser], points[loser, winner] + 1, 0.5)  # of at least so many wins
    clear = [index for index in np.argsort(chance).tolist() if chance[index] * tested.sum() <= ALPHA]
    pairs = zip(winner[clear].tolist(), loser[clear].tolist(), strict=True)
    return [Upset(a, b, _third(points, met, a, b)) for a, b in pairs]


def _third(points: Floats, met: Floats, winner: int, loser: int) -> int | None:
    def lead(a: int | slice, b: int | slice) -> Floats:
        """In standard deviations."""
        return (2 * points[a, b] - met[a, b]) / np.sqrt(np.maximum(met[a, b], 1))

    weaker_link = np.minimum(lead(loser, slice(None)), lead(slice(None), winner))
    return int(weaker_link.argmax()) if weaker_link.max() >= special.ndtri(1 - ALPHA) else None
