"""Where the site's marks go. Places are percentages, so that a chart fits any width and its text keeps its size."""

from collections.abc import Sequence
from typing import NamedTuple

from croprl_league.games.interface import Json
from croprl_league.web.report.axis import Axis


class HistoryChart(NamedTuple):
    line: str  # SVG points, in a box of 100 by 100
    band: str
    rating_ticks: list[tuple[int, float]]  # label and place
    game_ticks: list[tuple[int, float]]


def rating_axis(rows: Sequence[Json]) -> Axis:
    """A newcomer's interval is so wide that it would squeeze the rest, so it may run off the ends."""
    settled = [row for row in rows if not row["provisional"]] or rows
    return Axis([row["rating"] for row in rows] + [end for row in settled for end in row["rating_interval"] or ()])


def place(axis: Axis, value: float) -> float:
    return min(100.0, max(0.0, round(axis.percent(value), 2)))


def history_chart(history: Sequence[Json]) -> HistoryChart | None:
    if not history:
        return None
    later = history[len(history) // 10 :]  # the first intervals may run off the chart too
    up = Axis([point["rating"] for point in history] + [end for point in later for end in point["rating_interval"]])
    across = Axis([0, history[-1]["games"]])

    def points(ratings: Sequence[float]) -> list[str]:
        pairs = zip(history, ratings, strict=True)
        return [f"{place(across, point['games'])},{100 - place(up, rating):.2f}" for point, rating in pairs]

    lows, highs = zip(*(point["rating_interval"] for point in history), strict=True)
    return HistoryChart(
        line=" ".join(points([point["rating"] for point in history])),
        band=" ".join(points(highs) + points(lows)[::-1]),
        rating_ticks=[(round(tick), round(100 - place(up, tick), 2)) for tick in up.ticks],
        game_ticks=[(round(tick), place(across, tick)) for tick in across.ticks if tick == round(tick)],
    )
