"""Simulated classes that play real games of CropRL in this process, honestly or with one bot that helps a friend."""

import random
import runpy
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE
from croprl_league.hosting.integrity.games import Games, Seat
from croprl_league.league.pairing.balanced import balanced_lineups
from croprl_league.paths import BOTS
from croprl_league.structs import Struct, struct_maker, structs

WAIT, IRRIGATE, FERTILIZE, HARVEST_SELL = 0, 4, 5, 7
PLANT = {1: 1, 2: 2, 3: 3, 4: 12, 5: 13, 6: 14}
CROPS = "CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"
HOUSE = "baseline", "starter", "bluffer", "calendar_bot", "monoculture"
MODELS = *["starter", "baseline"] * 3, "calendar_bot", "monoculture", "bluffer", "bully"

as_struct = struct_maker(Struct)
Player = Callable[[Any, Any, list[int]], Any]  # the observation, the configuration, and which bot is in each seat


class Classroom(NamedTuple):
    players: list[Player]  # the teams' bots, then the house's
    teams: int


@cache
def bundled(name: str) -> Player:
    agent = runpy.run_path(str(BOTS / f"{name}.py"))["agent"]
    return lambda obs, config, _: agent(*(obs, config)[: agent.__code__.co_argcount])


def student(chance: random.Random) -> Player:
    """A bundled bot that never thinks of some actions, and now and then does nothing."""
    model, slips = bundled(chance.choice(MODELS)), chance.choice([0, 0, 0.1, 0.5])
    unknown = set(chance.sample([*PLANT.values(), IRRIGATE, FERTILIZE], chance.choice([0, 1, 2, 3, 4])))

    def play(obs: Any, config: Any, table: list[int]) -> Any:
        obs.legal_actions = [action for action in obs.legal_actions if action not in unknown]
        return WAIT if chance.random() < slips else model(obs, config, table)

    return play


def shadow(friend: int, always: bool) -> Player:
    """Grows whatever the others grow, to spoil their price, but never its friend's crop. A real one would know its
    friend by a word on the forum. Unless `always`, it plays honestly when its friend is not there."""

    def play(obs: Any, config: Any, table: list[int]) -> Any:
        if obs.active_crop_type or not (always or friend in table):
            return bundled("baseline")(obs, config, table)
        growing = {bot: farm["active_crop_type"] for bot, farm in zip(table, obs.farms, strict=True)}
        spared = growing.get(friend)
        targets = [crop for crop in growing.values() if crop not in (0, spared) and PLANT[crop] in obs.legal_actions]
        return PLANT[max(targets, key=targets.count)] if targets else WAIT

    return play


def thrower(friend: int) -> Player:
    return lambda obs, config, table: WAIT if friend in table else bundled("baseline")(obs, config, table)


def honest_class(chance: random.Random) -> Classroom:
    teams = chance.randint(5, 10)
    return Classroom([student(chance) for _ in range(teams)] + [bundled(name) for name in HOUSE], teams)


def final_round(players: list[Player], seats: int, games_each: int, chance: random.Random) -> Games:
    lineups = balanced_lineups(range(len(players)), seats, chance.getrandbits(32))
    tables = [list(table) for table in islice(lineups, games_each * len(players) // seats)]
    return Games.of(play_game(players, table, chance.getrandbits(32)) for table in tables)


def play_game(players: list[Player], table: list[int], seed: int) -> list[Seat]:
    episode = load_game("croprl").start({}, seed, len(table))
    config, month, market = structs(episode.configuration), None, None
    while ACTIVE in episode.statuses:
        actions = []
        for seat, bot in enumerate(table):
            seen = episode.observation(seat)
            if seen["months_elapsed"] != month:
                month, market = seen["months_elapsed"], structs(seen["market"])
            public = {key: [as_struct(dict(one)) for one in seen[key]] for key in ("farms", "forum")}
            obs = as_struct(seen | public | {"market": market})
            actions.append(players[bot](obs, config, table) if episode.statuses[seat] == ACTIVE else WAIT)
        episode.step(actions, {})
    scores = [seat["reward"] for seat in episode.state()]
    return [Seat(bot, scores[seat], episode.accounts(seat)["cash"]) for seat, bot in enumerate(table)]
