"""Starts and stops bots' processes: forked from a server on Linux, each started anew elsewhere."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from croprl_league import paths
from croprl_league.errors import RunnerError
from croprl_league.runner.guest import wire

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
_PASSED_ON = ("LD_LIBRARY_PATH", "NUMBA_DISABLE_JIT", "OPENBLAS_CORETYPE")  # Python or numpy may need these to work
_IMPORT_SECONDS = 120


class Child(NamedTuple):
    pid: int
    channel: socket.socket
    log: socket.socket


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


class ForkServer:
    def __init__(self, workspace: Path, confined: bool) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_IMPORT_SECONDS)
        self._imported: set[str] = set()
        self._finished: list[int] = []
        output, self._output = tempfile.mkstemp(dir=workspace)
        sandbox: dict[str, Any] | None = None
        environment, home = _own_environment(), None
        if confined:
            from croprl_league.runner import syscalls  # only Linux has it

            home = tempfile.mkdtemp(dir=workspace)
            cache = _numba_cache(home)
            libraries = [*_site_folders(), str(paths.PACKAGE), str(paths.CLIMATES)]
            sandbox = {"workspace": str(workspace), "numba_cache": cache, "libraries": libraries}
            sandbox["filters"] = syscalls.for_fork_server(), syscalls.for_bot()
            environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _ONE_THREAD
            environment |= {"HOME": home, "TMPDIR": home, "NUMBA_CACHE_DIR": cache, "PYTHONHASHSEED": "0"}
            environment |= {"PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "2"}  # each arena takes 64 MB of address space
        with theirs, open(output, "wb"):
            self._process = subprocess.Popen(
                _command(f"run_server({theirs.fileno()}, {sandbox!r})"),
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
        (channel, their_channel), (log, their_log) = socket.socketpair(), socket.socketpair()
        with their_channel, their_log:
            finished, self._finished = self._finished, []
            return Child(self._ask("fork", finished, their_channel.fileno(), their_log.fileno()), channel, log)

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


class Spawner:
    """For macOS and Windows. Threads join each process's pipes to sockets, the only thing Windows can wait on."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def alive(self) -> bool:
        return True

    def start(self, imports: list[str]) -> Child:
        self._processes = {pid: process for pid, process in self._processes.items() if process.returncode is None}
        pipe = subprocess.PIPE
        process: Any = subprocess.Popen(
            _command("run_alone()"), stdin=pipe, stdout=pipe, stderr=pipe, env=_own_environment()
        )
        (channel, their_channel), (log, their_log) = socket.socketpair(), socket.socketpair()

        def feed(data: bytes) -> None:
            process.stdin.write(data)
            process.stdin.flush()

        _relay(their_channel.recv, feed, process.stdin)
        _relay(process.stdout.read1, their_channel.sendall, process.stdout, their_channel)
        _relay(process.stderr.read1, their_log.sendall, process.stderr, their_log)
        names = json.dumps(imports).encode()
        channel.sendall(wire.LENGTH.pack(len(names)) + names)
        self._processes[process.pid] = process
        return Child(process.pid, channel, log)

    def stop(self, pid: int) -> None:
        self._processes[pid].kill()
        self._processes[pid].wait()

    def exit_code(self, pid: int) -> int:
        return self._processes[pid].returncode

    def close(self) -> None:
        for pid in self._processes:
            self.stop(pid)


def _relay(read: Callable[[int], bytes], write: Callable[[bytes], Any], *owned: Any) -> None:
    def copy() -> None:
        with contextlib.suppress(OSError):
            while data := read(2**16):
                write(data)
        for end in owned:
            with contextlib.suppress(OSError), end:
                if isinstance(end, socket.socket):
                    end.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=copy, daemon=True).start()


def _command(call: str) -> list[str]:
    """Runs this very copy of the package, with the same installed libraries, and leaves its parent off the path."""
    code = f"""import sys
sys.path = [{str(paths.PACKAGE.parent)!r}, *sys.path, *{_site_folders()!r}]
import croprl_league
sys.path = list(dict.fromkeys(sys.path[1:]))
from croprl_league.runner.guest import server
server.{call}"""
    return [sys.executable, "-P", "-c", code]


def _site_folders() -> list[str]:
    return [folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")]


def _own_environment() -> dict[str, str]:
    return _ONE_THREAD | {"PYTHONHASHSEED": "0"} | dict(os.environ)


def _numba_cache(fallback: str) -> str:
    """Where the server keeps what installed libraries compile. Bots can read it, and not write."""
    folder = platformdirs.user_cache_path("croprl-league") / "numba"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return str(folder) if os.access(folder, os.W_OK) else fallback
