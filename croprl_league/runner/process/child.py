"""What the two ways of starting a bot's process share: forking.py on Linux, and spawning.py elsewhere."""

import os
import sys
from functools import cache
from io import RawIOBase
from pathlib import Path
from typing import NamedTuple

from croprl_league import paths

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


class Child(NamedTuple):
    pid: int
    requests: RawIOBase  # these three don't block
    replies: RawIOBase
    output: RawIOBase


@cache
def sandbox_problem() -> str | None:
    """Why bots can't be confined on this machine, or None if they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import landlock
        import pyseccomp

        landlock.landlock_abi_version()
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
