"""32 games of the language model's bot at once, against a stand-in server that takes 2 s to answer. Linux only.

python -m benchmarks.waiting [--apart]    # --apart gives each game a worker process of its own
"""

import contextlib
import os
import sys
import time
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import psutil

from croprl_league.games import load_game
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner.bots.bot import load_bots
from croprl_league.runner.results import Match
from tests.chat_server import chat_server

GAMES, MONTHS, LATENCY = 32, 12, 2.0
BOT = Path(__file__).parent.parent / "examples" / "llm_bot.py"


def answer(_: object) -> str:
    time.sleep(LATENCY)
    return "ACTION: WAIT"


def usage() -> tuple[float, float]:
    """Of every process below this one: seconds of CPU, and MB with shared pages split between their users."""
    cpu = memory = 0.0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            cpu, memory = cpu + sum(process.cpu_times()[:4]), memory + process.memory_full_info().pss / 2**20
    return cpu, memory


def main() -> None:
    game = load_game("croprl")
    settings = game.check_settings({"maxMonths": MONTHS, "actTimeout": 120})
    model, rival = load_bots([BOT, "starter"], game)
    matches = [Match("croprl", settings, seed, (replace(model, trusted=True), rival)) for seed in range(GAMES)]
    executor = LocalExecutor(GAMES, share="--apart" not in sys.argv)
    with chat_server(answer) as server, contextlib.closing(executor):
        os.environ.update(server.variables)
        began, memory = time.monotonic(), 0.0
        futures = [executor.play(match) for match in matches]
        while not all(future.done() for future in futures):
            time.sleep(5)
            memory = max(memory, usage()[1])
        cpu, seats = usage()[0], [future.result().seats[0] for future in futures]
    times = [request.time for request in server.requests]
    changes = sorted([(at, 1) for at in times] + [(at + LATENCY, -1) for at in times])
    print(f"{len(times)} requests, {max(accumulate(change for _, change in changes))} at once")
    print(f"{max(times) + LATENCY - began:.0f} s, against {len(times) * LATENCY:.0f} s of waiting in all")
    print(f"{cpu:.0f} s of CPU, {memory:,.0f} MB at most")
    print(f"{sum(seat.seconds for seat in seats) / len(times):.2f} s a step on the bots' clocks")
    print(f"{sum(bool(seat.failure) + sum(seat.fallbacks.values()) for seat in seats)} forfeits and fallbacks")


if __name__ == "__main__":
    main()
