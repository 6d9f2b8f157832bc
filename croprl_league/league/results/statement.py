"""Bots' accounts as tables and sentences, laid out as their game asks."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from croprl_league.games import load_game
from croprl_league.games.bookkeeping import Accounts, Bookkeeping, Section
from croprl_league.league.results.formatting import label

if TYPE_CHECKING:
    from croprl_league.league.results.diagnosis import Diagnosis


class Line(NamedTuple):
    label: str
    amounts: list[int | None]  # by bot; None where a bot has no such figure
    is_total: bool = False


def statement(diagnoses: Sequence["Diagnosis"]) -> dict[str, list[Line]]:
    """Of bots that all have accounts."""
    return side_by_side(load_game(diagnoses[0].game).bookkeeping, [diagnosis.accounts for diagnosis in diagnoses])


def side_by_side(bookkeeping: Bookkeeping, books: Sequence[Accounts]) -> dict[str, list[Line]]:
    """Each section's lines in whole units, by its title."""
    books = [book | bookkeeping.ratios(book) for book in books]
    return {
        section.title: lines
        for name, section in bookkeeping.sections.items()
        if name in books[0] and (lines := _lines(section, [book[name] for book in books]))
    }


def legend(diagnosis: "Diagnosis") -> str:
    return load_game(diagnosis.game).bookkeeping.legend


def leaks(diagnosis: "Diagnosis") -> str:
    lines = ", ".join(f"{label(line)} {cost:,.0f}" for line, cost in diagnosis.leaks.items())
    return lines and f"Loses more than {diagnosis.winner}, each game, to: {lines}."


def gap(own: int | None, other: int | None) -> int | None:
    return None if own is None or other is None else own - other


def score_parts(game: str, accounts: Accounts) -> dict[str, float]:
    """By heading, the amounts to show beside one seat's score."""
    parts = load_game(game).bookkeeping.score_parts if accounts else ()
    return {label(line).capitalize(): accounts[section][line] for section, line in parts}


def _lines(section: Section, columns: list[dict[str, float]]) -> list[Line]:
    rounded = [_whole(column, keep_sum=bool(section.total)) for column in columns]
    names = section.lines or dict.fromkeys(name for column in columns for name in column)
    lines = [Line(label(name).capitalize(), [column.get(name) for column in rounded]) for name in names]
    lines = [line for line in lines if section.shows_zeros or any(line.amounts)]
    if section.total:
        lines.append(Line(section.total, [sum(column.values()) for column in rounded], is_total=True))
    return lines


def _whole(amounts: dict[str, float], keep_sum: bool) -> dict[str, int]:
    if not keep_sum:
        return {name: round(amount) for name, amount in amounts.items() if not isnan(amount)}
    running = pairwise(map(round, accumulate(amounts.values(), initial=0.0)))
    return {name: after - before for name, (before, after) in zip(amounts, running, strict=True)}
