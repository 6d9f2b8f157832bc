"""A season as tables, with flat rows that suit a CSV file."""

from collections.abc import Iterator
from pathlib import Path

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import Season, get_season
from croprl_league.hosting.entrants.entries import LISTED
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.records.team_standings import HOUSE_PLAYER, RANKED, team_standings
from croprl_league.hosting.storage.database import League
from croprl_league.league.store import Store, StoredGame

_FIGURES = "rating", "rating_low", "rating_high", "mean_score", "games", "wins", "failures"


def is_league(folder: Path) -> bool:
    with Store(folder) as store:
        return store.fact("league_id") is not None


def league_tables(league: League, season: int | None = None) -> dict[str, Iterator[Json]]:
    """By name, of the latest season by default. Rows are read as they are asked for, so keep the league open."""
    chosen = get_season(league, season)
    return {
        "teams": team_rows(league, chosen),
        "standings": _bot_rows(league, chosen),
        "games": _seat_rows(league, chosen),
        "accounts": _account_rows(league, chosen),
    }


def team_rows(league: League, season: Season) -> Iterator[Json]:
    rows = team_standings(league, season)
    house = [row["bot"]["name"] for row in rows if row["status"] == HOUSE_PLAYER]
    for row in rows:
        verdicts = dict.fromkeys(house, "no" if row["status"] == RANKED else None)
        verdicts |= dict.fromkeys(row["beats"], "narrowly") | dict.fromkeys(row["beats_clearly"], "clearly")
        yield (
            {key: row[key] for key in ("rank", "team", "status")}
            | _flat(row["bot"] or {})
            | {f"beats_{name}": verdict for name, verdict in verdicts.items()}
        )


def _bot_rows(league: League, season: Season) -> Iterator[Json]:
    for row in leaderboard(league, season):
        yield {"rank": row["rank"], "team": row["team"]} | _flat(row)


def _flat(standing: Json) -> Json:
    low, high = standing.get("rating_interval") or (None, None)
    known = standing | {"rating_low": low, "rating_high": high}
    return _bot_key(known) | {key: known.get(key) for key in _FIGURES}


def _bot_key(bot: Json) -> Json:
    return {"bot": bot.get("name"), "version": bot.get("version"), "bot_id": bot.get("id")}


def _seats(league: League, season: Season) -> Iterator[tuple[Json, StoredGame, int]]:
    bots = {bot["id"]: {"team": bot["team"]} | _bot_key(bot) for bot in league.rows(f"SELECT * FROM {LISTED}")}
    newest = league.last_game()  # later ones may seat a bot that is newer than `bots`
    for kind, series in ("ladder", season.ladder_series), ("final", season.final_series):
        for game in league.games_where("series = ? AND g.id <= ?", series, newest):
            key = {"game": game.id, "kind": kind, "seed": game.seed, "climate": game.climate}
            yield from ((key | {"seat": at} | bots[seat.bot_id], game, at) for at, seat in enumerate(game.seats))


def _seat_rows(league: League, season: Season) -> Iterator[Json]:
    counted = load_game(league.game).counts_illegal_actions
    for key, game, at in _seats(league, season):
        seat, failure = game.seats[at], game.seats[at].details.failure
        illegal = sum(seat.details.illegal.values()) if counted else None
        yield (
            key
            | {"score": seat.score, "status": seat.status, "illegal_actions": illegal}
            | {"failed_at_step": failure and failure.step, "error": failure and failure.message}
            | {"replay": league.path(game.replay), "fallbacks": sum(seat.details.fallbacks.values())}
        )


def _account_rows(league: League, season: Season) -> Iterator[Json]:
    for key, game, at in _seats(league, season):
        for section, lines in game.seats[at].details.accounts.items():
            yield from (key | {"section": section, "line": line, "amount": amount} for line, amount in lines.items())
