"""A bot as the league holds it: a name and a copy of its files, taken once, so later edits can't change a run."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from croprl_league.runner.guest.loading import ENTRY
from croprl_league.text import defuse, printable

Files = dict[str, bytes]  # by relative path, with forward slashes

_NAME_LENGTH = 80


@dataclass(frozen=True)
class Bot:
    name: str  # safe to show anywhere
    digest: str  # SHA-256 of its content, whatever it is called or packed in
    files: Files = field(repr=False, compare=False)  # with the entry point as main.py
    entry_label: str = ENTRY  # what its author calls main.py
    remote: bool = False  # our own proxy for an HTTP agent, which needs the network
    repeatable: bool = True  # false if it is known to play one seed differently each time
    executables: frozenset[str] = frozenset()  # the files that have their run bit
    trusted: bool = False  # plays unconfined, whatever the others do
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)  # passed in; never stored
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False)  # as JSON; already written into `files`
    notes: tuple[str, ...] = ()  # what to tell the user about it, in sentences that are safe to show


def make_bot(name: str, files: Files, entry_label: str = ENTRY) -> Bot:
    return Bot(safe_name(name), digest_of(files), files, safe_name(entry_label))


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(f"{path}\0{len(content)}\0".encode())
        digest.update(content)
    return digest.hexdigest()


def safe_name(name: str) -> str:
    return printable(defuse(name[:_NAME_LENGTH])) or "bot"
