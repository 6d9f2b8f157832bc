"""Does the review find planted blunders, does its advice pay, and does it keep quiet about noise?

python -m benchmarks.review [blunders] [advice] [noise] [--games 20] [--first-seed 1000]

Games have four seats and take the climates in turn. The review was developed on seeds under 100, without HELD_OUT.
"""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import click
import numpy as np

import croprl_league as crl
from croprl_league.cli.printing.output import print_table
from croprl_league.games import load_game
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.croprl.game import bundled_bot_files
from croprl_league.replays import files
from croprl_league.rl.review.decisions import Judge, decisions
from croprl_league.runner.guest.loading import Program
from croprl_league.sim import engine, names
from croprl_league.structs import structs

GAME = load_game("croprl")
RIVALS = "cartel", "baseline", "starter"
REPEATS = 8  # futures in which each piece of advice is tried
Meddler = Callable[[Any, Any, int], int | None]  # (episode, observation, seat 0's action) to another action


def crop_of(obs: Any, config: Any) -> Any:
    return config.cropParams.get(names.CROP_NAMES[obs.active_crop_type])


def worst_seed(obs: Any, config: Any) -> int:
    """The crop that is most out of season for its price."""

    def worth(crop: int) -> float:
        plant = config.cropParams[names.CROP_NAMES[crop]]
        seasons = [names.SEASON_OF_MONTH[(obs.months_elapsed + at) % 12] for at in range(plant.growthMonths)]
        strength = np.mean([1 if names.SEASON_NAMES[one] in plant.optimalSeasons else 0.4 for one in seasons])
        revenue = strength * plant.baseYieldTons * obs[f"market_price_crop_{crop}"]
        return (revenue - plant.seedCost) / plant.growthMonths

    return names.PLANT_ACTIONS[min(range(1, names.CROP_ROWS), key=worth)]


def half_grown(obs: Any, config: Any) -> bool:
    return bool(obs.active_crop_type) and obs.crop_age_months == crop_of(obs, config).growthMonths // 2


HARVESTS, PLANTINGS = (names.HARVEST_SELL, names.HARVEST_STORE), names.PLANT_ACTIONS[1:]
# Each gives the blunder to play for (observation, configuration, the bot's own action), or None if there is none here.
TUNED_ON = {
    "harvests half-grown": lambda o, c, a: names.HARVEST_SELL if half_grown(o, c) else None,
    "lets a ripe crop rot": lambda o, c, a: names.WAIT if a in HARVESTS else None,
    "plants the worst crop": lambda o, c, a: worst_seed(o, c) if a in PLANTINGS and a != worst_seed(o, c) else None,
}
HELD_OUT = {
    "harvests a month early": lambda o, c, a: (
        names.HARVEST_STORE if o.active_crop_type and o.crop_age_months == crop_of(o, c).growthMonths - 1 else None
    ),
    "fertilizes all month, beside a ripe crop": lambda o, c, a: names.FERTILIZE if a in HARVESTS else None,
    "plants matcha out of season": lambda o, c, a: (
        names.PLANT_ACTIONS[4] if a in PLANTINGS and a != names.PLANT_ACTIONS[4] and o.current_month >= 10 else None
    ),
}
ALL_MONTH = "lets a ripe crop rot", "fertilizes all month, beside a ripe crop"


def play(bot: str, seed: int, meddle: Meddler | None = None, record: bool = True) -> Any:
    """A Replay, or with no `record`, seat 0's score."""
    settings, bots = GAME.check_settings({"marketClimate": GAME.climates[seed % len(GAME.climates)]}), (bot, *RIVALS)
    episode = GAME.start(settings, seed, len(bots))
    random.seed(seed)
    agents, config = [Program(bundled_bot_files()[name]).load() for name in bots], structs(episode.configuration)
    states = [episode.state()]
    while "ACTIVE" in episode.statuses:
        seen = [structs(episode.observation(seat)) for seat in range(len(bots))]
        chosen = [0 if obs.done else agent(obs, config) for agent, obs in zip(agents, seen, strict=True)]
        other = meddle(episode, seen[0], read_action(chosen[0]).id) if meddle else None
        episode.step([chosen[0] if other is None else other, *chosen[1:]], {})
        states += [episode.state()] if record else []
    ends = [files.Outcome(name, "", score, "DONE", None) for name, score in zip(bots, episode.scores, strict=True)]
    return crl.Replay(files.encode(GAME, settings, seed, config, states, ends)) if record else episode.scores[0]


