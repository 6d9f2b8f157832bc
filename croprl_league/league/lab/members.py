"""A lab's bots: adding them, finding them and retiring them."""

import subprocess
import time
from dataclasses import replace
from itertools import count
from typing import Any

import msgspec

from croprl_league.errors import InputError, choose
from croprl_league.league.bot_copies import keep_bot, keep_copy
from croprl_league.league.conditions import Conditions
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.paths import own_path
from croprl_league.runner.bots.record import safe_name

LAB = "lab"  # the fact of the store that holds a lab's conditions


class Member(msgspec.Struct):
    id: int
    name: str
    digest: str
    family: str | None
    lineage: str  # versions of one bot share it: the family, or else the name of the file
    added: str  # the date and time, in UTC
    commit: str | None  # checked out where its file lay
    retired: bool
    parameters: dict[str, Any]


def lab_conditions(store: Store) -> Conditions:
    conditions: Conditions | None = store.fact(LAB, Conditions)
    if conditions is None:
        raise InputError(f"{store.folder} holds other results, not a lab. Give the lab a folder of its own.")
    return conditions


def members(store: Store) -> list[Member]:
    """In the order in which they were added."""
    rows = store.db.execute(
        """SELECT id, name, digest, family, lineage, added, git_commit, retired, json_extract(details, '$.parameters')
           FROM lab_members JOIN bots ON id = bot JOIN bot_copies USING (digest) ORDER BY id"""
    )
    return [msgspec.convert(dict(zip(Member.__struct_fields__, _decoded(row), strict=True)), Member) for row in rows]


def playing_sides(store: Store, mix_families: bool) -> list[tuple[int, int]]:
    """The id of each bot in play, and its side: the first of its family, or itself."""
    firsts, rows = dict[str, int](), store.db.execute("SELECT bot, family FROM lab_members WHERE NOT retired")
    return [(bot, firsts.setdefault(family, bot) if family and not mix_families else bot) for bot, family in rows]


def member_named(store: Store, name: str) -> Member:
    by_name = {member.name: member for member in members(store)}
    return by_name.get(name) or by_name[choose("bot", name, by_name)]


def add_member(store: Store, bot: Bot, given: object, name: str | None, family: str | None) -> tuple[Member, bool]:
    """The member, and whether it is new. A bot that is there already returns to play, with the games that it has."""
    commit, lineage = _commit(given), bot.name.partition("@")[0]
    with store.transaction():
        present = members(store)
        if family:
            families = {one.family.casefold(): one.family for one in present if one.family}
            family = lineage = families.get(safe_name(family).casefold(), safe_name(family))
        if same := next((one for one in present if one.digest == bot.digest), None):
            changes = family or same.family, family or same.lineage, same.id
            store.db.execute("UPDATE lab_members SET retired = 0, family = ?, lineage = ? WHERE bot = ?", changes)
            keep_copy(store, bot)
            return member_named(store, same.name), False
        name = _free_name(name and safe_name(name), bot.name, {one.name.casefold() for one in present})
        row = keep_bot(store, replace(bot, name=name)), family, lineage, _now(), commit
        store.db.execute("INSERT INTO lab_members VALUES (?, ?, ?, ?, ?, 0)", row)
        return member_named(store, name), True


def retire(store: Store, names: list[str]) -> list[Member]:
    with store.transaction():
        chosen = [member_named(store, name) for name in names]
        store.db.executemany("UPDATE lab_members SET retired = 1 WHERE bot = ?", [(one.id,) for one in chosen])
    return chosen


def _decoded(row: Any) -> tuple[Any, ...]:
    return *row[:-2], bool(row[-2]), msgspec.json.decode(row[-1] or "{}")


def _free_name(asked: str | None, own: str, taken: set[str]) -> str:
    if asked and asked.casefold() in taken:
        raise InputError(f"The lab has another bot called {asked}. Choose another --name.")
    names = (f"{own}-{number}" if number > 1 else own for number in count(1))
    return asked or next(name for name in names if name.casefold() not in taken)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _commit(given: object) -> str | None:
    """Only `rev-parse` is run: `git status` would run programs that a downloaded repository names."""
    if not (path := own_path(given)):
        return None
    command, folder = ["git", "rev-parse", "--verify", "HEAD"], path if path.is_dir() else path.parent
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):  # there is no git, or no repository
        return None
    return found.stdout.strip()
