"""Proves a packed bot by a game under Kaggle's own runner."""

import codecs
import re
from dataclasses import replace
from pathlib import Path

import msgspec

from croprl_league.games.interface import DONE, ERROR, Game, Json
from croprl_league.runner.bots.record import Bot, digest_of
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.trials.solo import solo
from croprl_league.text import printable

_FOLDER, _RIVAL = "unpacked copy", "bundled rival/main.py"
_SECONDS = 3600  # env.run keeps the bot's clock, but can't stop a bot that hangs
_AFTERWARDS = "\n\nDuring handling of the above exception"
_KAGGLES_FRAME = re.compile(r'  File "[^"]*kaggle_environments.agent\.py".*\n(    .*\n)*')
_HINTS = {
    "'__file__' is not defined": "env.run leaves __file__ undefined. In main.py, write "
    "sys._getframe().f_code.co_filename in its place.",
    "ModuleNotFoundError": "env.run finds a bot's modules only while main.py loads, so import them at the top.",
    "FileNotFoundError": "If a file of yours is missing, name it in a comment: # croprl: include NAME",
}
_BOM = "Its file starts with a byte order mark, which env.run can't load. Save it as UTF-8 without BOM."
_RELATIVE = (
    "It plays only when started in its own folder, which Kaggle's servers don't promise. "
    "Open its files under /kaggle_simulations/agent/, or beside a module's __file__."
)


class Proof(msgspec.Struct):
    status: str  # DONE, or how the bot failed
    steps: int = 0  # that it lasted
    score: float | None = None
    error: str = ""  # its traceback, safe to show
    dropped: int = 0  # actions that env.run recorded as None
    notes: list[str] = []


def prove(bot: Bot, game: Game, settings: Json, players: int, sandbox: bool) -> Proof:
    """In seat 0, against a bundled bot. The files are at the top too, where /kaggle_simulations/agent leads."""
    files = bot.files | {f"{_FOLDER}/{name}": content for name, content in bot.files.items()}
    files[ENTRY] = Path(__file__).with_name("kaggle_driver.py").read_bytes()
    bundled = game.bundled_bots()
    if bundled:
        files[_RIVAL] = bundled[game.starter or next(iter(bundled))]
    executables = bot.executables | {f"{_FOLDER}/{name}" for name in bot.executables}
    driver = replace(bot, files=files, digest=digest_of(files), executables=executables)
    job = {"folder": _FOLDER, "game": game.name, "settings": settings, "players": players, "rival": bundled and _RIVAL}

    proof = _play(driver, job | {"from_its_folder": False}, sandbox)
    if proof.status == ERROR and len(bot.files) > 1:
        proof = _play(driver, job | {"from_its_folder": True}, sandbox)
        proof.notes += [_RELATIVE] * (proof.status == DONE)
    if proof.status != DONE:
        proof.notes += [hint for sign, hint in _HINTS.items() if sign in proof.error]
        proof.notes += bom_warnings(bot)
    elif proof.dropped:
        proof.notes += [f"env.run read {proof.dropped} of its actions as None. Return plain ints, strings or dicts."]
    return proof


def bom_warnings(bot: Bot) -> list[str]:
    return [_BOM] * bot.files[ENTRY].startswith(codecs.BOM_UTF8)


def _play(driver: Bot, job: Json, sandbox: bool) -> Proof:
    with solo(driver, sandbox, 0, {}) as ask:
        seat = ask(job, 0, _SECONDS)
        if seat.fault:
            return Proof(seat.fault, error=seat.message)
    try:
        proof = msgspec.convert(seat.answer, Proof)
    except msgspec.ValidationError:
        return Proof(ERROR, error="It changed the runner's own result.")
    own_error = proof.error.partition(_AFTERWARDS)[0] if "Invalid raw Python" in proof.error else proof.error
    error = "\n".join(map(printable, _KAGGLES_FRAME.sub("", own_error).splitlines()))
    return msgspec.structs.replace(proof, status=printable(proof.status), error=error, notes=[])
