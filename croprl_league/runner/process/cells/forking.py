"""The runner's end of a fork server, from which bots' cells start on Linux."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from enum import Enum
from pathlib import Path
from typing import Any

import platformdirs

from croprl_league import paths
from croprl_league.errors import RunnerError
from croprl_league.runner.process.child import ONE_THREAD, guest_command, own_environment, site_folders

_PASSED_ON = ("LD_LIBRARY_PATH", "NUMBA_DISABLE_JIT", "OPENBLAS_CORETYPE")  # Python or numpy may need these to work
_IMPORT_SECONDS = 120
# Not all of /usr, since containers keep their owners' work in /usr/src.
_SYSTEM = """/bin /lib /lib64 /usr/bin /usr/include /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin
    /usr/local/include /usr/local/lib /etc/alternatives /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf
    /sys/devices/system/cpu"""


class Tier(Enum):
    UNCONFINED, LANDLOCK, NAMESPACES = range(3)


class ForkServer:
    def __init__(self, workspace: Path, tier: Tier, libraries: frozenset[str]) -> None:
        self.tier, self.key = tier, (tier, libraries)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_IMPORT_SECONDS)
        self._folder = Path(tempfile.mkdtemp(dir=workspace))
        confined = tier is not Tier.UNCONFINED
        sandbox, environment = _confined(workspace, self._folder, tier) if confined else (None, own_environment())
        self.variables = set(environment)
        with theirs, open(self._folder / "output", "wb") as output:
            self._process = subprocess.Popen(
                guest_command(f"run_server({theirs.fileno()}, {sandbox!r})"),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd=self._folder,
                process_group=0,  # it must outlive a runner whose whole group is killed, to end the bots
            )
        self._await_ready()

    def alive(self) -> bool:
        return self._process.poll() is None

    def fork(self, imports: list[str], cell_control: socket.socket) -> None:
        self._ask(imports, [cell_control.fileno()])

    def check(self) -> None:
        """Raises RunnerError if it has died, even just now."""
        self._ask([], [])

    def close(self) -> None:
        """It ends its cells first, unless it is stuck in an import."""
        self._control.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _ask(self, imports: list[str], descriptors: list[int]) -> None:
        with contextlib.suppress(OSError):  # if it has died, the answer says so
            socket.send_fds(self._control, [json.dumps(imports).encode()], descriptors)
        self._await_ready()

    def _await_ready(self) -> None:
        with contextlib.suppress(OSError):
            if self._control.recv(32):
                return
        output = ""
        with contextlib.suppress(OSError):
            output = (self._folder / "output").read_bytes()[-1000:].decode(errors="replace").strip()
        self.close()
        raise RunnerError(f"The process that starts bots has stopped. {output}".strip())


def _confined(workspace: Path, folder: Path, tier: Tier) -> tuple[dict[str, Any], dict[str, str]]:
    """The arguments of the server's `Confinement`, and its environment."""
    from croprl_league.runner.process.cells import syscalls  # only Linux has it

    namespaces, cache = tier is Tier.NAMESPACES, _numba_cache(folder)
    python = [os.path.dirname(os.__file__), os.path.join(sys.prefix, "pyvenv.cfg"), os.path.dirname(sys.executable)]
    python += [os.path.join(sys.base_prefix, name) for name in ("bin", "lib", "include")]
    node = [os.path.realpath(path)] if (path := shutil.which("node")) else []  # version managers keep it in the home
    readable = [*_SYSTEM.split(), *python, *node, *site_folders(), str(paths.PACKAGE), str(paths.CLIMATES)]
    sandbox = {
        "workspace": str(workspace),
        "cache": cache,
        "readable": readable,
        "filters": (syscalls.for_fork_server(namespaces), syscalls.for_bot(namespaces)),
        "root": tempfile.mkdtemp(dir=folder) if namespaces else None,
    }
    home = "/tmp" if namespaces else str(folder)
    programs = [os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin", *map(os.path.dirname, node)]
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | ONE_THREAD
    environment |= {"HOME": home, "TMPDIR": home, "PATH": ":".join(programs), "USER": "bot", "NUMBA_CACHE_DIR": cache}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    return sandbox, environment | {"MALLOC_ARENA_MAX": "2"}  # each arena takes 64 MB of address space


def _numba_cache(fallback: Path) -> str:
    """Where the server keeps what installed libraries compile. Bots can read it, and not write."""
    folder = platformdirs.user_cache_path("croprl-league") / "numba"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return str(folder) if os.access(folder, os.W_OK) else tempfile.mkdtemp(dir=fallback)
