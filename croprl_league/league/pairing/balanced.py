"""Tables at which every pair of bots meets about equally often, without playing every possible lineup."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import count

import numpy as np

from croprl_league.errors import InputError
from croprl_league.seeds import keyed_bytes

_WEIGHT_OF_A_GAME = 0.5  # in meetings: how strongly a bot that has played less is preferred


def balanced_lineups(groups: Sequence[Hashable], players: int, seed: int) -> Iterator[tuple[int, ...]]:
    """Endless lineups of bots' indices. `groups` has a value for each bot, and bots of one group never share a table.

    Each table starts with a bot that has played least, and fills with those that have met the seated ones least. So
    the schedule is balanced wherever it is cut off. The same arguments always give the same lineups.
    """
    labels = {group: label for label, group in enumerate(dict.fromkeys(groups))}
    if len(labels) < players:
        raise InputError(f"A table of {players} needs {players} separate entrants, and there are {len(labels)}.")
    group = np.array([labels[one] for one in groups])
    met = np.where(group[:, None] == group, np.inf, 0).astype(np.float32)
    played = np.zeros(len(group))
    for number in count():
        # A hash breaks ties, not numpy's generator, whose streams may change between the start of a run and its end.
        luck = np.frombuffer(keyed_bytes(seed, f"lineup {number}", 2 * len(group)), "<u2")
        cost = _WEIGHT_OF_A_GAME * played + luck * 2.0**-20
        table: list[int] = []
        for _ in range(players):
            table.append(int(cost.argmin()))
            cost += met[table[-1]]
        played[table] += 1
        met[np.ix_(table, table)] += 1
        yield tuple(sorted(table, key=lambda bot: keyed_bytes(seed, f"seat {number} {bot}", 4)))
