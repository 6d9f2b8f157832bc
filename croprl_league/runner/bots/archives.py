"""Where hosting/client.py finds a folder's files."""

from pathlib import Path

from croprl_league.runner.bots.files import folders
from croprl_league.runner.bots.record import Files


def read_folder(folder: Path) -> Files:
    return folders.read_folder(folder.resolve()).files
