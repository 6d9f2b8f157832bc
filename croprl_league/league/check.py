"""A health check for one bot: does it load, does it last, and would it play the same under Kaggle's own runner?"""

from collections import Counter
from itertools import product

import msgspec

from croprl_league.games import load_game
from croprl_league.games.interface import repeatable_bots
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.preflight import probe_bots, warnings
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.process.logs import remarks_in
from croprl_league.runner.results import Match, Probe, SeatResult
from croprl_league.runner.trials.proof import bom_warnings
from croprl_league.seeds import derive_seed

_HABITS = {
    "dunder_file": "It uses __file__, which env.run leaves undefined.",
    "late_import": "It imports its own module inside a function. env.run finds its modules only while main.py loads.",
    "own_modules": "It imports its own modules. Under env.run, two bots with modules of one name share the first.",
}
_DATA_FILES = "It has data files. Here it runs in its own folder, and under env.run in yours, so relative paths differ."


class Checkup(msgspec.Struct):
    bot: str
    entry_point: str
    passed: bool  # whether it finished every game
    seed: int  # it plays the same games again
    games: dict[str, SeatResult]  # the bot's own result. A climate's first game has its name, others "glut, seat 1"
    seats: dict[str, int]  # where it sat, by game
    rival: str  # the bot in the other seats
    rival_scores: dict[str, float | None]  # the best of theirs, by game
    slowest_step: float  # seconds, with its loading
    peak_memory: int  # bytes
    illegal_actions: dict[str, int] | None  # by reason; None if the game doesn't count them
    fallbacks: dict[str, int]  # by reason
    refusals: list[str]  # the first few, in the game's words
    repeats: bool | None  # whether one seed, played twice, gave one score; None if the game itself can't repeat
    warnings: list[str]
    kaggle_differences: list[str]


def check_bot(executor: Executor, conditions: Conditions, bot: Bot) -> Checkup:
    (probe,) = probe_bots(executor, conditions, [bot])
    game = load_game(conditions.game)
    rival_name = game.starter or next(iter(repeatable_bots(game)), None)
    rival = load_bot(rival_name, game) if rival_name else bot
    sittings = _sittings(list(conditions.climates), conditions.players, game.seats_differ)
    matches = [
        Match(
            game.name,
            conditions.climates[climate],
            derive_seed(conditions.seed, climate),
            tuple(bot if seat == own else rival for seat in range(conditions.players)),
            replay=False,
            inspect=True,
        )
        for climate, own in sittings.values()
    ]
    played = dict(play_all(executor, enumerate([*matches, matches[0]])))
    *results, again = (played[index] for index in sorted(played))
    seats = {name: seat for name, (_, seat) in sittings.items()}
    rivals = {name: list(result.seats) for name, result in zip(sittings, results, strict=True)}
    games = {name: rivals[name].pop(seat) for name, seat in seats.items()}

    own = list(games.values())
    illegal = sum((Counter(seat.illegal) for seat in own), Counter[str]())
    return Checkup(
        bot=bot.name,
        entry_point=f"{probe.entry} in {bot.entry_label}",
        passed=not any(seat.failure for seat in own),
        seed=conditions.seed,
        games=games,
        seats=seats,
        rival=rival.name,
        rival_scores={name: _best(others) for name, others in rivals.items()},
        slowest_step=max(seat.slowest_step for seat in own),
        peak_memory=max(seat.peak_memory for seat in own),
        illegal_actions=dict(illegal) if game.counts_illegal_actions else None,
        fallbacks=dict(sum((Counter(seat.fallbacks) for seat in own), Counter[str]())),
        refusals=remarks_in("\n".join(seat.log for seat in own)),
        repeats=None if game.why_unrepeatable else again.seats[0].score == own[0].score,
        warnings=warnings([bot], [probe], game) + _rival_failures(rivals),
        kaggle_differences=_kaggle_differences(bot, probe, own),
    )


def _sittings(climates: list[str], players: int, seats_differ: bool) -> dict[str, tuple[str, int]]:
    """By game, a climate and the bot's seat. Where seats are alike, a bot may still misread its own."""
    if seats_differ:
        pairs = list(product(climates, range(players)))
    else:
        pairs = [(climates[turn % len(climates)], turn % players) for turn in range(max(len(climates), players))]
    sittings: dict[str, tuple[str, int]] = {}
    for climate, seat in pairs:
        sittings[f"{climate}, seat {seat}" if climate in sittings else climate] = climate, seat
    return sittings


def _best(seats: list[SeatResult]) -> float | None:
    return max((seat.score for seat in seats if seat.score is not None), default=None)


def _rival_failures(rivals: dict[str, list[SeatResult]]) -> list[str]:
    failed = [(seat.bot, seat.failure) for seats in rivals.values() for seat in seats if seat.failure]
    return [f"Its rival {name} failed, which may have cut games short: {one.message}" for name, one in failed[:1]]


def _kaggle_differences(bot: Bot, probe: Probe, seats: list[SeatResult]) -> list[str]:
    differences = [_HABITS[habit] for habit in probe.habits if habit in _HABITS]
    differences += sorted({caveat for seat in seats for caveat in seat.caveats})
    differences += bom_warnings(bot)
    return differences + [_DATA_FILES] * any(not name.lower().endswith((".py", ".md")) for name in bot.files)
