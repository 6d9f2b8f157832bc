"""A store's results as plain data: JSON objects, and rows for CSV."""

import csv
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.league.store import Store, StoredGame
from croprl_league.text import inert

if TYPE_CHECKING:
    from croprl_league.league.results.findings import Findings
    from croprl_league.league.results.standings import Ranking


def game_json(store: Store, game: StoredGame) -> Json:
    return {
        "number": game.number,
        "seed": game.seed,
        "climate": game.climate,
        "bots": [seat.bot for seat in game.seats],
        "scores": [seat.score for seat in game.seats],
        "statuses": [seat.status for seat in game.seats],
        "errors": [seat.details.failure and seat.details.failure.message for seat in game.seats],
        "logs": [store.path(seat.details.log) for seat in game.seats],
        "replay": store.path(game.replay),
        "fallbacks": [sum(seat.details.fallbacks.values()) for seat in game.seats],
    }


def games_json(store: Store) -> Iterator[Json]:
    return (game_json(store, game) for game in store.games())


def ranking_json(ranking: "Ranking", close_calls: list[tuple[str, str]]) -> Json:
    return {
        "standings": ranking.standings,
        "head_to_head": ranking.points.tolist(),
        "not_told_apart": close_calls,
    }


def findings_json(store: Store, found: "Findings", diagnose: bool) -> Json:
    return (
        ranking_json(found.ranking, found.close_calls)
        | {
            "seed": found.plan and found.plan.conditions.seed,
            "folder": str(store.folder.absolute()),
        }
        | ({"diagnosis": found.diagnoses} if diagnose else {})
        | ({"comparison": found.comparison} if found.comparison else {})
    )


def standings_rows(ranking: "Ranking") -> Iterator[Json]:
    for row in ranking.standings:
        yield (
            {"bot": row.bot, "rating": row.rating}
            | dict(zip(("rating_low", "rating_high"), row.rating_interval or (None, None), strict=True))
            | {"mean_score": row.mean_score}
            | dict(zip(("score_low", "score_high"), row.score_interval or (None, None), strict=True))
            | {name: getattr(row, name) for name in ("games", "wins", "failures", "illegal_actions", "slowest_step")}
            | {f"mean_score_{name}": climate.mean_score for name, climate in row.climates.items()}
            | {"lead": row.lead}
            | dict(zip(("lead_low", "lead_high"), row.lead_interval or (None, None), strict=True))
            | {name: getattr(row, name) for name in ("fallbacks", "prompt_tokens", "completion_tokens")}
        )


def seat_rows(store: Store) -> Iterator[Json]:
    counted = load_game(store.game).counts_illegal_actions
    for game in store.games():
        for index, seat in enumerate(game.seats):
            yield _seat_key(game, index) | {
                "score": seat.score,
                "status": seat.status,
                "illegal_actions": sum(seat.details.illegal.values()) if counted else None,
                "slowest_step": seat.slowest_step,
                "error": seat.details.failure and seat.details.failure.message,
                "replay": store.path(game.replay),
                "fallbacks": sum(seat.details.fallbacks.values()),
            }


def account_rows(store: Store) -> Iterator[Json]:
    for game in store.games():
        for index, seat in enumerate(game.seats):
            for section, lines in seat.details.accounts.items():
                for line, amount in lines.items():
                    yield _seat_key(game, index) | {"section": section, "line": line, "amount": amount}


def write_csv(rows: Iterable[Json], file: TextIO) -> None:
    """The first row's keys are the headings. Text that a spreadsheet would run as a formula gets a ' before it."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for index, row in enumerate(rows):
        if index == 0:
            writer.writerow(row)
        writer.writerow(map(inert, row.values()))


def _seat_key(game: StoredGame, seat: int) -> Json:
    return {"game": game.number, "seed": game.seed, "climate": game.climate, "seat": seat, "bot": game.seats[seat].bot}