def with_blunder(bot: str, kind: str, seed: int) -> tuple[crl.Replay, list[int]]:
    """At the first chance after a month drawn by the seed. The steps of the blunder are returned too."""
    start, steps, first = random.Random(seed).randrange(3, 45), [], None

    def meddle(episode: Any, obs: Any, action: int) -> int | None:
        nonlocal first
        if first:
            again = kind in ALL_MONTH and obs.months_elapsed == first[0]
            steps.extend([obs.step] * again)
            return first[1] if again else None
        blunder = (TUNED_ON | HELD_OUT)[kind](obs, structs(episode.configuration), action)
        if obs.months_elapsed < start or blunder not in obs.legal_actions:
            return None
        first = obs.months_elapsed, blunder
        steps.append(obs.step)
        return blunder

    return play(bot, seed, meddle), steps


def blunder_rows(kinds: list[str], seeds: range) -> Iterator[list[Any]]:
    for kind in kinds:
        found, seconds = {"champion": [], "baseline": []}, []
        for seed in seeds:
            replay, steps = with_blunder(bot := list(found)[seed % 2], kind, seed)
            if steps:
                start = time.process_time()
                found[bot].append([one.step in steps for one in crl.review(replay, 0).mistakes])
                seconds.append(time.process_time() - start)
        counts = [
            f"{sum(any(one[:3]) for one in each)} ({sum(map(any, each))}) of {len(each)}" for each in found.values()
        ]
        yield [kind, "no" if kind in HELD_OUT else "yes", *counts, f"{np.median(seconds):.1f} s"]


def advice_gain(bot: str, seed: int, step: int, action: int) -> float:
    """The bot plays on by itself after the one move. Luck is drawn afresh from there, alike with and without it."""

    def score(future: int, advised: bool) -> float:
        def meddle(episode: Any, obs: Any, _: int) -> int | None:
            if obs.step == step:
                engine.reseed_games(episode.games, np.array([REPEATS * seed + future]))
            return action if advised and obs.step == step else None

        return float(play(bot, seed, meddle, record=False))

    return float(np.mean([score(future, True) - score(future, False) for future in range(REPEATS)]))


def advice_row(bot: str, seeds: range) -> list[Any]:
    reviews = {seed: crl.review(play(bot, seed), 0).mistakes for seed in seeds}
    tops = {seed: mistakes[0] for seed, mistakes in reviews.items() if mistakes}
    gains = [advice_gain(bot, seed, top.step, names.ACTION_NAMES.index(top.better)) for seed, top in tops.items()]
    gain = f"{np.mean(gains):+,.0f} ±{1.96 * np.std(gains, ddof=1) / np.sqrt(len(gains)):,.0f}"
    claimed = np.mean([top.cost for top in tops.values()])
    return [bot, len(gains), f"{np.mean(list(map(len, reviews.values()))):.1f}", f"{claimed:,.0f}", gain]


def noise(seeds: range) -> str:
    """A flagged move was noise if, on many new futures, its cost is under half the least that is reported."""
    costs = []
    for seed in seeds:
        replay = play("champion", seed)
        made, judge = list(decisions(replay, 0)), Judge(replay.configuration, replay.seats, 0)
        for one in crl.review(replay, 0).mistakes:
            options = [made[one.step].as_played, (names.ACTION_NAMES.index(one.better),)]
            costs.append(np.diff(judge.scores(made[one.step], options, 2400, seed=99)[0].mean(axis=1))[0])
    return f"Of {len(costs)} flagged moves, {sum(cost < 175 for cost in costs)} cost under 175 when weighed again."


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["blunders", "advice", "noise"]))
@click.option("--games", default=20, help="For each row.")
@click.option("--first-seed", default=1000)
def main(parts: tuple[str, ...], games: int, first_seed: int) -> None:
    seeds = range(first_seed, first_seed + games)
    if "blunders" in parts or not parts:
        kinds = [*TUNED_ON, *(HELD_OUT if first_seed >= 100 else ())]
        print_table(
            ["Blunder", "Tuned on", "In the top three (or listed): champion", "baseline", "CPU time"],
            blunder_rows(kinds, seeds),
        )
    if "advice" in parts or not parts:
        headings = ["Bot", "Games with advice", "Mistakes a game", "Cost claimed", "Gain from taking it"]
        print_table(headings, [advice_row(bot, seeds) for bot in ("baseline", "champion")])
    if "noise" in parts or not parts:
        print(noise(seeds))


if __name__ == "__main__":
    main()
