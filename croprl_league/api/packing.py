"""`pack`: a bot as a submission, proved by a game."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from croprl_league.errors import InputError
from croprl_league.games.interface import DONE
from croprl_league.league.options import (
    Options,
    PathLike,
    checked_options,
    conditions_from,
    game_from,
    sandbox_from,
    with_permissions,
)
from croprl_league.league.results.failures import wrong_game_hint
from croprl_league.progress import note
from croprl_league.runner.bots.bot import BotSource, bot_from_bytes, load_bot
from croprl_league.runner.bots.files.exclusions import SUBMISSION
from croprl_league.runner.bots.packing import archive, is_our_archive, refuse_url
from croprl_league.runner.trials.proof import Proof, prove


@dataclass(frozen=True)
class Package:
    path: Path
    size: int  # bytes, packed
    files: dict[str, int]  # bytes, by path in the archive
    digest: str  # the bot's hash, as in standings
    steps: int | None  # of the game that proved it, if one did
    score: float | None


class ProofError(InputError):
    """The packed bot did not finish a game under Kaggle's own runner."""


def pack(bot: BotSource, out: PathLike = SUBMISSION, *, game_test: bool = True, **options: Unpack[Options]) -> Package:
    """Write the files that a bot uses to a .tar.gz, once its unpacked copy has finished a game under `env.run`."""
    chosen, path = checked_options(options), Path(os.path.expanduser(out))
    path = path / SUBMISSION if path.is_dir() else path
    if not path.name.lower().endswith((".tar.gz", ".tgz")):
        raise InputError(f"{path} must end in .tar.gz, or be a folder that exists.")
    if path.exists() and not is_our_archive(path):
        raise InputError(f"{path} exists, and was not made by pack. Move it, or choose another --out.")
    game = game_from(chosen)
    refuse_url(loaded := load_bot(bot, game))
    note(f"{loaded.name}: {sentence}" for sentence in loaded.notes)
    content = archive(loaded)
    unpacked = bot_from_bytes(SUBMISSION, content)
    steps = score = None
    if game_test:
        conditions = conditions_from(chosen, None)
        settings = next(iter(conditions.climates.values()))
        settings = settings | {key: conditions.seed for key in ("seed", "randomSeed") if key in game.settings_schema()}
        sandbox = sandbox_from(chosen)
        proof = prove(with_permissions([unpacked], game, chosen)[0], game, settings, conditions.players, sandbox)
        _check(loaded.name, game.name, proof)
        steps, score = proof.steps, proof.score
    _write(path, content)
    sizes = {name: len(data) for name, data in sorted(unpacked.files.items())}
    return Package(path, len(content), sizes, unpacked.digest, steps, score)


def _check(name: str, game: str, proof: Proof) -> None:
    if proof.status != DONE:
        heading = f"{name} is not packed: under Kaggle's env.run it ends with {proof.status} at step {proof.steps}."
        hint = wrong_game_hint(game, proof.steps, proof.error)
        raise ProofError("\n".join(filter(None, [heading, proof.error, *proof.notes, *hint])))
    note(f"{name}: {sentence}" for sentence in proof.notes)


def _write(path: Path, content: bytes) -> None:
    """Renamed into place, so that a failure leaves the last submission whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
            Path(folder, path.name).write_bytes(content)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another --out.") from None
