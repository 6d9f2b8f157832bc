"""Kills a busy league's server with SIGKILL, again and again. Run on Linux: python -m benchmarks.crashes

Each time the server starts, takes uploads and plays until a random moment. One kill in ten comes as it starts, and the
last fifth fall in the season's final round. Exits with 1 if an accepted submission or a published game is lost, a game
counts twice, or any process outlives the server.
"""

import contextlib
import ctypes
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import click
import psutil
import requests

from benchmarks.serving import Server, address_in, greeting, serving
from croprl_league.hosting.competition import finals, seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.storage import creation
from croprl_league.hosting.storage.database import League
from croprl_league.league.executors.local import LocalExecutor

SET_CHILD_SUBREAPER = 36
WARMING_SECONDS = 60
GRACE_SECONDS = 20  # a worker that was still starting sees that the server has gone only once it has loaded
BOTS = (
    "def agent(obs):\n    print(obs['step'])\n    return obs['legal_actions'][-1]\n",
    "def agent(obs):\n    sum(range(100_000))\n    return 0\n",  # most likely to be running when the kill comes
    "def agent(obs):\n    raise ValueError('on purpose')\n",
)
MISCOUNTS = {
    "a seed was stored twice": "SELECT count(*) - count(DISTINCT seed) FROM games",
    "a game lacks seats": "SELECT count(*) FROM games WHERE (SELECT count(*) FROM seats WHERE game = id) != 4",
    "a rating's games differ from those stored": """
        SELECT count(*) FROM entries e WHERE coalesce((SELECT games FROM ratings WHERE bot = e.bot), 0)
        != (SELECT count(*) FROM seats JOIN games ON id = game WHERE bot = e.bot AND series = 'season1')""",
    "a submission was never validated": "SELECT count(*) FROM submissions WHERE game IS NULL",
}


@dataclass
class Witness:
    """What the server has told its users."""

    tokens: list[str]
    accepted: dict[int, bytes] = field(default_factory=dict)
    games: dict[int, list[float | None]] = field(default_factory=dict)

    def use(self, server: Server, chance: random.Random) -> None:
        address = address_in(greeting(server))
        with contextlib.suppress(requests.RequestException):
            while address:
                source = f"{chance.choice(BOTS)}# {chance.random()}\n".encode()
                token = {"Authorization": f"Bearer {chance.choice(self.tokens)}"}
                files = {"file": ("bot.py", source)}
                if reply := requests.post(f"{address}/api/v1/submissions", headers=token, files=files, timeout=60):
                    self.accepted[reply.json()["id"]] = source
                for game in requests.get(f"{address}/api/v1/games?limit=20", timeout=60).json()["games"]:
                    self.games[game["id"]] = [seat["score"] for seat in game["seats"]]
                time.sleep(chance.uniform(0, 0.8))


def kill_once(folder: Path, witness: Witness, chance: random.Random, longest: float, early: bool) -> Counter[str]:
    ours, environment = descendants(), os.environ | {"TMPDIR": str(folder.parent)}
    with serving(folder, "--workers", "2", env=environment, stderr=subprocess.DEVNULL) as server:
        user = threading.Thread(target=witness.use, args=(server, random.Random(chance.random())))
        user.start()
        give_up = time.monotonic() + WARMING_SECONDS
        while not early and not bots_running(server) and time.monotonic() < give_up:
            time.sleep(0.05)
        time.sleep(chance.uniform(0, 1 if early else longest))
        seen = Counter({"with bots running": bots_running(server), "ended by itself": server.poll() is not None})
        server.kill()
        server.wait()
        psutil.wait_procs(descendants() - ours, timeout=GRACE_SECONDS)
        _, left = psutil.wait_procs(descendants() - ours, timeout=1)  # with any that were started in between
        for process in left:
            process.kill()
        user.join()
    return seen + Counter({"left behind": len(left)})


def bots_running(server: Server) -> bool:
    """A bot's process is under a fork server, which is under a worker."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return any(forks.children() for worker in psutil.Process(server.pid).children() for forks in worker.children())
    return False


def descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def audit(league: League, witness: Witness, planned: set[int]) -> dict[str, int]:
    stored = {game.id: game for game in league.games_where("1")}
    kept = dict(league.db.execute("SELECT bot, content FROM uploads"))
    return {name: league.value(query) for name, query in MISCOUNTS.items()} | {
        "an accepted submission was lost": sum(kept.get(bot) != source for bot, source in witness.accepted.items()),
        "a published game was lost or changed": sum(
            game not in stored or [seat.score for seat in stored[game].seats] != scores
            for game, scores in witness.games.items()
        ),
        "a replay is missing": sum(not Path(league.folder, str(game.replay)).is_file() for game in stored.values()),
        "the final round differs from its draw": len(planned ^ {game.seed for game in league.games("final1")}),
        "the database is damaged": int(league.value("PRAGMA integrity_check") != "ok"),
    }


def finish_what_is_due(folder: Path) -> None:
    for _ in Ladder(folder, lambda: LocalExecutor(2)).catch_up(ladder_games=0):
        pass


def draw_final(league: League) -> set[int]:
    """Here, not in the server, so that the draw is known."""
    finish_what_is_due(league.folder)
    seasons.begin_closing(league)
    finals.draw_final_round(league, seasons.get_season(league))
    return {seed for (seed,) in league.db.execute("SELECT seed FROM fixtures")}


@click.command()
@click.option("--kills", default=50, show_default=True)
@click.option("--longest", default=2.0, show_default=True, help="Seconds that a server may live once it plays.")
@click.option("--seed", default=1, show_default=True)
def main(kills: int, longest: float, seed: int) -> None:
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans become our children, so none can hide
    chance, seen, planned = random.Random(seed), Counter[str](), set[int]()
    proposal = seasons.Proposal(configuration={"maxMonths": 12})
    with (
        tempfile.TemporaryDirectory() as scratch,
        creation.found_league(Path(scratch, "league"), "croprl", None, proposal) as league,
    ):
        limits = {"daily_quota": 10**6, "requests_per_minute": 10**6, "settle_games": 10**6, "final_games": 8 * kills}
        creation.change_settings(league, limits)
        witness = Witness([teams.issue_token(league, teams.add_team(league, f"Team {n}")) for n in range(4)])
        for number in range(kills):
            if number == kills * 4 // 5:
                planned = draw_final(league)
            seen += kill_once(league.folder, witness, chance, longest, early=number % 10 == 9)
        finish_what_is_due(league.folder)
        faults = audit(league, witness, planned)
        games, bots = league.value("SELECT count(*) FROM games"), len(entries.playing(league))
    faults |= {"a process outlived the server": seen["left behind"], "a server ended": seen["ended by itself"]}
    print(
        f"{kills} kills, {seen['with bots running']} with bots running. {len(witness.accepted)} submissions accepted."
    )
    print(f"{games} games stored, {len(planned)} in the final round of {bots} bots.")
    for fault, count in faults.items():
        print(f"{count:5}  {fault}")
    sys.exit(1 if any(faults.values()) else 0)


if __name__ == "__main__":
    main()
