"""Plays the search's rounds, and stores them. Each ends before the next is chosen, so workers can't change a result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, islice
from typing import Any

from threadpoolctl import threadpool_limits

from croprl_league.errors import InputError
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.pairing.schedule import Fixture
from croprl_league.league.results import formatting
from croprl_league.league.results.failures import failure_lines
from croprl_league.league.runs.folders import sole_player
from croprl_league.league.store import MAIN_SERIES, Store, StoredGame
from croprl_league.league.tuning import records
from croprl_league.league.tuning.merits import merits
from croprl_league.league.tuning.search.effects import effects
from croprl_league.league.tuning.search.rounds import HEAT, Round, Search
from croprl_league.league.tuning.space import Values
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.parameters import with_parameters
from croprl_league.runner.results import Match
from croprl_league.stats.placings import Floats, placings

_FORFEITS_TO_GIVE_UP = 4 * HEAT
_NOTES = 4  # on the leader, evenly through the search

Trial = tuple[Fixture, Values]  # in the fixture's seats, the candidate is bot 0


def play_search(store: Store, bots: Sequence[Bot], executor: Executor) -> Iterator[int]:
    """Yields each game's number once it is stored. Stored rounds are told to the search again, not played again."""
    plan, ids = records.tuning_plan(store), list(store.bot_names())
    if records.stored_outlook(store).games > plan.search_games - HEAT:
        return
    search = Search(plan.goal.space, plan.search_games, plan.conditions.seed)
    tables, stored, told = _tables(plan), records.stored_rounds(store), store.count_games()

    def match(fixture: Fixture, values: Values) -> Match[Bot]:
        candidate = replace(with_parameters(bots[0], values), name=bots[0].name)
        seated = tuple(bots[index] if index else candidate for index in fixture.seats)
        return Match(plan.conditions.game, plan.conditions.climates[fixture.climate], fixture.seed, seated, False)

    # More threads would only fight the workers for cores, and their number could change how sums are rounded.
    with sole_player(store.folder), threadpool_limits(1, "blas"):
        for number in count(1):
            if not (played := next(stored, None) or search.ask()):
                return
            records.keep_round(store, number, played)
            fixtures = list(islice(tables, len(played.tables)))
            games = _games(played, fixtures, search.games)
            missing = ((game[0], match(*game)) for game in games if not store.has_game(game[0].number))
            for fixture, result in play_all(executor, missing):
                store.add_game(fixture.number, [ids[index] for index in fixture.seats], result)
                yield fixture.number

            search.tell(played, _merits(_results(store, played, search.games), fixtures, plan.goal.by))
            if search.games >= min(_FORFEITS_TO_GIVE_UP, plan.search_games - HEAT + 1):
                _check_not_broken(store, ids[0], bots[0].name)
            records.keep_outlook(store, records.Outlook(search.games, search.leader, effects(search)))
            if told + plan.search_games / _NOTES <= search.games <= plan.search_games - HEAT:
                told = search.games
                note([f"After {told:,} games, the best so far is {formatting.parameters(search.leader)}."])


def trial_rows(store: Store) -> Iterator[dict[str, Any]]:
    """Each finished game of the search, with the values that played it."""
    tables, before = _tables(records.tuning_plan(store)), 0
    for number, played in enumerate(records.stored_rounds(store), 1):
        games = {game[0].number: game for game in _games(played, tables, before)}
        for result in _results(store, played, before):
            scores, seat = [one.score for one in result.seats], games[result.number][0].seats.index(0)
            row = {"game": result.number, "round": number, "seed": result.seed, "climate": result.climate}
            row |= {"seat": seat, "score": scores[seat], "placing": float(placings(scores)[seat])}
            yield row | {name + "_" * (name in row): value for name, value in games[result.number][1].items()}
        before += played.games


def _merits(results: Iterator[StoredGame], fixtures: Sequence[Fixture], by: str) -> list[Floats]:
    by_seed = groupby(results, key=lambda game: game.seed)
    return [
        merits([[one.score for one in game.seats] for game in games], fixture.seats.index(0), by)
        for fixture, (_, games) in zip(fixtures, by_seed, strict=True)
    ]


def _check_not_broken(store: Store, bot_id: int, name: str) -> None:
    if not store.db.execute("SELECT 1 FROM seats WHERE bot = ? AND score IS NOT NULL", (bot_id,)).fetchone():
        advice = f"{name} forfeited all of its first games. Mend it, and start a new run."
        raise InputError("\n".join([advice, *failure_lines(store)]))


def _results(store: Store, played: Round, before: int) -> Iterator[StoredGame]:
    return store.games_where("series = ? AND number BETWEEN ? AND ?", MAIN_SERIES, before + 1, before + played.games)


def _tables(plan: records.TuningPlan) -> Iterator[Fixture]:
    """The first game of each pair, with no place kept for the pair's second bot."""
    for fixture in islice(plan.schedule(), 0, None, 2):
        yield fixture._replace(seats=tuple(max(index - 1, 0) for index in fixture.seats))


def _games(played: Round, fixtures: Iterable[Fixture], before: int) -> Iterator[Trial]:
    numbers = count(before + 1)
    for heat, fixture in zip(played.tables, fixtures, strict=False):
        yield from ((fixture._replace(number=next(numbers)), values) for values in heat)
