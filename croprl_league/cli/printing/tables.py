"""Standings, comparisons and diagnoses as tables for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from croprl_league.cli.printing.output import print_table
from croprl_league.league.results import formatting
from croprl_league.league.results.formatting import amount, plus_minus, span

if TYPE_CHECKING:
    from croprl_league.league.comparison import Comparison
    from croprl_league.league.results.diagnosis import Diagnosis
    from croprl_league.league.results.standings import ClimateScore, Ranking

_MOST_HEAD_TO_HEAD = 12  # bots; the report takes more
_MOST_CLOSE_CALLS = 8
_RIVALS_IN_A_TABLE = 3


def print_standings(ranking: "Ranking") -> None:
    rows = ranking.standings
    print_table(
        ["Bot", "Rating", "95%", "Mean score", "95%", "Games", "Wins", "Failures", "Illegal", "Slowest step"],
        [
            (
                row.bot,
                f"{row.rating:,.0f}",
                plus_minus(row.rating_interval, whole=True),
                amount(row.mean_score),
                plus_minus(row.score_interval),
                *(f"{count:,}" for count in (row.games, row.wins, row.failures, row.illegal_actions)),
                formatting.duration(row.slowest_step),
            )
            for row in rows
        ],
    )
    if close_calls := formatting.close_calls(ranking):
        click.echo("\n" + "\n".join(close_calls[:_MOST_CLOSE_CALLS]))
        rest = len(close_calls[_MOST_CLOSE_CALLS:])
        click.echo(f"Nor can {formatting.counted(rest, 'more pair')}. " * bool(rest) + "More --episodes may settle it.")
    if len(rows[0].climates) > 1:
        click.echo()
        print_table(["Mean score", *rows[0].climates], [(row.bot, *map(_mean, row.climates.values())) for row in rows])
    if 1 < len(rows) <= _MOST_HEAD_TO_HEAD:
        click.echo()
        shares = [
            [f"{won / met:.0%}" if met else "-" for won, met in zip(points, meetings, strict=True)]
            for points, meetings in zip(ranking.points, ranking.meetings(), strict=True)
        ]
        names = [row.bot for row in rows]
        print_table(["Finished above", *names], [(name, *line) for name, line in zip(names, shares, strict=True)])


def print_contrasts(result: "Comparison") -> None:
    print_table(
        [f"{result.new} minus {result.old}", "Seeds", "Score", "95%", "Placing (lower is better)", "95%"],
        [
            (
                name,
                f"{part.seeds:,}",
                *(amount(part.score.difference, "+"), span(part.score.interval)),
                *(amount(part.placing.difference, "+"), span(part.placing.interval)),
            )
            for name, part in formatting.contrasts(result)
        ],
    )


def print_diagnoses(diagnoses: Sequence["Diagnosis"]) -> None:
    if with_accounts := [diagnosis for diagnosis in diagnoses if diagnosis.accounts]:
        winner, *rivals = with_accounts
        for start in range(0, len(rivals) or 1, _RIVALS_IN_A_TABLE):
            _print_statement([winner, *rivals[start : start + _RIVALS_IN_A_TABLE]])
        if rivals:
            click.echo(f"\nA gap is a bot's figure minus {winner.bot}'s. Under 'Lost to', more is worse.")
    else:
        click.echo("\nThere are no accounts to show: this game keeps none, or no bot finished.")
    for diagnosis in diagnoses:
        click.echo(f"\n{diagnosis.bot}: {formatting.leaks(diagnosis)}".rstrip())
        for game in diagnosis.worst_games:
            outcome = "forfeit" if game.score is None else amount(game.score)
            click.echo(f"  Worst: {outcome:>8}  {game.replay or f'seed {game.seed}, {game.climate} climate'}")
    if any(game.replay for diagnosis in diagnoses for game in diagnosis.worst_games):
        click.echo("\nThose are each bot's lowest scores. To watch one: croprl view FILE")


def _mean(score: "ClimateScore") -> str:
    return "-" if score.mean_score is None else f"{amount(score.mean_score)} {plus_minus(score.score_interval)}"


def _print_statement(diagnoses: Sequence["Diagnosis"]) -> None:
    """The first bot's column, and then each other's with its gap to the first."""
    rows = []
    for title, lines in formatting.statement(diagnoses).items():
        rows.append([title])
        for label, (first, *others), _ in lines:
            cells = [cell for other in others for cell in (amount(other), amount(other - first, "+"))]
            rows.append([f"  {label}", amount(first), *cells])
    click.echo()
    headings = [heading for diagnosis in diagnoses[1:] for heading in (diagnosis.bot, "gap")]
    print_table(["Mean of a game", diagnoses[0].bot, *headings], rows)
