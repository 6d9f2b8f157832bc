"""What `croprl export` writes of a run, a lab, a search or a hosted league."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.records.exports import is_league, league_tables
from croprl_league.hosting.storage.database import League
from croprl_league.league.results import export
from croprl_league.league.results.findings import check_can_rank, check_has_games, findings
from croprl_league.league.results.standings import ranking
from croprl_league.league.runs.plan import holds_search
from croprl_league.league.store import Store


@contextlib.contextmanager
def table_rows(folder: Path, table: str | None, season: int | None) -> Iterator[Iterable[Json]]:
    """By default, a league's teams, a search's trials or a run's games."""
    if is_league(folder):
        if table == "trials":
            raise InputError(f"{folder} is a hosted league, so it has no trials. Choose another --table.")
        with League(folder) as league:
            yield league_tables(league, season)[table or "teams"]
        return
    with _run(folder, season) as store:
        if table == "trials" or (not table and holds_search(store)):
            yield _trials(store)
            return
        if table == "standings":
            check_can_rank(store)
        if table == "teams":
            raise InputError(f"{folder} is not a hosted league, so it has no teams. Try --table standings.")
        if table == "accounts" and next(export.account_rows(store), None) is None:
            raise InputError(f"{folder} has no accounts: its game keeps none. Choose another --table.")
        rows = {"accounts": export.account_rows, "games": export.seat_rows}.get(table or "games")
        yield rows(store) if rows else export.standings_rows(ranking(store))


@contextlib.contextmanager
def whole_json(folder: Path, season: int | None) -> Iterator[tuple[Json, dict[str, Iterable[Json]]]]:
    """The object's small part, and its long lists by name."""
    if is_league(folder):
        with League(folder) as league:
            yield {}, dict(league_tables(league, season))
        return
    with _run(folder, season) as store:
        if holds_search(store):
            from croprl_league.league.tuning.outcome import outcome

            yield msgspec.structs.asdict(outcome(store)), {"trials": _trials(store)}
        else:
            yield export.findings_json(store, findings(store), diagnose=True), {"games": export.games_json(store)}


def _trials(store: Store) -> Iterable[Json]:
    from croprl_league.league.tuning.playing import trial_rows  # the search's libraries are slow to import

    if not holds_search(store):
        raise InputError(f"{store.folder} does not hold a run of tune, so it has no trials. Choose another --table.")
    return trial_rows(store)


@contextlib.contextmanager
def _run(folder: Path, season: int | None) -> Iterator[Store]:
    with Store(folder) as store:
        if season is not None:
            raise InputError(f"{folder} is not a hosted league, so it has no seasons. Leave out --season.")
        check_has_games(store)
        yield store
