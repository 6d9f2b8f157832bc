"""The ladder's running totals. They change in the transaction that stores a game, so they count it exactly once."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants.entries import playing
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.league.pairing.ladder import Contender, table_size
from croprl_league.runner.results import Result
from croprl_league.stats.glicko import Skill, rate, refit, refit_is_due
from croprl_league.stats.placings import table_points


def contenders(league: League, season: Season, in_progress: Counter[int]) -> list[Contender]:
    rows = league.bulk("bot, rating, deviation, games", "ratings WHERE season = ?", season.id)
    known = {bot: (Skill(rating, deviation), games) for bot, rating, deviation, games in rows}
    field, unrated = [], (Skill(), 0)
    for bot, side in playing(league).items():
        skill, games = known.get(bot, unrated)
        field.append(Contender(bot, side, skill, games + in_progress.get(bot, 0)))
    return field


def record_table(league: League, season: Season, bots: Sequence[int], results: Sequence[Result]) -> None:
    """One game, or in a variant with one seat, a game for each bot on one seed."""
    with league.transaction():
        games = []
        for index, result in enumerate(results):
            seated = bots[index * season.players :][: season.players]
            number = league.last_number(season.ladder_series) + 1
            games += [disk.keep_game(league, season.ladder_series, number, seated, result)] * season.players
        scores = [seat.score for result in results for seat in result.seats]
        skills = rate([_skill(league, season, bot) for bot in bots], scores)
        points = table_points(scores).tolist()
        for bot, game, score, skill, taken in zip(bots, games, scores, skills, points, strict=True):
            against = {other: won for other, won in zip(bots, taken, strict=True) if other != bot}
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


def refit_if_due(league: League, season: Season) -> None:
    """House players anchor the scale. Only the process that records games may call this, or it could undo an update."""
    games, fact = league.last_number(season.ladder_series), f"{season.ladder_series}_games_at_last_fit"
    if not refit_is_due(games, league.fact(fact) or 0):
        return
    rows = sorted(league.bulk("bot, rating, deviation", "ratings WHERE season = ?", season.id))
    bots = [bot for bot, *_ in rows]
    totals = np.array(league.bulk("bot, opponent, ahead + level / 2.0", "meetings WHERE season = ?", season.id))
    totals[:, :2] = np.searchsorted(bots, totals[:, :2])
    house = {bot for (bot,) in league.bulk("bot", "entries WHERE team IS NULL")}
    anchors = [index for index, bot in enumerate(bots) if bot in house]
    skills = refit([Skill(*row[1:]) for row in rows], totals, table_size(season.players), anchors)
    with league.transaction():
        league.db.executemany(
            "UPDATE ratings SET rating = ?, deviation = ? WHERE season = ? AND bot = ?",
            [(*skill, season.id, bot) for bot, skill in zip(bots, skills, strict=True)],
        )
        league.set_fact(fact, games)


def _skill(league: League, season: Season, bot: int) -> Skill:
    rows = league.rows("SELECT rating, deviation FROM ratings WHERE season = ? AND bot = ?", season.id, bot)
    return Skill(**rows[0]) if rows else Skill()
