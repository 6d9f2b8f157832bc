"""The copies of its bots that a store keeps, so that edits, moves and upgrades can't change what it means."""

import ast
from dataclasses import fields, replace
from pathlib import PurePosixPath, PureWindowsPath

import msgspec

from croprl_league.errors import InputError
from croprl_league.games.interface import Game
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import Bot, is_url, load_bot
from croprl_league.runner.guest.loading import ENTRY

# A folder may come from anywhere, so it has no say in what a bot is allowed.
_NEVER_KEPT = ("files", "trusted", "environment", "remote")


def keep_bot(store: Store, bot: Bot) -> int:
    """Add the bot with a copy of it, and return its id."""
    with store.transaction():
        keep_copy(store, bot)
        return store.add_bot(bot.name, bot.digest)


def keep_copy(store: Store, bot: Bot) -> None:
    """Inside a transaction. An HTTP agent is kept as its URL."""
    details = {one.name: getattr(bot, one.name) for one in fields(bot) if one.name not in _NEVER_KEPT}
    encoded = msgspec.json.encode(details | {"url": _url(bot) if bot.remote else None}).decode()
    if store.db.execute("INSERT OR IGNORE INTO bot_copies VALUES (?, ?)", (bot.digest, encoded)).rowcount:
        files = ((bot.digest, path, content) for path, content in bot.files.items())
        store.db.executemany("INSERT INTO bot_files VALUES (?, ?, ?)", files)
    elif bot.executables:  # the digest doesn't cover run bits, and its author may have put them right
        query = "UPDATE bot_copies SET details = json_set(details, '$.executables', json(?)) WHERE digest = ?"
        store.db.execute(query, (msgspec.json.encode(bot.executables).decode(), bot.digest))


def kept_bot(store: Store, bot_id: int, game: Game) -> Bot | None:
    """None if the store has no copy, as in a run of release 0.1.0."""
    query = "SELECT name, digest, details FROM bots JOIN bot_copies USING (digest) WHERE id = ?"
    if not (row := store.db.execute(query, (bot_id,)).fetchone()):
        return None
    name, digest, details = row[0], row[1], msgspec.json.decode(row[2])
    if is_url(details.get("url") or ""):
        return replace(load_bot(details["url"], game), name=name)
    files = dict(store.db.execute("SELECT path, content FROM bot_files WHERE digest = ? ORDER BY rowid", (digest,)))
    if not digest.isalnum() or not all(map(_stays_inside, files)):
        raise InputError(f"The copy of {name} in {store.folder} is damaged.")
    allowed = {key: value for key, value in details.items() if key not in _NEVER_KEPT}
    return replace(msgspec.convert(allowed | {"files": {}}, Bot), name=name, digest=digest, files=files)


def url_bot_ids(store: Store) -> set[int]:
    query = "SELECT id FROM bots JOIN bot_copies USING (digest) WHERE json_extract(details, '$.url') IS NOT NULL"
    return {row[0] for row in store.db.execute(query)}


def _url(proxy: Bot) -> str:
    texts = (str(node.value) for node in ast.walk(ast.parse(proxy.files[ENTRY])) if isinstance(node, ast.Constant))
    return next(filter(is_url, texts))


def _stays_inside(name: str) -> bool:
    return not any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))
