"""How often the integrity list flags an honest class, and finds a cheat. Run: python -m benchmarks.integrity

Each class of benchmarks/classroom.py has 5 to 10 teams and five house players, and plays a final round of real games.
In a class with a cheat, the first team's bot is replaced by one that helps the second team, which plays `starter`.
"""

import random
from collections.abc import Callable

import click

from benchmarks import classroom
from croprl_league.hosting.integrity import collusion

SEATS, CHEAT, FRIEND = 4, 0, 1
CHEATS: dict[str, Callable[[], classroom.Player]] = {
    "shadows its rivals in every game": lambda: classroom.shadow(FRIEND, always=True),
    "shadows them when its friend is there": lambda: classroom.shadow(FRIEND, always=False),
    "does nothing when its friend is there": lambda: classroom.thrower(FRIEND),
}


def flagged(seed: str, games_each: int, cheat: str | None = None) -> set[int]:
    chance = random.Random(seed)
    players, teams = classroom.honest_class(chance)
    if cheat:
        players[CHEAT], players[FRIEND] = CHEATS[cheat](), classroom.bundled("starter")
    games, sides = classroom.final_round(players, SEATS, games_each, chance), {bot: bot + 1 for bot in range(teams)}
    return {one.bot for one in collusion.throwers(games, sides)} | {
        one.bot for one in collusion.shadowers(games, sides)
    }


@click.command()
@click.option("--honest", default=60, show_default=True, help="Classes with no cheat.")
@click.option("--planted", default=10, show_default=True, help="Classes for each kind of cheat.")
@click.option("--games", default=200, show_default=True, help="For each bot.")
def main(honest: int, planted: int, games: int) -> None:
    alarms = sum(bool(flagged(f"honest {number}", games)) for number in range(honest))
    print(f"{alarms} of {honest} honest classes got a flag", flush=True)
    for cheat in CHEATS:
        found = [flagged(f"{cheat} {number}", games, cheat) for number in range(planted)]
        caught, others = sum(CHEAT in bots for bots in found), sum(bool(bots - {CHEAT}) for bots in found)
        print(f"A bot that {cheat}: found in {caught} of {planted}; another bot was flagged in {others}", flush=True)


if __name__ == "__main__":
    main()
