"""A hosted league's answers, for a terminal. They may come from any server, so all of their text is made safe."""

from typing import TYPE_CHECKING

import click

from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.league.results.formatting import amount
from croprl_league.progress import note
from croprl_league.runner.process.logs import remarks_in
from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.games.interface import Json

_LOG_LINES = 30


def print_validation(bot: "Json") -> None:
    validation = bot.get("validation", {})
    if bot["state"] == "failed":
        log = validation["log"].splitlines()[-_LOG_LINES:]
        click.echo("".join(f"  {printable(line[:300])}\n" for line in log), nl=False)
        return click.secho(f"It failed its validation game. {printable(validation['error'])}", fg="red")
    said = {"active": "It passed validation, and is on the ladder.", "validating": "It awaits its validation game."}
    click.echo(said.get(bot["state"], printable(f"It is {bot['state']}.")))
    if retired := bot.get("retired_bot"):
        click.echo(printable(f"It retired {retired['name']} v{retired['version']}."))
    note(map(printable, filter(None, [validation.get("warning")])))
    note(f"In that game: {printable(remark)}" for remark in remarks_in(validation.get("log") or ""))


def print_standings(board: "Json", as_json: bool) -> None:
    if as_json:
        return print_json(board)
    season = board["season"]
    stage = {"open": "open", "closed": "final standings"}.get(season["state"], "playing its final round")
    games = season["final_games" if season["state"] == "closed" else "ladder_games"]
    click.echo(printable(f"{season['name']} ({season['variant']}): {stage}, {games:,} games") + "\n")
    headings = "Rank", "Team", "Bot", "Id", "Rating", "95% interval", "Mean score", "Games", "Wins", "Failures"
    print_table(headings, ([printable(str(cell)) for cell in _cells(row)] for row in board["standings"]), left=3)
    if out := sorted({bot["team"] for bot in season.get("disqualified", ())}):
        click.echo(printable(f"Corrected after the close, without the games of the disqualified: {', '.join(out)}."))
    note([printable(board["notice"])] if board["notice"] else [])


def _cells(row: "Json") -> list[object]:
    bot = row["name"] if row["team_id"] is None else f"{row['name']} v{row['version']}"
    bot += "" if row["state"] == "active" else f" ({row['state']})"
    interval = "{:.0f} to {:.0f}".format(*row["rating_interval"]) if row["rating_interval"] else "-"
    figures = f"{row['rating']:.0f}", interval, amount(row["mean_score"]), row["games"], row["wins"], row["failures"]
    return [row["rank"], row["team"], bot, row["id"], *figures]
