"""A test on paired games that may be looked at after every pair, and stopped as soon as it decides.

The interval is the confidence sequence of the sequential t-test with a normal mixture (Lai; Wang and Ramdas).
With probability 95% it holds the true mean difference at every sample size at once, so stopping can't bias it.
That is exact for normal differences. It depends on them only through their sum over their root sum of squares, so it
is robust to heavy tails where they are symmetric, as they are between two bots that are equally likely to do anything.
"""

from typing import Literal

import numpy as np

from croprl_league.stats.placings import Floats

Verdict = Literal["better", "worse", "same", "undecided"]

ALPHA = 0.05
_MIXTURE_PRECISION = 2.0  # in pairs; the interval is tightest at about eight times as many


def confidence_sequence(new: Floats, old: Floats) -> tuple[Floats, Floats]:
    """After each pair: the mean of new - old so far, and half the width of its interval, which starts out infinite."""
    differences, n = new - old, np.arange(1, len(new) + 1)
    # A run of zeros or of small gains says little about a rare large loss. So one imagined pair is added, whose two
    # games have nothing in common.
    imagined = np.maximum(_running_variance(new) + _running_variance(old), 1)
    variance = _running_variance(differences) + imagined / n
    total = n + _MIXTURE_PRECISION
    share = (1 - (ALPHA**2 * _MIXTURE_PRECISION / total) ** (1 / n)) * total / n
    with np.errstate(divide="ignore"):
        return np.cumsum(differences) / n, np.sqrt(variance * share / np.maximum(1 - share, 0))


def decide(difference: float, radius: float, margin: float) -> Verdict:
    if abs(difference) > radius:
        return "better" if difference > 0 else "worse"
    return "same" if abs(difference) + radius <= margin else "undecided"


def _running_variance(values: Floats) -> Floats:
    shifted, n = values - values[:1], np.arange(1, len(values) + 1)
    return np.maximum(np.cumsum(shifted**2) / n - (np.cumsum(shifted) / n) ** 2, 0)
