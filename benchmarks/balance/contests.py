"""The claims about who takes first place: the champion against its adversaries and its last release, and copies."""

import time
from typing import Any

import numpy as np

from benchmarks.balance.adversary.search import ADVERSARIES, against_champions, search
from benchmarks.balance.estimates import Finding, Findings, above, below, ratio, share
from benchmarks.balance.games import GAME, Player, Scores, bot, from_source, play_once, scores
from croprl_league.stats.placings import places

SEARCH_SEED = 10_000
RELEASED = from_source(GAME.released_bots()["champion"])


def firsts(tables: list[Scores]) -> Scores:
    """Whether the first score of each table won. A shared win is split."""
    ranked = [places(table) for table in tables]
    return np.array([(table[0] == 1) / table.count(1) for table in ranked])


def hard_to_exploit(seeds: range) -> Findings:
    """Each adversary is searched afresh, on 16 games for each seed, and then judged on 6 games for each."""
    for planner, adversary in ADVERSARIES.items():
        effort = len(seeds) if planner == "this champion's" else len(seeds) // 3  # the other is slower, and weaker
        trial = range(seeds.start, seeds.start + 6 * effort)
        for seats, bound in ((2, 0.5), (4, 0.35)):
            values = search(adversary, seats, 16 * effort, SEARCH_SEED)
            won = firsts([against_champions(adversary.player(values), seats, seed) for seed in trial])
            changes = ", ".join(
                f"{one.name}={values[one.name]}" for one in adversary.space if values[one.name] != one.start
            )
            yield below(f"{seats} seats: wins of tricks on {planner} planner ({changes})", share(won), bound)


def beats_the_release(seeds: range) -> Findings:
    for seats, bound in ((2, 0.65), (4, 0.4)):
        for climate in GAME.climates:
            tables = scores([bot("champion"), *[RELEASED] * (seats - 1)], seeds, climate).T
            yield above(f"{seats} seats, {climate}: the champion's wins", share(firsts(list(tables))), bound)


def _seconds(player: Player, seed: int) -> float:
    """The CPU time of its moves in one game of four."""
    agent, spent = player(), []

    def timed(obs: Any, config: Any) -> Any:
        start, action = time.process_time(), agent(obs, config)
        spent.append(time.process_time() - start)
        return action

    play_once([lambda: timed, *map(bot, ("baseline", "cartel", "bluffer"))], seed, {})
    return sum(spent)


def thinks_quickly(seeds: range) -> Findings:
    new, old = np.array([(_seconds(bot("champion"), seed), _seconds(RELEASED, seed)) for seed in seeds]).T
    yield below(f"CPU time, {1000 * new.mean():.0f} ms a game, as a share of 0.1.0's", ratio(new, old), 0.5)


def copies_stay_apart(seeds: range) -> Findings:
    names = [name for name in GAME.bundled_bots() if name != "random"]  # which loses money anywhere
    kept: list[Finding] = []
    for name in names:
        four, alone = (scores([bot(name)] * count, seeds).mean(axis=0) for count in (4, 1))
        kept.append(above(f"four copies' mean, as a share of one alone: the least, {name}", ratio(four, alone), 0.5))
    yield min(kept, key=lambda finding: finding.estimate.low)
    tables = [table for name in names for count in (2, 4) for table in scores([bot(name)] * count, seeds).T]
    tied = np.array([len(set(table)) < len(table) for table in tables])
    yield below("games among two or four copies with a tie", share(tied), 0.01)
