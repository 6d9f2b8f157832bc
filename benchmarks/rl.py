"""Steps a second through each RL interface, and the cost of look-ahead. Run: python -m benchmarks.rl

Play is random and legal. Actions are chosen in a first pass and replayed in the timed ones, so the figures hold the
environment alone: its rules, observations, masks and resets. Each is the best of several passes.
"""

import os
import runpy
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import click
import gymnasium
import numpy as np
from threadpoolctl import threadpool_limits

from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.paths import BUNDLED
from croprl_league.rl import FEATURE_NAMES, BatchEnv, export_bot, parallel_env
from croprl_league.rl.lookahead import Futures
from croprl_league.structs import structs

PASSES = 3
DICE = np.random.default_rng(0)


def best_seconds(run: Callable[[], Any], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(PASSES):
        start = clock()
        run()
        times.append(clock() - start)
    return min(times)


def random_legal(mask: Any) -> Any:
    return (DICE.random(mask.shape, np.float32) * mask).argmax(-1)


def random_layers() -> list[tuple[Any, Any]]:
    """A network the size of the example's."""
    widths = pairwise([len(FEATURE_NAMES), 128, 64, 15])
    return [(DICE.normal(size=(out, into)), DICE.normal(size=out)) for into, out in widths]


def array_player(env: Any, steps: int, resets_itself: bool = True) -> Callable[[], None]:
    def play(script: list[Any]) -> None:
        _, info = env.reset(seed=0)
        for step in range(steps):
            if step == len(script):
                script.append(random_legal(info["action_mask"]))
            _, _, terminated, truncated, info = env.step(script[step])
            if not resets_itself and (terminated or truncated):
                _, info = env.reset()

    script: list[Any] = []
    play(script)
    return lambda: play(script)


def zoo_player(env: Any, steps: int) -> Callable[[], None]:
    def play(script: list[Any]) -> None:
        seen, _ = env.reset(seed=0)
        for step in range(steps):
            if step == len(script):
                script.append({agent: random_legal(seen[agent]["action_mask"]) for agent in env.agents})
            seen, *_ = env.step(script[step])
            if not env.agents:
                seen, _ = env.reset()

    script: list[Any] = []
    play(script)
    return lambda: play(script)


@click.command()
@click.option("--cpu-time", is_flag=True, help="For a busy machine: time by the CPU clock, and skip the threaded run.")
def main(cpu_time: bool) -> None:
    threadpool_limits(1)  # figures are for one core, unless they say otherwise
    clock = time.process_time if cpu_time else time.perf_counter

    def rate(label: str, count: int, unit: str, run: Callable[[], Any]) -> None:
        click.echo(f"{label:<60}{count / best_seconds(run, clock):>14,.0f} {unit}/s")

    batches = [(1024, "standard", 1), (1024, "random", 1), (16, "standard", 1), (16384, "standard", 1)]
    if not cpu_time:
        batches += [(games, "standard", os.cpu_count() or 1) for games in (1024, 16384)]
    for games, climate, threads in batches:
        player = array_player(BatchEnv(games, 4, {"marketClimate": climate}, threads=threads), 300)
        rate(f"BatchEnv, {games:,} × 4 seats, {climate}, threads={threads}", games * 4 * 300, "agent-steps", player)
    with tempfile.TemporaryDirectory() as folder:
        pool = [export_bot(random_layers(), "relu", f"{folder}/{number}.py") for number in range(4)]
        for label, games, options in [
            ("against three routines", 1024, {"opponents": ["routine"] * 3}),
            ("against three from a pool of four policies", 1024, {"opponents": [pool] * 3}),
            ("on the task medium-4", 8, {"task": "medium-4"}),
        ]:
            rate(f"BatchEnv, {games:,} {label}", games * 300, "steps", array_player(BatchEnv(games, **options), 300))
    player = array_player(BatchEnv(1024, 4, forum=True), 300)
    rate("BatchEnv, 1,024 × 4 seats, with the forum", 1024 * 4 * 300, "agent-steps", player)
    rate("Gymnasium vector, 1,024 alone", 1024 * 300, "steps", array_player(gymnasium.make_vec("CropRL-v0", 1024), 300))
    for climate in "standard", "random":
        env = gymnasium.make("CropRL-v0", configuration={"marketClimate": climate})
        rate(f"Gymnasium, alone, {climate}", 20_000, "steps", array_player(env, 20_000, resets_itself=False))
    rate("PettingZoo, 4 seats", 20_000, "steps", zoo_player(parallel_env(4), 20_000))
    for opponents in ["starter"], ["starter", "baseline", "random"]:
        player = array_player(gymnasium.make("CropRL-v0", opponents=opponents), 2000, resets_itself=False)
        rate(f"Gymnasium, against {', '.join(opponents)}", 2000, "steps", player)

    episode = CropEpisode({}, 0, 4)
    for actions in [1, 2, 3, 13], [0] * 4:
        episode.step(actions, {})
    obs, config = structs(episode.observation(0)), structs(episode.configuration)
    futures, search = (
        Futures.from_observation(obs, config, 1024, 0),
        runpy.run_path(str(BUNDLED / "examples/search_bot.py")),
    )
    for label, run in {
        "Futures.from_observation, 1 sample": lambda: Futures.from_observation(obs, config, 1, 0),
        "Futures.from_observation, 1,024 samples": lambda: Futures.from_observation(obs, config, 1024, 0),
        "Futures.copy, 1,024 games": futures.copy,
        "Futures.copy and roll 12 months, 1,024 games": lambda: futures.copy().roll(13),
        "examples/search_bot.py, one decision": lambda: search["agent"](obs, config),
    }.items():
        click.echo(f"{label:<60}{best_seconds(run, clock) * 1000:>14.2f} ms")


if __name__ == "__main__":
    main()
