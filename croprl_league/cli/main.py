"""The `croprl` group, and how its commands end when something is wrong."""

import contextlib
import io
import signal
import sqlite3
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import click

from croprl_league import __version__
from croprl_league.errors import InputError, RunnerError

# Each is the module in this package that defines `command`.
GROUPS = {
    "Write a bot": ("check", "play", "debug", "pack"),
    "Rank and improve it": ("eval", "compare", "lab", "tune", "bench"),
    "Learn from games": ("view", "review", "accounts", "report", "export", "verify"),
    "Compete": ("league",),
}
COMMANDS = [name for names in GROUPS.values() for name in names]

BAD_INPUT, FAULT, SIGNALLED = 2, 3, 128  # a shell adds the signal's number to the last


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in GROUPS.items():
            commands = {name: _command(name) for name in names}
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), one.get_short_help_str(100)) for name, one in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _stopping_as_for_ctrl_c():
                return super().invoke(ctx)
        except InputError as error:
            _leave(BAD_INPUT, f"Error: {error}", error)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (RunnerError, OSError, sqlite3.Error) as error:
            _leave(FAULT, f"Error: {error}", error)
        except KeyboardInterrupt as error:
            _leave(SIGNALLED + (error.args[0] if error.args else signal.SIGINT), "Stopped.", error)


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"{__package__}.{name}").command
    return command


@contextlib.contextmanager
def _stopping_as_for_ctrl_c() -> Iterator[None]:
    """For `kill` and a closed terminal, unless nohup has asked to ignore those."""

    def stop(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL and threading.current_thread() is threading.main_thread():
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


def _leave(status: int, message: str, error: BaseException) -> None:
    click.echo("\n".join([message, *getattr(error, "__notes__", [])]), err=True)
    sys.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def main() -> None:
    """Rank bots at CropRL or Kaggriculture, find out why they lose, and host a league."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a bot's name must not crash a terminal that can't show it
