"""What `eval` prints when its games are done."""

from collections import Counter
from pathlib import Path

import click

from croprl_league.cli.output import amount, print_json, print_table
from croprl_league.games.interface import Json
from croprl_league.kaggle.pages import replay_page
from croprl_league.league.runs import stored_plan
from croprl_league.league.standings import standings
from croprl_league.league.store import Store, StoredGame
from croprl_league.runner.replays import read_replay

_FAILURES_SHOWN = 10


def print_run_json(store: Store) -> None:
    head = {
        "standings": standings(store),
        "seed": stored_plan(store).conditions.seed,
        "folder": str(store.folder.absolute()),
    }
    print_json(head, games=(game_json(store, game) for game in store.games()))


def game_json(store: Store, game: StoredGame) -> Json:
    def path(name: str | None) -> str | None:
        return name and str(store.folder.absolute() / name)

    return {
        "seed": game.seed,
        "climate": game.climate,
        "bots": [seat.bot for seat in game.seats],
        "scores": [seat.score for seat in game.seats],
        "statuses": [seat.status for seat in game.seats],
        "errors": [seat.details.failure and seat.details.failure.message for seat in game.seats],
        "logs": [path(seat.details.log) for seat in game.seats],
        "replay": path(game.replay),
    }


def print_run(store: Store) -> None:
    rows = [(row.bot, amount(row.rating), amount(row.mean_score), row.games, row.failures) for row in standings(store)]
    print_table(["Bot", "Rating", "Mean score", "Games", "Failures"], rows)
    click.echo(f"\nResults: {store.folder} (--seed {stored_plan(store).conditions.seed} plays these games again)")
    if (store.folder / "logs").is_dir():
        click.echo(f"Logs:    {store.folder / 'logs'}")
    if (first := next(store.games())).replay:
        click.echo(f"Watch:   {write_page(store, first)}")


def print_failures(store: Store) -> None:
    """Each distinct failure once, on standard error, with where to look."""
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    for game in store.games_where("g.id IN (SELECT game FROM seats WHERE score IS NULL)"):
        for seat in game.seats:
            if failure := seat.details.failure:
                counts[seat.bot, failure.message] += 1
                log = f", log {store.folder / seat.details.log}" if seat.details.log else ""
                examples.setdefault((seat.bot, failure.message), f"seed {game.seed}, step {failure.step - 1}{log}")
    for (bot, message), count in counts.most_common(_FAILURES_SHOWN):
        click.secho(f"{bot} forfeited {count} game{'s' * (count > 1)}. {message}", err=True, fg="red")
        click.echo(f"  First: {examples[bot, message]}", err=True)
    if len(counts) > _FAILURES_SHOWN:
        click.echo(f"{len(counts) - _FAILURES_SHOWN} other failures are not shown; --json lists all.", err=True)


def write_page(store: Store, game: StoredGame) -> Path:
    """A stored game's replay as a page, under pages/."""
    replay = store.folder / str(game.replay)
    page = store.folder / "pages" / replay.name.replace(".json.gz", ".html")
    page.parent.mkdir(exist_ok=True)
    page.write_text(replay_page(read_replay(replay)), encoding="utf-8")
    return page
