"""Fills the report's template from a run's findings."""

from collections.abc import Mapping
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from croprl_league.league.comparison import Comparison
from croprl_league.league.results.findings import Findings
from croprl_league.league.results.formatting import contrasts
from croprl_league.league.results.standings import Ranking, Standing
from croprl_league.league.store import REPORT_NAME, Store
from croprl_league.web.report.axis import Axis
from croprl_league.web.report.rendering import render
from croprl_league.web.report.watch_pages import write_watch_pages

GAMES_LISTED = 50
MOST_IN_HEAT_MAP = 100


def write_report(store: Store, found: Findings) -> Path:
    # Every bot's worst game comes before any bot's second worst, in case there are too many to give each a page.
    examples = zip_longest(*([*one.worst_games, one.best_game] for one in found.diagnoses))
    replays = [store.path(game.replay) for game in islice(store.games(), GAMES_LISTED)]
    links = write_watch_pages(store, replays + [one.replay for rank in examples for one in rank if one])
    return save_report(store, report_page(store, found, links))


def save_report(store: Store, page: str) -> Path:
    path = store.folder / REPORT_NAME
    path.write_text(page, encoding="utf-8", errors="replace")  # the folder's name may not be UTF-8
    return path


def report_page(store: Store, found: Findings, links: Mapping[str, str] = {}) -> str:
    """`links` lead from replays to the pages that play them."""
    return render(
        "report.html",
        found=found,
        folder=store.folder.resolve().name,
        games=[(game, store.path(game.replay)) for game in islice(store.games(), GAMES_LISTED)],
        links=links,
        difference_axis=difference_axis(found.comparison),
        **standings_values(found.ranking),
    )


def standings_values(ranking: Ranking) -> dict[str, Any]:
    """What ratings.html and scores.html need."""
    rows = ranking.standings
    return {
        "ranking": ranking,
        "rows": rows,
        "rating_axis": Axis(end for row in rows for end in row.rating_interval or [row.rating]),
        "score_axis": Axis(score for row in rows for score in row.score_percentiles),
        "best_means": {name: _best_mean(rows, name) for name in rows[0].climates},
        "mapped": rows[:MOST_IN_HEAT_MAP],
        "points": ranking.points[:MOST_IN_HEAT_MAP, :MOST_IN_HEAT_MAP].tolist(),
    }


def _best_mean(rows: list[Standing], climate: str) -> float:
    return max((mean for row in rows if (mean := row.climates[climate].mean_score) is not None), default=0)


def difference_axis(result: Comparison | None) -> Axis:
    differences = [getattr(part, result.by) for _, part in contrasts(result)] if result else []
    return Axis([0, *(end for one in differences for end in one.interval or [one.difference])])
