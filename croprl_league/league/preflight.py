"""Loads each bot before any game is played."""

from collections.abc import Sequence

from croprl_league.errors import InputError
from croprl_league.games.interface import Game
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.process.logs import refusals_in
from croprl_league.runner.results import Match, Probe, Result


def probe_bots(executor: Executor, conditions: Conditions, bots: Sequence[Bot]) -> list[Probe]:
    """Raises InputError for the first bot that won't load."""
    settings = next(iter(conditions.climates.values()))
    matches = [Match(conditions.game, settings, 0, (bot,)) for bot in bots]
    # The first goes alone, so that rules which need compiling are compiled by one worker, not by all.
    probes = [executor.probe(matches[0]).result()]
    if not probes[0].error:
        probes += [future.result() for future in [executor.probe(match) for match in matches[1:]]]
    for bot, probe in zip(bots, probes, strict=False):
        if probe.error:
            hints = [*_last_refusal(bot.name, probe.log), *hidden_variable_warnings(bot.name, probe.hidden_variables)]
            message = probe.error if probe.error.startswith(f"{bot.name}.") else f"{bot.name}: {probe.error}"
            raise InputError(" ".join([message, *hints, *bot.notes]))
    return probes


def warnings(bots: Sequence[Bot], probes: Sequence[Probe], game: Game | None = None) -> list[str]:
    """What to know of these bots before trusting their results."""
    lines = [game.why_unrepeatable] if game and game.why_unrepeatable else []
    for bot, probe in zip(bots, probes, strict=True):
        if probe.warning:
            lines.append(f"{bot.name}: {probe.warning}")
        if not bot.repeatable or "own_entropy" in probe.habits:
            lines.append(f"{bot.name} makes a random generator with no seed, so its games may not repeat under --seed.")
        lines += [f"{bot.name}: {note}" for note in bot.notes]
        lines += hidden_variable_warnings(bot.name, probe.hidden_variables)
    return lines


def game_warnings(result: Result) -> list[str]:
    """What only playing showed. The lines repeat from game to game, and those of `warnings`: show each once."""
    lines = []
    for seat in result.seats:
        lines += hidden_variable_warnings(seat.bot, seat.hidden_variables)
        lines += _last_refusal(seat.bot, seat.log) if seat.failure else []
    return lines


def hidden_variable_warnings(bot: str, names: Sequence[str]) -> list[str]:
    return [f"{bot} reads {name}, which is set but hidden from bots. To pass it in: --env {name}" for name in names]


def _last_refusal(bot: str, log: str) -> list[str]:
    """The log itself names no option, because a hosted league shows it to people who have none."""
    return [f"{line[:300]} If you trust {bot}, --trust {bot} lifts the sandbox." for line in refusals_in(log)[-1:]]
