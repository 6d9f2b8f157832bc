"""The runner's end of a fork server, from which bots' processes start on Linux."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import tempfile
from io import FileIO
from pathlib import Path
from typing import Any

import platformdirs

from croprl_league import paths
from croprl_league.errors import RunnerError
from croprl_league.runner.process.child import ONE_THREAD, Child, guest_command, own_environment, site_folders

_PASSED_ON = ("LD_LIBRARY_PATH", "NUMBA_DISABLE_JIT", "OPENBLAS_CORETYPE")  # Python or numpy may need these to work
_IMPORT_SECONDS = 120


class ForkServer:
    def __init__(self, workspace: Path, confined: bool) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_IMPORT_SECONDS)
        self._imported: set[str] = set()
        self._finished: list[int] = []
        output, self._output = tempfile.mkstemp(dir=workspace)
        sandbox: dict[str, Any] | None = None
        environment, home = own_environment(), None
        if confined:
            from croprl_league.runner.process import syscalls  # only Linux has it

            home = tempfile.mkdtemp(dir=workspace)
            cache = _numba_cache(home)
            libraries = [*site_folders(), str(paths.PACKAGE), str(paths.CLIMATES)]
            sandbox = {"workspace": str(workspace), "numba_cache": cache, "libraries": libraries}
            sandbox["filters"] = syscalls.for_fork_server(), syscalls.for_bot()
            environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | ONE_THREAD
            environment |= {"HOME": home, "TMPDIR": home, "NUMBA_CACHE_DIR": cache, "PYTHONHASHSEED": "0"}
            environment |= {"PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "2"}  # each arena takes 64 MB of address space
        with theirs, open(output, "wb"):
            self._process = subprocess.Popen(
                guest_command(f"run_server({theirs.fileno()}, {sandbox!r})"),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd=home,
            )
        self._answer()

    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, imports: list[str]) -> Child:
        if new := [name for name in imports if name not in self._imported]:
            self._imported.update(new)
            self._ask("import", new)
        finished, self._finished = self._finished, []
        requests, replies, output = os.pipe(), os.pipe(), os.pipe()  # a third cheaper than sockets
        ours = [FileIO(requests[1], "w"), FileIO(replies[0]), FileIO(output[0])]
        theirs = requests[0], replies[1], output[1]
        try:
            for end in ours:
                os.set_blocking(end.fileno(), False)
            return Child(self._ask("fork", finished, *theirs), *ours)
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def stop(self, pid: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)  # safe from a reused id: the server reaps only what it is told to
        self._finished.append(pid)

    def exit_code(self, pid: int) -> int:
        """Of a process that was stopped."""
        self._finished.remove(pid)
        return self._ask("wait", pid)

    def close(self) -> None:
        with contextlib.suppress(RunnerError):
            for pid in list(self._finished):
                self.exit_code(pid)
        self._process.kill()
        self._process.wait()
        self._control.close()

    def _ask(self, command: str, argument: Any, *descriptors: int) -> int:
        with contextlib.suppress(OSError):  # if it has died, the answer says so
            socket.send_fds(self._control, [json.dumps([command, argument]).encode()], descriptors)
        return self._answer()

    def _answer(self) -> int:
        try:
            return int(self._control.recv(32))
        except (OSError, ValueError):
            self._process.kill()
            self._process.wait()
            output = Path(self._output).read_bytes()[-1000:].decode(errors="replace").strip()
            raise RunnerError(f"The process that starts bots has stopped. {output}".strip()) from None


def _numba_cache(fallback: str) -> str:
    """Where the server keeps what installed libraries compile. Bots can read it, and not write."""
    folder = platformdirs.user_cache_path("croprl-league") / "numba"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return str(folder) if os.access(folder, os.W_OK) else fallback
