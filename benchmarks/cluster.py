"""How many games a second a host could take from a cluster whose workers answer at once. It stays on loopback.

python -m benchmarks.cluster [--workers 100] [--games 1000]

The scheduler and the commands are real. Each worker hands back one recorded game, with new scores. The host and the
scheduler are each one Python process, so the dearer of their CPU times for a game sets the ceiling.
"""

import asyncio
import logging
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click
import dask
import psutil
from distributed import Client, Worker
from msgspec.structs import replace

from benchmarks.commands import CROPRL
from croprl_league.games import load_game
from croprl_league.league.executors import cluster
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner import match as matches
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.results import Match, Probe, Result

HOST, ANY_PORT = "127.0.0.1", "127.0.0.1:0"
FEW = 200  # games. Their cost is taken off, and start-up with it.
EVAL = "eval baseline starter bluffer calendar --episodes {games}"
COMMANDS = {
    "eval --replays none": f"{EVAL} --replays none",
    "eval": EVAL,
    "league run": "league run club --games {games}",
}


def be_workers(address: str, count: int, recorded: Result, folder: str) -> None:
    def answer(task: Any, request: Any) -> Result | Probe:
        if task is matches.probe:
            return Probe(entry="agent")
        match, seat = request.match, recorded.seats[0]
        seats = [replace(seat, bot=bot.name, digest=bot.digest, score=random.gauss(3e4, 1e4)) for bot in match.bots]
        return replace(recorded, seed=match.seed, seats=seats, replay=recorded.replay if match.replay else None)

    async def work() -> None:
        options = {"nthreads": 1, "memory_limit": 0, "host": HOST, "dashboard_address": ANY_PORT}
        workers = [await Worker(address, local_directory=folder, **options) for _ in range(count)]
        await workers[0].finished()

    vars(cluster)["_run"] = answer
    logging.disable()
    quiet = {"worker.profile.enabled": False, "admin.tick.interval": "5s", "admin.system-monitor.interval": "60s"}
    dask.config.set({f"distributed.{key}": value for key, value in quiet.items()})
    asyncio.run(work())


def cost(command: str, games: int, address: str, scheduler: psutil.Process, folder: str) -> tuple[float, float]:
    """CPU seconds of the host and of the scheduler."""
    before = sum(os.times()[2:4]), sum(scheduler.cpu_times()[:2])
    arguments = [CROPRL, *command.format(games=games).split(), "--scheduler", address]
    subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before[0], sum(scheduler.cpu_times()[:2]) - before[1]


def start_cluster(stack: ExitStack, folder: str, count: int) -> tuple[str, psutil.Process]:
    with closing(LocalExecutor(1)) as executor:
        recorded = executor.play(Match("croprl", {}, 1, (load_bot("baseline", load_game("croprl")),) * 4)).result()
    print(f"{count} workers; a replay is {len(recorded.replay or b'') // 1000} KB")
    contact = str(Path(folder, "scheduler.json"))
    options = f"--host {HOST} --port 0 --no-dashboard --dashboard-address {ANY_PORT} --scheduler-file".split()
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *options, contact]
    scheduler = psutil.Popen(command, stderr=subprocess.DEVNULL)
    stack.callback(scheduler.kill)
    with Client(scheduler_file=contact, timeout=120) as client:
        address = client.scheduler.address
        workers = multiprocessing.get_context("spawn").Process(
            target=be_workers, args=(address, count, recorded, folder)
        )
        workers.start()
        stack.callback(workers.kill)
        client.wait_for_workers(count, timeout=300)
    return address, scheduler


@click.command()
@click.option("--workers", default=100)
@click.option("--games", default=1000)
def main(workers: int, games: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        address, scheduler = start_cluster(stack, folder, workers)
        subprocess.run([CROPRL, "league", "init", "club"], cwd=folder, check=True, capture_output=True)
        for label, command in COMMANDS.items():
            few, many = (cost(command, count, address, scheduler, folder) for count in (FEW, FEW + games))
            host, own = ((large - small) / games for small, large in zip(few, many, strict=True))
            ceiling = 1 / max(host, own)
            print(f"{label}: host {1000 * host:.1f} ms, scheduler {1000 * own:.1f} ms, so {ceiling:.0f} games/s")


if __name__ == "__main__":
    main()
