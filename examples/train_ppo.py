"""Train one policy for all the benchmark's tasks, and export it as a bot that needs only numpy.

It first imitates the champion's replays, and then improves by MaskablePPO against itself and the routine.

python examples/train_ppo.py --out runs/ppo
croprl bench runs/ppo/ppo_bot.py
"""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule

import croprl_league as crl
from croprl_league.rl import BatchEnv
from croprl_league.rl.sb3 import SelfPlayEnv, export_model

SEATS = 1024  # played at once
REWARD_SCALE = 1 / 5000
POST = 11
IMITATION_EPOCHS = 8

# The tables at which the champion plays its own copies for the policy to imitate, and each one's share of the games.
LESSONS: list[tuple[dict[str, Any], float]] = [
    ({"players": 3, "climate": "random"}, 0.45),
    ({"players": 4, "climate": "all"}, 0.3 / 5),  # an episode is a game in each of five climates
    ({"players": 1}, 0.18),
    ({"variant": "smallholder"}, 0.07),
]

# The tasks whose settings it trains under, each one's share of its seats, and how many seats the routine takes.
MIX = [
    ("medium-1", 1 / 16, 0),
    ("hard-2", 1 / 16, 0),
    ("medium-4", 3 / 16, 2),
    ("easy-8", 3 / 16, 4),
    ("glut", 1 / 16, 2),
    ("scarcity", 1 / 16, 2),
    ("inverted", 1 / 16, 2),
    ("random", 4 / 16, 1),
    ("smallholder", 1 / 16, 2),
]


def mixed_games(forum: bool) -> list[BatchEnv]:
    batches = []
    for task, share, routines in MIX:
        table: dict[str, Any] = {"task": task, "opponents": ["routine"] * routines, "forum": forum}
        batches.append(BatchEnv(round(SEATS * share / BatchEnv(1, **table).players), **table))
    return batches


def new_model(batches: list[BatchEnv], seed: int) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        SelfPlayEnv(batches, REWARD_SCALE),
        n_steps=32,
        batch_size=1024,
        n_epochs=1,  # a new step costs less than a second look at an old one
        learning_rate=LinearSchedule(1e-3, 0, 1),
        gamma=0.99,
        gae_lambda=0.9,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        stats_window_size=SEATS,
        seed=seed,
        device="cpu",
    )


def champions_moves(games: int, seed: int, workers: int) -> dict[str, torch.Tensor]:
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for number, (table, share) in enumerate(LESSONS):
            options = table | {"seed": seed * len(LESSONS) + number, "out": f"{folder}/{number}", "workers": workers}
            runs.append(crl.evaluate("champion", episodes=max(1, round(games * share)), **options))
        crl.export_steps(runs, f"{folder}/moves.npz")
        with np.load(f"{folder}/moves.npz") as moves:
            useful = moves["actions"] != POST  # a post with no words would only waste a slot
            return {name: torch.as_tensor(moves[name][useful]) for name in ("features", "masks", "actions")}


def imitate(policy: Any, moves: dict[str, torch.Tensor]) -> None:
    def padded(name: str, width: int) -> torch.Tensor:  # with the forum's places, if it is on
        return torch.nn.functional.pad(moves[name], (0, width - moves[name].shape[1]))

    seen, masks = padded("features", policy.observation_space.shape[0]), padded("masks", policy.action_space.n)
    optimizer = torch.optim.Adam(policy.parameters(), 3e-3)
    for _ in range(IMITATION_EPOCHS):
        for rows in torch.randperm(len(seen)).split(256):
            loss = -policy.get_distribution(seen[rows], masks[rows]).log_prob(moves["actions"][rows]).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


class Curve(BaseCallback):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[int, float]] = []

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        if self.model.ep_info_buffer:
            score = np.mean([episode["r"] for episode in self.model.ep_info_buffer])
            self.points.append((self.num_timesteps, score))
            if len(self.points) % 40 == 10:
                click.echo(f"{self.num_timesteps:>12,} steps: mean score {score:>8,.0f}")


def save_curve(points: list[tuple[int, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([steps / 1e6 for steps, _ in points], [score for _, score in points])
    axes.set(title="MaskablePPO in training", xlabel="Agent steps (millions)", ylabel="Mean score (₹)")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


@click.command(context_settings={"show_default": True})
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="runs/ppo")
@click.option("--steps", type=click.IntRange(0), default=24_000_000, help="Agent steps of PPO.")
@click.option("--imitate", "games", type=click.IntRange(0), default=340, help="Games of the champion to imitate first.")
@click.option("--players", type=click.IntRange(1, 8), help="Train by self-play at this one table, not on the mix.")
@click.option("--climate", help="The same, in this climate.")
@click.option("--forum", is_flag=True, help="Let it post and read bookings.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@click.option("--threads", type=click.IntRange(1), default=1, help="For torch, and for the champion's games.")
def main(
    out: Path, steps: int, games: int, players: int | None, climate: str | None, forum: bool, seed: int, threads: int
) -> None:
    """Train, then write ppo_bot.py, model.zip and curve.png to OUT. Ctrl-C stops early and writes them."""
    if (out / "model.zip").exists():
        raise click.UsageError(f"{out} already holds a trained model. Choose another --out.")
    torch.set_num_threads(threads)
    torch.distributions.Distribution.set_default_validate_args(False)  # the checks cost as much as a small network
    try:
        if players or climate:
            batches = [BatchEnv(SEATS // (players or 3), players or 3, {"marketClimate": climate}, forum=forum)]
        else:
            batches = mixed_games(forum)
        model, curve = new_model(batches, seed), Curve()
        out.mkdir(parents=True, exist_ok=True)
    except (crl.InputError, OSError) as error:
        raise click.UsageError(str(error)) from None
    with contextlib.suppress(KeyboardInterrupt):
        if games:
            imitate(model.policy, champions_moves(games, seed, threads))
        if steps:
            model.learn(steps, callback=curve)
    model.save(out / "model.zip")
    bot = export_model(model, out / "ppo_bot.py")
    save_curve(curve.points, out / "curve.png")
    click.echo(f"Wrote {bot} after {model.num_timesteps:,} steps and {sum(os.times()[:4]):.0f} s of CPU time.")


if __name__ == "__main__":
    main()
