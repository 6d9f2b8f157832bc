"""The claim that soil and credit bind in the `smallholder` variant."""

from itertools import pairwise

from benchmarks.balance.estimates import Findings, above, gain, mean, ratio
from benchmarks.balance.exploits import ALWAYS_IN_DEBT
from benchmarks.balance.games import bot, scores
from benchmarks.balance.variations import no_loans, seeing, without

LADDER = ("champion", "baseline", "starter", "random")


def smallholder(seeds: range) -> Findings:
    champion, *others = map(bot, LADDER)
    table = dict(zip(LADDER, scores([champion, *others], seeds, "smallholder"), strict=True))
    for habit, player, bound in (
        ("never planting chickpea", seeing(champion, without("CHICKPEA")), 0.1),
        ("never borrowing", seeing(champion, no_loans), 0.1),
        ("borrowing at once and never repaying", ALWAYS_IN_DEBT, 0),
    ):
        score = scores([player, *others], seeds, "smallholder")[0]
        yield above(f"the champion's loss from {habit}", ratio(table["champion"] - score, table["champion"]), bound)
    for upper, lower in pairwise(LADDER):
        yield above(f"{upper} − {lower}", gain(table[upper], table[lower]))
    yield above("starter's score", mean(table["starter"]))
