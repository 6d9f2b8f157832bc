"""What the two ways of starting a bot's process share: cells/ on Linux, and spawning.py elsewhere."""

import os
import sys
from functools import cache
from io import RawIOBase
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from croprl_league import paths
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest.wire import KAGGLE_FOLDER
from croprl_league.runner.process.usage.metering import Members
from croprl_league.runner.process.usage.tree import ProcessTree

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


class Child(NamedTuple):
    pid: int
    requests: RawIOBase  # these three don't block
    replies: RawIOBase
    output: RawIOBase


class Setup(msgspec.Struct):
    """What a process needs to move a bot in: see guest/home.py."""

    snapshot: str
    folder: str  # where the bot finds its files
    label: str
    remote: bool
    environment: dict[str, str]
    compiled: bytes

    @classmethod
    def of(cls, bot: Snapshot, scratch: str | None, compiled: bytes) -> "Setup":
        """Without a `scratch` folder to copy them to, its files are mounted at Kaggle's path."""
        folder = os.path.join(scratch, "agent") if scratch else KAGGLE_FOLDER
        return cls(bot.folder, folder, bot.entry_label, bot.remote, dict(bot.environment), compiled)


class Origin(Protocol):
    """Where one seat's process comes from."""

    setup: Setup
    confined: bool
    variables: set[str]  # the names in its environment, but for those passed to this bot
    tree: ProcessTree

    def start(self) -> Child: ...

    def stop(self) -> None:
        """Kill the process, and all that it started."""

    def exit_code(self) -> int:
        """Of the process that was stopped."""

    def excess(self, members: Members, thorough: bool) -> str | None:
        """The limit that the bot has passed."""


@cache
def sandbox_problem() -> str | None:
    """Why bots can't be confined on this machine, or None if they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    from croprl_league.runner.guest.sandbox.kernel import landlock_version

    try:
        import pyseccomp

        landlock_version()
    except ImportError as error:
        return f"the package {error.name} is not installed"
    except RuntimeError:
        return "libseccomp is not installed"
    except OSError:
        return "this kernel has no Landlock"
    return None if pyseccomp.get_api() >= 2 else "this kernel has no seccomp filters"


def guest_command(call: str) -> list[str]:
    """Runs this very copy of the package, with the same installed libraries, and leaves its parent off the path."""
    code = f"""import sys
sys.path = [{str(paths.PACKAGE.parent)!r}, *sys.path, *{site_folders()!r}]
import croprl_league
sys.path = list(dict.fromkeys(sys.path[1:]))
from croprl_league.runner.guest import server
server.{call}"""
    return [sys.executable, "-P", "-c", code]


def site_folders() -> list[str]:
    return [folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")]


def own_environment() -> dict[str, str]:
    return ONE_THREAD | {"PYTHONHASHSEED": "0"} | dict(os.environ)
