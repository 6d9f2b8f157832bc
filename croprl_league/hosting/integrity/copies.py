"""Finds bots whose source is nearly the same, by copydetect's winnowed fingerprints, as in Stanford's MOSS.

Names, comments, strings and layout are left out of a fingerprint, and the order of functions hardly matters.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from croprl_league.runner.bots.bot import Bot

_GRAM, _WINDOW = 25, 4  # characters of the filtered source; any shared run of their sum, less one, is found
_SOURCE_BYTES = 200_000  # of a bot; main.py is read first
_SOURCES = (".py", ".js", ".ts", ".c", ".cc", ".cpp", ".h", ".hpp", ".rs", ".go", ".java")
_EMBEDDED_DATA, _DATA_BYTES = re.compile(rb"[!-~]{1000,}"), 1000
_SELF = re.compile(rb"\b(self|cls)\b")  # the filter takes these for keywords, but they can be renamed like any name
_NEARLY_ALL = 0.8
_FEWEST_PRINTS = 40  # about ten lines; two teams may well write less than that alike
_FEWEST_FOR_A_HANDOUT = 5  # teams


class Prints(NamedTuple):
    digest: str
    code: frozenset[int]
    data: frozenset[bytes]  # hashes of its weights and the like, whether in files or in its source


class Likeness(NamedTuple):
    bot: int
    other: int
    share: float


def prints_of(bot: Bot) -> Prints:
    from copydetect import utils  # it imports matplotlib

    code, data, room = set[int](), set[bytes](), _SOURCE_BYTES
    for name, content in sorted(bot.files.items(), key=lambda file: (file[0] != "main.py", len(file[1]))):
        if not name.lower().endswith(_SOURCES):
            is_data = len(content) >= _DATA_BYTES and not name.lower().endswith((".md", ".txt"))
            data |= {hashlib.sha256(content).digest()} if is_data else set()
        elif room > 0:
            data |= {hashlib.sha256(blob).digest() for blob in _EMBEDDED_DATA.findall(content)}
            source = _SELF.sub(b"name", _EMBEDDED_DATA.sub(b"", content)[:room])
            filtered, _ = utils.filter_code(source.decode("utf-8-sig", errors="replace"), name.lower())
            if len(filtered) >= _GRAM + _WINDOW:
                code.update(utils.winnow(utils.hashed_kgrams(filtered, _GRAM), _WINDOW)[0].tolist())
            room -= len(source)
    return Prints(bot.digest, frozenset(code), frozenset(data))


def copies_of_house(bots: Mapping[int, Prints], house: Mapping[int, Prints], starter: int | None) -> Iterator[Likeness]:
    """Teams are told to begin from the starter, so that counts only if nothing but names and comments has changed."""
    for bot, own in bots.items():
        for other, theirs in house.items():
            shared = len(own.code & theirs.code)
            share = 1.0 if own.digest == theirs.digest else shared / max(len(own.code), len(theirs.code), 1)
            if other != starter and len(theirs.code) >= 10 * _FEWEST_PRINTS:  # too long to hide under padding
                share = max(share, shared / len(theirs.code))
            if share >= (1 if other == starter else _NEARLY_ALL):
                yield Likeness(bot, other, share)


def copies_across(bots: Mapping[int, Prints], teams: Mapping[int, int], house: Mapping[int, Prints]) -> list[Likeness]:
    """By the share of the shorter bot's own code that is in the other. The house's, or most teams', is nobody's."""
    holders = defaultdict[int, list[int]](list)
    given = frozenset().union(*(prints.code for prints in house.values()))
    for bot, prints in bots.items():
        for mark in prints.code - given:
            holders[mark].append(bot)
    most = max(_FEWEST_FOR_A_HANDOUT - 1, len(set(teams.values())) // 2)
    own, shared = Counter[int](), Counter[tuple[int, int]]()
    for group, marks in Counter(map(tuple, holders.values())).items():
        if len({teams[bot] for bot in group}) <= most:
            own.update(dict.fromkeys(group, marks))
            shared.update(dict.fromkeys(combinations(group, 2), marks))
    found = [
        Likeness(a, b, count / min(own[a], own[b]))
        for (a, b), count in shared.items()
        if teams[a] != teams[b] and count >= _FEWEST_PRINTS and not _trained_apart(bots[a], bots[b])
    ]
    return sorted(one for one in found if one.share >= _NEARLY_ALL)


def _trained_apart(first: Prints, second: Prints) -> bool:
    """Exported policies share all their code, and differ in their weights."""
    return bool(first.data and second.data) and first.data.isdisjoint(second.data)
