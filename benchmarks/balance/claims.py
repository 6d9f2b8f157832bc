"""Each claim about the game's balance, as a function from seeds to findings."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from benchmarks.balance import contests, exploits, variations
from benchmarks.balance.estimates import Finding, Findings, above, gain, mean, no_gain, ratio
from benchmarks.balance.games import GAME, Player, Scores, bot, play, play_rotated, scores
from benchmarks.balance.smallholder import LADDER, smallholder
from benchmarks.balance.strangers import STRANGERS
from benchmarks.balance.variations import muted, seeing, staggered

CHAMPION = bot("champion")
FIELDS = {"ladder": LADDER, "village": (*LADDER, "monoculture", "calendar", "cartel", "bluffer")}
RIVALS = [bot("baseline"), bot("starter"), bot("calendar")]


def field(name: str) -> list[Player]:
    return [bot(member) for member in FIELDS[name]]


def among_rivals(player: Player, seeds: range, climate: str = "standard") -> Scores:
    return scores([player, *RIVALS], seeds, climate)[0]


def half(seeds: range) -> range:
    """For large effects, which need fewer games."""
    return seeds[: len(seeds) // 2]


def weakest(findings: list[Finding]) -> Finding:
    return min(findings, key=lambda finding: finding.estimate.low)


def skill_pays(seeds: range) -> Findings:
    for name in FIELDS:
        for climate in GAME.climates:
            table = dict(zip(FIELDS[name], scores(field(name), seeds, climate), strict=True))
            gaps = [
                above(f"{name}, {climate}: the closest gap, {upper} − {lower}", gain(table[upper], table[lower]))
                for upper, lower in pairwise(LADDER)
            ]
            yield weakest(gaps)
            if climate in ("standard", "random"):
                lead = ratio(table["champion"] - table["baseline"], table["baseline"])
                yield above(f"{name}, {climate}: champion's lead over baseline", lead, 0.25)


def no_herd_collapse(seeds: range) -> Findings:
    for climate in GAME.climates:
        four, alone = scores([CHAMPION] * 4, seeds, climate).mean(axis=0), scores([CHAMPION], seeds, climate)[0]
        yield above(f"{climate}: four champions' mean, as a share of one alone", ratio(four, alone), 0.6)
    by_seat = np.array([play((CHAMPION,) * 4, seed, "standard").scores for seed in seeds]).T
    alone = scores([CHAMPION], seeds)[0]
    yield weakest([above(f"standard: the worst seat, {seat}", ratio(by_seat[seat], alone), 0.6) for seat in range(4)])


def _switch(convention: Player, seat: int, seeds: range, climate: str) -> tuple[Scores, Scores]:
    """A seat's scores as the champion, and keeping to a convention that the other three follow."""
    kept = (convention,) * 4
    switched = (*kept[:seat], CHAMPION, *kept[seat + 1 :])
    after, before = (
        np.array([play(seats, seed, climate).scores[seat] for seed in seeds]) for seats in (switched, kept)
    )
    return after, before


def no_trivial_convention(seeds: range) -> Findings:
    calendar, dearest = staggered(bot("calendar")), staggered(variations.dearest_only)
    for seat in (2, 3):
        yield above(
            f"staggered calendars: seat {seat} switches", gain(*_switch(calendar, seat, half(seeds), "standard"))
        )
    for climate in GAME.climates:
        gains = [gain(*_switch(dearest, seat, half(half(seeds)), climate)) for seat in range(4)]
        yield weakest([above(f"dearest crop, {climate}: the least gain, seat {s}", g) for s, g in enumerate(gains)])


def climates_punish_not_looking(seeds: range) -> Findings:
    for climate, bound in (("inverted", 0.4), ("random", 0.15)):
        looking = among_rivals(CHAMPION, seeds, climate)
        blind = among_rivals(seeing(CHAMPION, variations.no_prices), seeds, climate)
        yield above(f"{climate}: loss with the default table and no prices", ratio(looking - blind, looking), bound)


