"""The clock on a machine with four workers to a core: no bot may be charged for much more than its own work.

python -m benchmarks.clock [--games 20000]

Games are short, so that most steps are first steps, where processes start and the clock has most to get wrong.
"""

import random
import time
from collections import Counter, defaultdict
from contextlib import closing

import click

from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor, available_cores
from croprl_league.runner.bots.bot import bot_from_bytes
from croprl_league.runner.results import Match

STEP_LIMIT = 1.0  # actTimeout. A step that is charged more would be a timeout with an empty bank.
_SOURCE = """
import hashlib, os, threading, time
from concurrent.futures import ThreadPoolExecutor

def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(2**14))

def ponder():
    go = threading.Event()
    for _ in range(16):
        threading.Thread(target=lambda: go.wait() and burn(9)).start()
    go.set()

def agent(obs):
    {}
    return 0
"""
# How often each is drawn for a seat, and what it does in a step.
KINDS = {
    "light": (700, "pass"),
    "1 ms in a thread": (220, "ThreadPoolExecutor(1).submit(burn, 0.001).result()"),
    "1 ms in a child": (70, "os.fork() or os._exit(burn(0.001) or 0); os.wait()"),
    "0.2 s in a thread pool": (5, "obs.step or list(ThreadPoolExecutor(4).map(burn, [0.05] * 4))"),
    "16 threads that ponder": (5, "obs.step or ponder()"),
}


@click.command()
@click.option("--games", default=20_000)
def main(games: int) -> None:
    bots = [bot_from_bytes(f"{kind}.py", _SOURCE.format(step).encode()) for kind, (_, step) in KINDS.items()]
    draw, weights = random.Random(1).choices, [weight for weight, _ in KINDS.values()]
    tables = (tuple(draw(bots, weights, k=2)) for _ in range(games))
    matches = enumerate(Match("croprl", {"maxMonths": 2}, seed, table, False) for seed, table in enumerate(tables))
    charged, failures, began = defaultdict[str, list[float]](list), Counter[str](), time.monotonic()
    with closing(LocalExecutor(4 * available_cores())) as executor:
        for _, result in play_all(executor, matches):
            for seat in result.seats:
                charged[seat.bot].append(seat.slowest_step)
                failures.update([seat.failure.message] if seat.failure else [])
    over = sum(seconds > STEP_LIMIT for steps in charged.values() for seconds in steps)
    print(f"{games:,} games on {executor.workers} workers, in {time.monotonic() - began:.0f} s")
    print(f"{failures.total()} failures, and {over} seats with a step charged over {STEP_LIMIT:.0f} s", *failures)
    for kind, steps in charged.items():
        print(f"{kind}: {len(steps):,} seats, dearest step {1000 * max(steps):.0f} ms")


if __name__ == "__main__":
    main()
