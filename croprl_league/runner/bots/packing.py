"""Writes a bot back out, as Kaggle and a league take it."""

import gzip
import io
import tarfile
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.runner.bots.files.contents import shown
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.guest.loading import ENTRY

_GZIP_HEADER = bytes.fromhex("1f8b 08 00 00000000 00 ff")


def archive(bot: Bot) -> bytes:
    """A .tar.gz with main.py at its top. It holds no dates or owners, so one bot always gives the same bytes."""
    packed = io.BytesIO()
    with gzip.GzipFile("", "wb", 6, packed, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for name, content in sorted(bot.files.items()):
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), _mode(bot, name)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def is_our_archive(path: Path) -> bool:
    """Other tools put a date or a name in the gzip header, or say which system they ran on."""
    with path.open("rb") as file:
        return file.read(len(_GZIP_HEADER)) == _GZIP_HEADER


def refuse_url(bot: Bot) -> None:
    if bot.remote:
        raise InputError(f"{bot.name} is a URL, which has no files to send. Give a .py file, folder or archive.")


def upload(bot: Bot) -> tuple[str, bytes]:
    """A file's name and content, from which `bot_from_bytes` makes the same bot."""
    refuse_url(bot)
    stem = bot.name.replace("/", "-").replace("\\", "-")
    return (f"{stem}.py", bot.files[ENTRY]) if len(bot.files) == 1 else (f"{stem}.tar.gz", archive(bot))


def write_bot(bot: Bot, path: Path) -> None:
    """To a .py file, a .tar.gz, or else a folder."""
    if path.name.lower().endswith((".tar.gz", ".tgz")):
        files = {path: (archive(bot), 0o644)}
    elif path.suffix.lower() != ".py":
        files = {path / name: (content, _mode(bot, name)) for name, content in bot.files.items()}
    elif len(bot.files) == 1:
        files = {path: (bot.files[ENTRY], 0o644)}
    else:
        raise InputError(f"{bot.name} has several files, so {shown(path)} can't hold it. Give a folder or a .tar.gz.")
    try:
        for target, (content, mode) in files.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            if mode & 0o100:
                target.chmod(target.stat().st_mode | 0o111)
    except OSError as error:
        raise InputError(f"Can't write {shown(error.filename or path)}: {error.strerror}.") from None


def _mode(bot: Bot, name: str) -> int:
    return 0o755 if name in bot.executables else 0o644
