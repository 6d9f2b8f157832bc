"""A health check for one bot: does it load, does it last, and would it play the same under Kaggle's own runner?"""

import codecs
from collections import Counter

import msgspec

from croprl_league.games import load_game
from croprl_league.games.interface import repeatable_bots
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.preflight import probe_bots, warnings
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.process.logs import remarks_in
from croprl_league.runner.results import Match, Result, SeatResult
from croprl_league.seeds import derive_seed

_HABITS = {
    "dunder_file": "It uses __file__, which env.run leaves undefined.",
    "late_import": "It imports its own module inside a function. env.run finds its modules only while main.py loads.",
    "own_modules": "It imports its own modules. Under env.run, two bots with modules of one name share the first.",
}
_DATA_FILES = "It has data files. Here it runs in its own folder, and under env.run in yours, so relative paths differ."
_BOM = "Its file starts with a byte order mark, which env.run can't load. Save it as UTF-8 without BOM."


class Checkup(msgspec.Struct):
    bot: str
    entry_point: str
    games: dict[str, SeatResult]  # the bot's own seat, by climate
    rival: str  # the bot in the other seats
    rival_scores: dict[str, float | None]  # the best of theirs, by climate
    slowest_step: float  # seconds, with its loading
    peak_memory: int  # bytes
    illegal_actions: dict[str, int]
    refusals: list[str]  # the first few, in the game's words
    repeats: bool  # whether one seed, played twice, gave one score
    warnings: list[str]
    kaggle_differences: list[str]


def check_bot(executor: Executor, conditions: Conditions, bot: Bot) -> Checkup:
    (probe,) = probe_bots(executor, conditions, [bot])
    game = load_game(conditions.game)
    steady = repeatable_bots(game)
    rival = load_bot("starter" if "starter" in steady else steady[0], game) if steady else bot
    seated = (bot, *[rival] * (conditions.players - 1))
    matches = [
        Match(game.name, settings, derive_seed(conditions.seed, climate), seated, replay=False, inspect=True)
        for climate, settings in conditions.climates.items()
    ]
    results = dict(play_all(executor, enumerate([*matches, matches[0]])))
    *seats, again = (results[index].seats[0] for index in sorted(results))

    differences = [_HABITS[habit] for habit in probe.habits if habit in _HABITS]
    differences += sorted({caveat for seat in seats for caveat in seat.caveats})
    differences += [_BOM] * bot.files[ENTRY].startswith(codecs.BOM_UTF8)
    differences += [_DATA_FILES] * any(not name.lower().endswith((".py", ".md")) for name in bot.files)
    return Checkup(
        bot=bot.name,
        entry_point=f"{probe.entry} in {bot.entry_label}",
        games=dict(zip(conditions.climates, seats, strict=True)),
        rival=rival.name,
        rival_scores={climate: _best_rival(results[index]) for index, climate in enumerate(conditions.climates)},
        slowest_step=max(seat.slowest_step for seat in seats),
        peak_memory=max(seat.peak_memory for seat in seats),
        illegal_actions=dict(sum((Counter(seat.illegal) for seat in seats), Counter[str]())),
        refusals=remarks_in("\n".join(seat.log for seat in seats)),
        repeats=again.score == seats[0].score,
        warnings=warnings([bot], [probe]),
        kaggle_differences=differences,
    )


def _best_rival(result: Result) -> float | None:
    return max((seat.score for seat in result.seats[1:] if seat.score is not None), default=None)
