"""The ladder's running totals. They change in the transaction that stores a game, so they count it exactly once."""

from collections import Counter
from collections.abc import Sequence

from croprl_league.league.hosted import storage
from croprl_league.league.hosted.database import League
from croprl_league.league.hosted.entries import playing
from croprl_league.league.hosted.pairing import Contender
from croprl_league.league.hosted.seasons import Season
from croprl_league.league.hosted.skill import Skill, points, rate
from croprl_league.runner.results import Result


def contenders(league: League, season: Season, in_progress: Counter[int]) -> list[Contender]:
    rows = league.db.execute("SELECT bot, rating, deviation, games FROM ratings WHERE season = ?", (season.id,))
    known = {bot: (Skill(rating, deviation), games) for bot, rating, deviation, games in rows}
    field, unrated = [], (Skill(), 0)
    for bot, side in playing(league).items():
        skill, games = known.get(bot, unrated)
        field.append(Contender(bot, side, skill, games + in_progress.get(bot, 0)))
    return field


def games_played(league: League, series: str) -> int:
    """A ladder numbers its games as they finish, so this needs no count."""
    return int(league.value("SELECT max(number) FROM games WHERE series = ?", series) or 0)


def record_table(league: League, season: Season, bots: Sequence[int], results: Sequence[Result]) -> None:
    """One game, or in a variant with one seat, a game for each bot on one seed."""
    with league.transaction():
        games = []
        for index, result in enumerate(results):
            seated = bots[index * season.players :][: season.players]
            number = games_played(league, season.ladder_series) + 1
            games += [storage.keep_game(league, season.ladder_series, number, seated, result)] * season.players
        scores = [seat.score for result in results for seat in result.seats]
        skills = rate([_skill(league, season, bot) for bot in bots], scores)
        for bot, game, score, skill in zip(bots, games, scores, skills, strict=True):
            against = {other: points(score, theirs) for other, theirs in zip(bots, scores, strict=True) if other != bot}
            count = league.value(
                """INSERT INTO ratings VALUES (?, ?, ?, ?, 1, ?, ?, ?) ON CONFLICT DO UPDATE SET
                       rating = excluded.rating, deviation = excluded.deviation, games = games + 1,
                       wins = wins + excluded.wins, failures = failures + excluded.failures,
                       total_score = total_score + excluded.total_score
                   RETURNING games""",
                *(season.id, bot, *skill, min(against.values()) == 1, score is None, score or 0),
            )
            league.db.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", (season.id, bot, count, game, *skill))
            league.db.executemany(
                """INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                       ahead = ahead + excluded.ahead, level = level + excluded.level,
                       behind = behind + excluded.behind""",
                [(season.id, bot, other, won == 1, won == 0.5, won == 0) for other, won in against.items()],
            )


def _skill(league: League, season: Season, bot: int) -> Skill:
    rows = league.rows("SELECT rating, deviation FROM ratings WHERE season = ? AND bot = ?", season.id, bot)
    return Skill(**rows[0]) if rows else Skill()
