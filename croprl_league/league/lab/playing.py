"""Plays a lab's games, and stores each as it finishes."""

from collections.abc import Iterator
from dataclasses import replace

from cachetools import LRUCache, cached

from croprl_league.errors import InputError, command_line
from croprl_league.games.interface import Game, repeatable_bots
from croprl_league.league.bot_copies import kept_bot
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.lab.ladder import LabLadder, Table
from croprl_league.league.lab.members import add_member, lab_conditions, members
from croprl_league.league.options import MachineOptions, environment_from, trusted_digests
from croprl_league.league.results.seats import PART_GAMES, pack_seats
from croprl_league.league.results.standings import ANCHORS
from croprl_league.league.runs.playing import telling_how_to_go_on
from croprl_league.league.runs.resuming import game_under_same_rules
from croprl_league.league.store import MAIN_SERIES, Store
from croprl_league.progress import note, with_progress
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.limits import BOT_BYTES
from croprl_league.runner.results import Match


def play_lab(
    store: Store, executor: Executor, games: int | None, replays: bool, mix_families: bool, options: MachineOptions
) -> None:
    """The caller holds the folder's lock. For `games`, see `LabLadder.tables`."""
    conditions = lab_conditions(store)
    game, players = game_under_same_rules(store.folder, conditions), conditions.players
    ladder = LabLadder(store, conditions, mix_families)
    _fill_the_table(store, game, ladder.missing_sides())
    if store.fact(ANCHORS) is None:
        store.set_fact(ANCHORS, [one.id for one in members(store) if not one.retired])
    environment = environment_from(options)
    trusted = trusted_digests({one.name: one.digest for one in members(store)}, game, options)

    @cached(LRUCache(4 * BOT_BYTES, lambda bot: sum(map(len, bot.files.values()))))
    def bot(bot_id: int) -> Bot:
        kept = kept_bot(store, bot_id, game)
        assert kept
        return replace(kept, trusted=kept.digest in trusted, environment=environment)

    def matches() -> Iterator[tuple[tuple[Table, int, list[int]], Match[Bot]]]:
        for table in ladder.tables(games):
            for number, start in enumerate(range(0, len(table.bots), players), table.first_number):
                ids, settings = table.bots[start : start + players], conditions.climates[table.climate]
                yield (table, number, ids), Match(game.name, settings, table.seed, tuple(map(bot, ids)), replays)

    results = with_progress(play_all(executor, matches()), games or ladder.expected_games())
    with telling_how_to_go_on("lab", "run", store.folder):
        for (table, number, ids), result in results:
            store.add_game(number, ids, result, table.series)
            table.scores += zip(ids, (seat.score for seat in result.seats), strict=True)
            if len(table.scores) == len(table.bots):
                ladder.record(table)
            if number % PART_GAMES == 0:
                pack_seats(store, MAIN_SERIES)


def _fill_the_table(store: Store, game: Game, missing: int) -> None:
    """With bundled bots that the lab has never had."""
    if not missing:
        return
    present = members(store)
    bundled = [load_bot(name, game) for name in dict.fromkeys([*game.showcase, *repeatable_bots(game)])]
    spare = [bot for bot in bundled if all(bot.digest != one.digest for one in present)][:missing]
    if len(spare) < missing or all(one.retired for one in present):
        add = command_line("lab", "add", store.folder, "BOT")
        raise InputError(
            f"A table needs {missing} more bots of other families. Add some with: {add}. "
            "Or let a family's members meet, with --mix-families."
        )
    added = [add_member(store, bot, bot, None, None)[0].name for bot in spare]
    retire = command_line("lab", "retire", store.folder, "NAME")
    note([f"Added {', '.join(added)} to fill the table. To stop one playing: {retire}"])
