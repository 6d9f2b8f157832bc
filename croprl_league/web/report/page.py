"""Fills the report's template from a run's findings."""

from itertools import islice, zip_longest
from pathlib import Path

from croprl_league.league.comparison import Comparison
from croprl_league.league.results.findings import Findings
from croprl_league.league.results.formatting import contrasts
from croprl_league.league.results.standings import Standing
from croprl_league.league.store import Store
from croprl_league.web.report.axis import Axis
from croprl_league.web.report.rendering import render
from croprl_league.web.report.watch_pages import write_watch_pages

FILE_NAME = "report.html"
GAMES_LISTED = 50
MOST_IN_HEAT_MAP = 100


def write_report(store: Store, found: Findings) -> Path:
    rows, games = found.ranking.standings, list(islice(store.games(), GAMES_LISTED))
    # Every bot's worst game comes before any bot's second worst, in case there are too many to give each a page.
    examples = zip_longest(*([*one.worst_games, one.best_game] for one in found.diagnoses))
    replays = [store.path(game.replay) for game in games] + [one.replay for rank in examples for one in rank if one]
    page = render(
        "report.html",
        found=found,
        rows=rows,
        folder=store.folder.resolve().name,
        games=[(game, store.path(game.replay)) for game in games],
        links=write_watch_pages(store, replays),
        rating_axis=Axis(end for row in rows for end in row.rating_interval or [row.rating]),
        score_axis=Axis(score for row in rows for score in row.score_percentiles),
        difference_axis=_difference_axis(found.comparison),
        best_means={name: _best_mean(rows, name) for name in rows[0].climates},
        mapped=rows[:MOST_IN_HEAT_MAP],
        points=found.ranking.points[:MOST_IN_HEAT_MAP, :MOST_IN_HEAT_MAP].tolist(),
    )
    path = store.folder / FILE_NAME
    path.write_text(page, encoding="utf-8", errors="replace")  # the folder's name may not be UTF-8
    return path


def _best_mean(rows: list[Standing], climate: str) -> float:
    return max((mean for row in rows if (mean := row.climates[climate].mean_score) is not None), default=0)


def _difference_axis(result: Comparison | None) -> Axis:
    differences = [getattr(part, result.by) for _, part in contrasts(result)] if result else []
    return Axis([0, *(end for one in differences for end in one.interval or [one.difference])])
