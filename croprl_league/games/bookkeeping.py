"""How a game's accounts are laid out and read. The names in them mean something only to the game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Accounts = dict[str, dict[str, float]]  # amounts by section and line


@dataclass(frozen=True)
class Section:
    title: str
    total: str | None = None  # the label of a last row, which the lines add up to
    lines: tuple[str, ...] | None = None  # the only ones to show
    shows_zeros: bool = False


@dataclass(frozen=True)
class Bookkeeping:
    sections: Mapping[str, Section] = field(default_factory=dict)  # those to show, in order
    legend: str = ""  # what a reader of the statement must know
    score_parts: tuple[tuple[str, str], ...] = ()  # sections and lines to show beside one game's score
    # From a bot's mean accounts and its gaps to the winner's: what each habit costs it beyond what the winner pays.
    costs: Callable[[Accounts, Accounts], dict[str, float]] = lambda accounts, gaps: {}
    # More sections to show, worked out from mean accounts: ratios, which can't be averaged. NaN is no figure.
    ratios: Callable[[Accounts], Accounts] = lambda accounts: {}
