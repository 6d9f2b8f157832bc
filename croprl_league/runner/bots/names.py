"""Tells bots of one name apart by where they came from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from croprl_league.runner.bots.record import Bot, safe_name

Origin = tuple[str, ...]  # the parts of a bot's path, or of a function's dotted name; none if it has no place


def named_apart(bots: Sequence[Bot], origins: Sequence[Origin]) -> list[Bot]:
    """a/submission.tar.gz and b/submission.tar.gz are `a` and `b`. Where nothing differs, the second is `mybot-2`."""
    namesakes: dict[str, set[Origin]] = defaultdict(set)
    for bot, origin in zip(bots, origins, strict=True):
        namesakes[bot.name.partition("@")[0]].add(origin)
    names = []
    for bot, origin in zip(bots, origins, strict=True):
        stem, mark, values = bot.name.partition("@")
        others = namesakes[stem] - {origin}
        names.append(safe_name(_difference(origin, others) + mark + values) if origin and others else bot.name)
    return [replace(bot, name=name) for bot, name in zip(bots, _numbered(names), strict=True)]


def _difference(origin: Origin, others: set[Origin]) -> str:
    """The parts, nearest the end, that tell it from each of the others. Above all their folders, it keeps its own."""
    if all(other[:-1][: len(origin) - 1] == origin[:-1] and len(other) > len(origin) for other in others):
        return origin[-1].partition(".")[0]
    depths = {
        next((depth for depth in range(1, len(origin)) if origin[-depth:] != other[-depth:]), len(origin))
        for other in others
    }
    return "/".join(origin[-depth] for depth in sorted(depths, reverse=True))


def _numbered(names: list[str]) -> list[str]:
    taken, seen = set(names), Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}-{seen[name]}" in taken:
                seen[name] += 1
            names[index] = f"{name}-{seen[name]}"
            taken.add(names[index])
    return names
