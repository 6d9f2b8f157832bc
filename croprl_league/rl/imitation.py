"""CropRL replays as the arrays that imitation learning needs: features, masks and actions."""

import contextlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from typing import IO

import numpy as np

from croprl_league.errors import InputError
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.games.interface import ACTIVE
from croprl_league.replays import replaying
from croprl_league.replays.replay import Replay
from croprl_league.rl.envs.steps import observe
from croprl_league.sim.names import ACTION_COUNT
from croprl_league.sim.state import Array

FORMAT_VERSION = 1


def demonstrations(replay: Replay) -> dict[str, Array]:
    """A row for each legal answer. Features are the environments' own: the game is played again."""
    if replay.game != "croprl":
        raise InputError(f"{replay.source} is not of CropRL, the only game with features. Export a table instead.")
    views, chosen, scores, asked = [], [], [], []
    for index, episode in enumerate(replaying.played_again(replay)):
        assert isinstance(episode, CropEpisode)
        views.append(observe(episode.games))
        chosen.append([read_action(seat.get("action")).id for seat in replay.entry(index)])
        asked.append([status == ACTIVE for status in episode.statuses])
        scores.append(episode.scores)
    if scores[-1] != replay.scores or len(views) != len(replay) + 1:
        raise InputError(f"{replay.source} doesn't follow from its actions. See: croprl verify")
    features, masks = (np.concatenate(part)[:-1] for part in zip(*views, strict=True))  # (steps, seats, ...)
    actions, score = np.array(chosen, np.int64)[1:], np.array(scores, float)
    step, seat = np.nonzero((actions >= 0) & (actions < ACTION_COUNT) & ~np.isnan(score[1:]) & asked[:-1])
    legal = masks[step, seat, actions[step, seat]].astype(bool)
    step, seat = step[legal], seat[legal]
    return {
        "features": features[step, seat],
        "masks": masks[step, seat],
        "actions": actions[step, seat],
        "rewards": np.diff(score, axis=0)[step, seat],
        "final_score": score[-1, seat],
        "step": step,
        "seat": seat,
    }


def write_arrays(replays: Iterable[Replay], file: IO[bytes]) -> None:
    """As an .npz. Each array waits in a file until its length is known, so memory doesn't grow with the games."""
    bots: list[str] = []
    with contextlib.ExitStack() as stack, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        waiting, rows = dict[str, IO[bytes]](), 0
        for number, replay in enumerate(replays):
            arrays = demonstrations(replay)
            arrays["replay"] = np.full_like(arrays["step"], number)
            bots += [name for name in dict.fromkeys(replay.bots) if name not in bots]
            arrays["bot"] = np.array([bots.index(name) for name in replay.bots])[arrays["seat"]]
            rows += len(arrays["bot"])
            for name, array in arrays.items():
                waiting[name] = waiting.get(name) or stack.enter_context(tempfile.TemporaryFile())
                waiting[name].write(array.tobytes())
        for name, array in arrays.items():
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": (rows, *array.shape[1:])}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                waiting[name].seek(0)
                shutil.copyfileobj(waiting[name], member)
        for name, value in ("bot_names", bots), ("format_version", FORMAT_VERSION):
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, value)
