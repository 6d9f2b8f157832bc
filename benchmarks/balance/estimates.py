"""Means and ratios over seeds, with 95% intervals, and the targets that they are held to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import stats

from benchmarks.balance.games import Scores


class Estimate(NamedTuple):
    value: float
    margin: float  # half of the 95% interval
    style: str  # a format specification

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def __str__(self) -> str:
        return f"{self.value:{self.style}} ± {self.margin:{self.style.lstrip('+')}}"


def mean(values: Scores, style: str = ",.0f") -> Estimate:
    """Student's interval. Each value must come from its own seed."""
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    return Estimate(float(np.mean(values)), float(stats.t.ppf(0.975, len(values) - 1) * error), style)


def gain(after: Scores, before: Scores) -> Estimate:
    return mean(after - before, "+,.0f")


def ratio(top: Scores, bottom: Scores) -> Estimate:
    """The ratio of two means over the same seeds, with its interval by the delta method."""
    value = float(np.mean(top) / np.mean(bottom))
    return Estimate(value, mean((top - value * bottom) / np.mean(bottom)).margin, ".1%")


def share(outcomes: Scores) -> Estimate:
    """Of games won. Its margin is Agresti and Coull's, which does not vanish when all or none are."""
    games = len(outcomes) + 4
    middle = (np.sum(outcomes) + 2) / games
    return Estimate(float(np.mean(outcomes)), float(1.96 * np.sqrt(middle * (1 - middle) / games)), ".1%")


class Finding(NamedTuple):
    measure: str
    estimate: Estimate
    target: str = ""
    verdict: str = ""


Findings = Iterator[Finding]


def above(measure: str, estimate: Estimate, bound: float = 0) -> Finding:
    """Met only when the whole interval clears the bound."""
    verdict = "met" if estimate.low > bound else "unclear" if estimate.value > bound else "MISSED"
    return Finding(measure, estimate, f"> {bound:.0%}" if bound else "> 0", verdict)


def below(measure: str, estimate: Estimate, bound: float) -> Finding:
    verdict = "met" if estimate.high <= bound else "unclear" if estimate.value <= bound else "MISSED"
    return Finding(measure, estimate, f"≤ {bound:.0%}", verdict)


def no_gain(measure: str, estimate: Estimate) -> Finding:
    """Met unless the whole interval is a gain."""
    return Finding(measure, estimate, "no gain", "MISSED" if estimate.low > 0 else "met")
