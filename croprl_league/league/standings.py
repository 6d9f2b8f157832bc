"""A stored run's standings."""

import msgspec

from croprl_league.league.store import MAIN_SERIES, Store


class Standing(msgspec.Struct):
    bot: str
    rating: float
    mean_score: float | None
    games: int
    failures: int


def standings(store: Store, series: str = MAIN_SERIES) -> list[Standing]:
    rows = store.db.execute(
        """SELECT name, coalesce(avg(score), 0), avg(score), count(DISTINCT game), sum(score IS NULL)
           FROM seats JOIN games ON games.id = game JOIN bots ON bots.id = bot WHERE series = ?
           GROUP BY bot ORDER BY 2 DESC""",
        (series,),
    )
    return [Standing(*row) for row in rows]
