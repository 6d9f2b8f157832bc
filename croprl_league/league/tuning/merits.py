"""What one game is worth to the search."""

from collections.abc import Sequence

import numpy as np

from croprl_league.stats.placings import Floats, comparable, placings, with_forfeits_scored

_MARGINS_WORTH = 0.05  # in places


def merits(tables: Sequence[Sequence[float | None]], seat: int, by: str) -> Floats:
    """Of the candidate in `seat`, from the scores of each game on one seed. More is better."""
    scores = np.array([comparable(table) for table in tables])
    scored = with_forfeits_scored(scores)
    if by == "score":
        return scored[:, seat]
    # Margins only break ties, so that a bot which always comes last can still find its way up.
    margins = scored[:, [seat]] - np.delete(scored, seat, axis=1)
    closeness = np.tanh(margins / (np.abs(margins).mean() or 1)).mean(axis=1)
    return _MARGINS_WORTH * closeness - np.array([placings(table)[seat] for table in scores])
