"""Puts bots' files on disk, each in a folder of its own, for their processes to load."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from croprl_league.runner.bots import Bot


@dataclass(frozen=True)
class Snapshot:
    """A bot on this machine's disk. It is small, so it is cheap to send to a worker with every match."""

    name: str
    digest: str
    folder: str
    entry_label: str
    lone_file: bool
    remote: bool


def shelve(bot: Bot, workspace: Path) -> Snapshot:
    folder = workspace / bot.digest
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=workspace) as draft:  # renamed into place, so it is whole or absent
            for name, content in bot.files.items():
                path = Path(draft, "bot", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            Path(draft, "bot").rename(folder)
    return Snapshot(bot.name, bot.digest, str(folder), bot.entry_label, len(bot.files) == 1, bot.remote)
