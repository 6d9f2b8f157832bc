"""croprl play: one game, as a page to open."""

from itertools import cycle, islice
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table, warn
from croprl_league.errors import InputError
from croprl_league.league.results.formatting import amount

_SHOWCASE = ("champion", "cartel", "baseline", "starter")


@click.command("play", epilog=shared.BOT_HELP)
@click.argument("sources", metavar="[BOT]...", nargs=-1)
@click.option("--steps", type=int, metavar="N", help="Kaggle's episodeSteps: cut the game after N - 1 steps.")
@shared.game_options
@shared.sandbox_option
@shared.out_option
@shared.json_option
def command(sources: tuple[str, ...], steps: int | None, as_json: bool, **options: Any) -> None:
    """Play one game and write its replay as a page. Bots sit in the order given; with no BOT, bundled bots play."""
    from croprl_league.cli.printing import summary
    from croprl_league.games import load_game
    from croprl_league.league import preflight, runs
    from croprl_league.league.executors.interface import play_all
    from croprl_league.league.results.export import game_json
    from croprl_league.runner.bots.bot import load_bots
    from croprl_league.runner.results import Match

    game = load_game(options["game"])
    if len(sources) in game.seat_counts and not options["variant"]:
        options["players"] = options["players"] or len(sources)
    conditions = shared.conditions_from(options, len(sources) or None, episodeSteps=steps)
    if len(conditions.climates) > 1:
        raise InputError("play takes one climate. eval takes several.")
    if len(sources) > conditions.players:
        raise InputError(f"There are {len(sources)} bots and only {conditions.players} seats. eval takes any number.")
    bundled = sorted(game.bundled_bots(), key=lambda name: (*_SHOWCASE, name).index(name))
    bots = load_bots(islice(cycle(sources or bundled), conditions.players), game)
    runs.check_unused(options["out"])

    (settings,) = conditions.climates.values()
    with shared.executor_from(options) as executor:
        warn(preflight.warnings(bots, preflight.probe_bots(executor, conditions, bots)))
        ((_, result),) = play_all(executor, [(1, Match(game.name, settings, conditions.seed, tuple(bots)))])
    with runs.new_store(options["out"]) as store:
        store.add_game(1, [store.add_bot(bot.name, bot.digest) for bot in bots], result)
        (stored,) = store.games()
        page = summary.write_page(store, stored)
        summary.print_failures(store)
        if as_json:
            return print_json(game_json(store, stored) | {"page": str(page.absolute())})

    totals = [seat.accounts.get("totals", {}) for seat in result.seats]
    parts = [name for name in ("profit", "penalties") if name in totals[0]]
    print_table(
        ["Seat", "Bot", "Status", "Score", *map(str.capitalize, parts), "Illegal actions"],
        [
            (
                index,
                seat.bot,
                seat.status,
                amount(seat.score),
                *(amount(total[part]) for part in parts),
                sum(seat.illegal.values()),
            )
            for index, (seat, total) in enumerate(zip(result.seats, totals, strict=True))
        ],
        left=3,
    )
    click.echo(f"\n{result.steps} steps, {result.climate} climate, seed {result.seed}")
    for seat in stored.seats:
        if seat.details.log:
            click.echo(f"Log:    {store.folder / seat.details.log}")
    click.echo(f"Replay: {store.folder / str(stored.replay)}\nWatch:  {page}")