def each_mechanic_matters(seeds: range) -> Findings:
    def loss(measure: str, player: Player, some: range = seeds) -> Finding:
        whole = among_rivals(CHAMPION, some)
        return above(f"loss without {measure}", ratio(whole - among_rivals(player, some), whole))

    crops = [(crop, seeing(CHAMPION, variations.only(crop))) for crop in variations.PLANT]
    yield weakest([loss(f"rotating: the best one crop, {name.lower()}", one, half(half(seeds))) for name, one in crops])
    yield loss("irrigating", seeing(CHAMPION, variations.no_irrigation))
    yield loss("fertilizing", seeing(CHAMPION, variations.no_fertilizer), half(seeds))
    yield loss("storing", seeing(CHAMPION, variations.no_store), half(seeds))
    yield loss("watching neighbours", seeing(CHAMPION, variations.no_neighbours))
    yield loss("following hype", seeing(CHAMPION, variations.no_hype))


def talk_matters(seeds: range) -> Findings:
    talking, silent = (scores([cartel] * 4, seeds).mean(axis=0) for cartel in (bot("cartel"), muted(bot("cartel"))))
    yield above("four cartels − the same four muted", gain(talking, silent))
    for victim, verdict in (("cartel", above), ("champion", no_gain)):
        lying, truthful = (
            scores([bluffer, *[bot(victim)] * 3], seeds)[0]
            for bluffer in (bot("bluffer"), bot("bluffer", EXAGGERATION=1))
        )
        yield verdict(f"bluffer − its truthful self, beside three {victim}s", gain(lying, truthful))


def soil_matters(seeds: range) -> Findings:
    fed, starved = (
        np.array([play((player,), seed).harvests[0][3] for seed in seeds])
        for player in (bot("monoculture"), seeing(bot("monoculture"), variations.no_fertilizer))
    )
    yield above("the fourth corn crop's tons lost without fertilizer", ratio(fed - starved, fed), 0.5)


def every_crop_has_a_use(seeds: range) -> Findings:
    def share(crop: str, climate: str) -> Finding:
        sown = [[c for name in FIELDS for c in play_rotated(field(name), seed, climate).plantings[0]] for seed in seeds]
        planted, total = np.array([(crops.count(crop), len(crops)) for crops in sown]).T
        return above(f"{crop.lower()}, {climate}", ratio(planted, total), 0.05)

    *common, rarest = sorted(variations.PLANT, key=lambda crop: -share(crop, "standard").estimate.value)
    yield from (share(crop, "standard") for crop in common)
    yield share(rarest, "standard")._replace(target="", verdict="")  # one crop may be rare there
    named = [climate for climate in GAME.climates if climate != "random"]
    yield max((share(rarest, climate) for climate in named), key=lambda finding: finding.estimate.value)


def no_exploit(seeds: range) -> Findings:
    """The best of each family is found on a quarter of the seeds and judged on others, so luck can't pick it."""
    search, trial = half(half(seeds)), seeds[len(seeds) // 2 :]
    for family, patterns in exploits.FAMILIES.items():
        means = {name: among_rivals(player, search).mean() for name, player in patterns.items()}
        best = max(means, key=means.__getitem__)
        yield no_gain(f"{family} {best}", gain(among_rivals(patterns[best], trial), among_rivals(CHAMPION, trial)))


def beats_strangers(seeds: range) -> Findings:
    for name, stranger in STRANGERS.items():
        yield above(f"duel: champion − {name}", gain(*scores([CHAMPION, stranger], half(seeds))))
    for climate in ("standard", "random"):
        champion, *others = scores([CHAMPION, *STRANGERS.values()], seeds, climate)
        leads = zip(STRANGERS, others, strict=True)
        yield weakest(
            [above(f"all seven, {climate}: the closest, {name}", gain(champion, other)) for name, other in leads]
        )


def standings(seeds: range) -> Iterator[list[str]]:
    """Each bot's mean score in standard: alone, as four copies, and beside three baselines."""
    for name in GAME.bundled_bots():
        alone, copies = (scores([bot(name)] * count, seeds).mean(axis=0) for count in (1, 4))
        beside = scores([bot(name), *[bot("baseline")] * 3], seeds)[0]
        yield [name, *(str(mean(values)) for values in (alone, copies, beside))]


CLAIMS: dict[str, Callable[[range], Findings]] = {
    claim.__name__: claim
    for claim in (
        skill_pays,
        no_herd_collapse,
        no_trivial_convention,
        climates_punish_not_looking,
        each_mechanic_matters,
        talk_matters,
        soil_matters,
        every_crop_has_a_use,
        no_exploit,
        beats_strangers,
        contests.beats_the_release,
        contests.hard_to_exploit,
        contests.thinks_quickly,
        contests.copies_stay_apart,
        smallholder,
    )
}
