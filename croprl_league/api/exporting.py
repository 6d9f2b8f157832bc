"""`export_steps`, `read_steps` and `export_chats`: replays as data."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from natsort import natsorted

from croprl_league.api.runs import Run
from croprl_league.errors import InputError, choose, unknown
from croprl_league.league.options import PathLike, listed
from croprl_league.league.store import FILE_NAME
from croprl_league.new_files import new_binary_file
from croprl_league.progress import with_progress
from croprl_league.replays.replay import Replay, load_replay
from croprl_league.text import printable

if TYPE_CHECKING:
    from pandas import DataFrame

Source = Replay | Run | PathLike
FORMATS = ("parquet", "csv", "npz")


def export_steps(source: Source | Iterable[Source], out: PathLike, *, format: str | None = None) -> Path:
    """Write a row for each step and seat of a replay, a folder of them or a run, in little memory.

    `out` is a new .parquet or .csv file, or for CropRL an .npz of features, masks and actions.
    """
    path = Path(os.path.expanduser(out))
    kind, found = choose("format", format or path.suffix[1:], FORMATS), _found(source)
    with new_binary_file(path) as file:
        write_steps(found, file, kind)
    return path


def read_steps(source: Source | Iterable[Source]) -> "DataFrame":
    """The same rows, all in memory."""
    import pyarrow as pa

    from croprl_league.replays.steps import step_tables

    table = pa.concat_tables(step_tables(_opened(_found(source))))
    plain = [(one.name, pa.string() if pa.types.is_dictionary(one.type) else one.type) for one in table.schema]
    return table.cast(pa.schema(plain)).to_pandas()


def write_steps(source: Source | Iterable[Source], file: IO[bytes], kind: str) -> None:
    replays = _opened(_found(source))
    if kind == "npz":
        from croprl_league.rl.imitation import write_arrays

        return write_arrays((replay for _, replay in replays), file)
    from croprl_league.replays import step_files, steps

    (step_files.write_csv if kind == "csv" else step_files.write_parquet)(steps.step_tables(replays), file)


def export_chats(source: Source | Iterable[Source], out: PathLike, *, bot: str | Iterable[str] = ()) -> Path:
    """Write a chat for each move, as JSONL to fine-tune on. `bot` keeps only the moves of the bots with these names."""
    path, found = Path(os.path.expanduser(out)), _found(source)
    with new_binary_file(path) as file:
        write_chats(found, file, bot)
    return path


def write_chats(source: Source | Iterable[Source], file: IO[bytes], bot: str | Iterable[str]) -> None:
    from croprl_league.rl.language.chats import chats

    wanted, seen, count = set(listed(bot)), set[str](), 0
    for _, replay in _opened(_found(source)):
        seen.update(replay.bots)
        for seat in (seat for seat, name in enumerate(replay.bots) if name in wanted or not wanted):
            try:
                lines = [json.dumps(chat).encode() + b"\n" for chat in chats(replay, seat)]
            except InputError:
                raise
            except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
                raise InputError(f"{replay.source} is damaged: {printable(repr(error)[:200])}.") from None
            file.writelines(lines)
            count += len(lines)
    for name in wanted - seen:
        raise unknown("bot", name, sorted(seen))
    if not count:
        raise InputError("There is no move to export: every one was illegal, a fallback or a forfeit.")


def _found(source: Source | Iterable[Source]) -> list[Replay | Path]:
    found: list[Replay | Path] = []
    for one in listed(source):
        if isinstance(one, Replay):
            found.append(one)
        elif (path := one.folder if isinstance(one, Run) else Path(os.path.expanduser(one))).is_dir():
            folder = path / "replays" if (path / FILE_NAME).exists() or (path / "replays").is_dir() else path
            files = [file for file in folder.glob("[!.]*") if file.name.lower().endswith((".json", ".json.gz"))]
            files = files or list(folder.glob("*/replays/[!.]*.json.gz"))  # a folder of runs
            if not files:
                raise InputError(f"{path} holds no replays: no .json or .json.gz files. A run needs --replays all.")
            found += natsorted(files)
        else:
            found.append(path)
    if not found:
        raise InputError("Give a replay, a folder of them or a run.")
    return found


def _opened(found: list[Replay | Path]) -> Iterator[tuple[str, Replay]]:
    """Each with its name: a file's path from the folder that holds them all, since runs number their games alike."""
    folders = [os.path.abspath(one.parent) for one in found if isinstance(one, Path)]
    root = os.path.commonpath(folders) if folders else ""
    for index, one in enumerate(with_progress(found, len(found), label="Replays") if len(found) > 1 else found):
        yield (
            (str(index), one) if isinstance(one, Replay) else (printable(os.path.relpath(one, root)), load_replay(one))
        )
