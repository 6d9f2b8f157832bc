"""Train one policy for all the benchmark's tasks with MaskablePPO, and export it as a bot that needs only numpy.

python examples/train_ppo.py --out runs/ppo
croprl bench runs/ppo/ppo_bot.py
"""

import contextlib
import time
from pathlib import Path

import click
import numpy as np
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule

from croprl_league.errors import InputError
from croprl_league.rl import BatchEnv
from croprl_league.rl.sb3 import SelfPlayEnv, export_model

SEATS = 1024  # played at once
REWARD_SCALE = 1 / 5000
IMITATION_EPOCHS = 6
# A task's settings and seats, its share of the learner's seats, and how many of a table's seats the routine takes.
MIX = [
    ("medium-1", 1 / 16, 0),
    ("hard-2", 1 / 16, 0),
    ("medium-4", 2 / 16, 2),
    ("easy-8", 2 / 16, 4),
    ("glut", 1 / 16, 2),
    ("scarcity", 1 / 16, 2),
    ("inverted", 1 / 16, 2),
    ("random", 6 / 16, 1),
    ("smallholder", 1 / 16, 2),
]


def mixed_games(forum: bool) -> list[BatchEnv]:
    batches = []
    for task, share, routines in MIX:
        table = {"task": task, "opponents": ["routine"] * routines, "forum": forum}
        batches.append(BatchEnv(round(SEATS * share / BatchEnv(1, **table).players), **table))
    return batches


def new_model(batches: list[BatchEnv], seed: int) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        SelfPlayEnv(batches, REWARD_SCALE),
        n_steps=32,
        batch_size=1024,
        n_epochs=1,  # a new step costs less than a second look at an old one
        learning_rate=LinearSchedule(2e-3, 0, 1),
        gamma=0.98,
        gae_lambda=0.8,
        ent_coef=0.03,  # with less, self-play settles early on a fixed calendar
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        stats_window_size=SEATS,
        seed=seed,
        device="cpu",
    )


def imitate(model: MaskablePPO, path: str) -> None:
    """Fit the policy to the moves that `croprl export --table steps --out FILE.npz` wrote."""
    with np.load(path) as arrays:
        seen, masks, actions = (torch.as_tensor(arrays[name]) for name in ("features", "masks", "actions"))
    optimizer = torch.optim.Adam(model.policy.parameters(), 3e-3)
    for _ in range(IMITATION_EPOCHS):
        for rows in torch.randperm(len(actions)).split(256):
            loss = -model.policy.get_distribution(seen[rows], masks[rows]).log_prob(actions[rows]).mean()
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
            if len(self.points) % 20 == 1:
                click.echo(f"{self.num_timesteps:>12,} steps: mean score {score:>8,.0f}")


def save_curve(points: list[tuple[int, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([steps / 1e6 for steps, _ in points], [score for _, score in points])
    axes.set(title="MaskablePPO in self-play", xlabel="Agent steps (millions)", ylabel="Mean score (₹)")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="runs/ppo", help="[default: runs/ppo]")
@click.option("--steps", type=click.IntRange(1), default=12_000_000, show_default=True, help="Agent steps.")
@click.option("--players", type=click.IntRange(1, 8), help="Train on this one table, not on the mix.")
@click.option("--climate", help="The same, in this climate.")
@click.option("--forum", is_flag=True, help="Let it post and read bookings.")
@click.option("--imitate", "moves", type=click.Path(exists=True, dir_okay=False), help="Start from an export's moves.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True, help="For torch.")
def main(
    out: Path,
    steps: int,
    players: int | None,
    climate: str | None,
    forum: bool,
    moves: str | None,
    seed: int,
    threads: int,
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
    except (InputError, OSError) as error:
        raise click.UsageError(str(error)) from None
    with contextlib.suppress(KeyboardInterrupt):
        if moves:
            imitate(model, moves)
        model.learn(steps, callback=curve)
    model.save(out / "model.zip")
    bot = export_model(model, out / "ppo_bot.py")
    save_curve(curve.points, out / "curve.png")
    click.echo(f"Wrote {bot} after {model.num_timesteps:,} steps and {time.process_time():.0f} s of CPU time.")


if __name__ == "__main__":
    main()
