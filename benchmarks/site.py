"""How quickly pages answer in a large league, while it plays. Run: python -m benchmarks.site

The league's past is made up and written straight into its tables. Then a real server plays real games on every core,
and a few visitors ask for pages over loopback, each waiting a moment between requests.
"""

import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np
import requests

from benchmarks.serving import address_in, greeting, serving
from croprl_league.hosting.competition import ladder_ratings, seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.storage import creation
from croprl_league.hosting.storage.database import League
from croprl_league.paths import BOTS
from croprl_league.runner.bots.bot import bot_from_bytes

SEATS, NEIGHBOURS, PAUSE_SECONDS = 4, 40, 0.2
PAGES = (
    "/",
    "/?page={page}",
    "/bots/{bot}",
    "/teams",
    "/teams/{team}",
    "/games?bot={bot}&lost=1&season=1",
    "/games?before={game}",
    "/games/{game}",
    "/games/{new_game}/watch",
    "/submit",
    "/rules",
    "/api/v1/standings",
    "/api/v1/bots/{bot}",
    "/api/v1/games?bot={bot}",
)
TOTALS = """
    INSERT INTO seat_details SELECT game, seat, '{}' FROM seats;
    INSERT INTO history SELECT 1, bot, row_number() OVER (PARTITION BY bot ORDER BY game), game, 1000 + bot, 30
        FROM seats;
    INSERT INTO ratings SELECT 1, bot, 1000 + bot, 30, count(*), count(*) / 4, 0, sum(score) FROM seats GROUP BY bot;
    INSERT INTO meetings SELECT 1, a.bot, b.bot, sum(a.score > b.score), 0, sum(a.score < b.score)
        FROM seats a JOIN seats b USING (game) WHERE a.bot != b.bot GROUP BY 2, 3;
"""


def make_up_a_past(league: League, bots: int, games: int) -> None:
    source, chance = (BOTS / "baseline.py").read_bytes(), random.Random(0)
    with league.transaction():
        for number in range(bots - len(entries.playing(league))):
            team = teams.team_named(league, f"Team {number // 2}") or teams.add_team(league, f"Team {number // 2}")
            content = source + b"# %d\n" % number
            bot = entries.add_entry(league, team, bot_from_bytes("bot.py", content), "bot.py", content, entries.ACTIVE)
            league.db.execute("INSERT INTO submissions (bot, submitted_at) VALUES (?, 0)", (bot,))
        rows = ((game, game, game, time.time()) for game in range(1, games + 1))
        league.db.executemany("INSERT INTO games VALUES (?, 'season1', ?, ?, 'standard', 200, NULL, ?)", rows)
        seats = (
            (game, seat, (lowest + step) % bots + 1, chance.gauss(30_000, 9000))
            for game, lowest in enumerate(chance.choices(range(bots), k=games), 1)
            for seat, step in enumerate(chance.sample(range(min(NEIGHBOURS, bots)), SEATS))
        )
        league.db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, 'DONE', 0.001, 0)", seats)
        league.run_script(TOTALS)
    ladder_ratings.refit_if_due(league, seasons.get_season(league))


def newest_game(address: str) -> int:
    return int(requests.get(f"{address}/api/v1/games?limit=1", timeout=60).json()["games"][0]["id"])


def visit(address: str, token: str, most: dict[str, int], seconds: float, seed: int) -> list[tuple[str, float]]:
    chance, times, end = random.Random(seed), [], time.monotonic() + seconds
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        while time.monotonic() < end:
            page, ids = chance.choice(PAGES), {name: chance.randint(1, highest) for name, highest in most.items()}
            if "{new_game}" in page:  # only real games have replays
                ids["new_game"] = newest_game(address)
            url, start = address + page.format(**ids), time.perf_counter()
            session.get(url, timeout=60).raise_for_status()
            times.append((page, time.perf_counter() - start))
            time.sleep(chance.expovariate(1 / PAUSE_SECONDS))
    return times


@click.command()
@click.option("--bots", default=1000, show_default=True)
@click.option("--games", default=200_000, show_default=True)
@click.option("--visitors", default=4, show_default=True)
@click.option("--seconds", default=30.0, show_default=True)
def main(bots: int, games: int, visitors: int, seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with creation.found_league(folder := Path(scratch), "croprl", None, seasons.Proposal()) as league:
            make_up_a_past(league, bots, games)
            creation.change_settings(league, {"settle_games": 10**9, "requests_per_minute": 10**6})
            token = teams.issue_token(league, 1)
            most = {"bot": bots, "game": games, "team": len(teams.all_teams(league)), "page": 20}
        with serving(folder) as server, ThreadPoolExecutor(visitors) as pool:
            address, give_up = str(address_in(greeting(server))), time.monotonic() + 120
            while (first := newest_game(address)) < games + 5 and time.monotonic() < give_up:
                time.sleep(0.5)
            by_page = defaultdict(list)
            for times in pool.map(lambda seed: visit(address, token, most, seconds, seed), range(visitors)):
                for page, taken in times:
                    by_page[page].append(1000 * taken)
            played = newest_game(address) - first
    print(f"{bots:,} bots and {games:,} games stored; {played} more games were played in {seconds:.0f} s")
    print(f"{'page':34} {'requests':>8} {'median ms':>10} {'95th ms':>8}")
    everything = [taken for times in by_page.values() for taken in times]
    for page, taken in [*sorted(by_page.items()), ("all", everything)]:
        print(f"{page:34} {len(taken):8} {np.median(taken):10.1f} {np.percentile(taken, 95):8.1f}")


if __name__ == "__main__":
    main()
