"""Standings, comparisons and diagnoses as tables for a terminal."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from croprl_league.cli.printing.output import print_table
from croprl_league.games import load_game
from croprl_league.league.results import formatting, statement
from croprl_league.league.results.formatting import amount, estimate, plus_minus, span
from croprl_league.league.store import StoredGame

if TYPE_CHECKING:
    from croprl_league.league.comparison import Comparison
    from croprl_league.league.results.diagnosis import Diagnosis
    from croprl_league.league.results.standings import ClimateScore, Ranking

MOST_HEAD_TO_HEAD = 12  # bots; the report takes more
_MOST_CLOSE_CALLS = 8
_RIVALS_IN_A_TABLE = 3


def print_standings(ranking: "Ranking", marks: Mapping[str, str] = {}) -> None:
    """`marks` are words to put after some bots' names."""
    fallbacks = any(row.fallbacks for row in ranking.standings)
    print_table(
        [
            "Bot",
            "Rating",
            "95%",
            "Mean score",
            "95%",
            "Lead on next",
            "Games",
            "Wins",
            "Failures",
            "Illegal",
            *["Fallbacks"] * fallbacks,
            "Slowest step",
        ],
        [
            (
                row.bot + marks.get(row.bot, ""),
                f"{row.rating:,.0f}",
                plus_minus(row.rating_interval, whole=True),
                amount(row.mean_score),
                plus_minus(row.score_interval),
                estimate(row.lead, row.lead_interval, "+"),
                *(f"{count:,}" for count in (row.games, row.wins, row.failures)),
                formatting.illegal(row.illegal_actions),
                *[f"{row.fallbacks:,}"] * fallbacks,
                formatting.duration(row.slowest_step),
            )
            for row in ranking.standings
        ],
    )
    for line in formatting.token_counts(ranking):
        click.echo(line)


def print_close_calls(ranking: "Ranking", remedy: str = "More --episodes") -> None:
    if close_calls := formatting.close_calls(ranking):
        click.echo("\n" + "\n".join(close_calls[:_MOST_CLOSE_CALLS]))
        rest = len(close_calls[_MOST_CLOSE_CALLS:])
        click.echo(f"Nor can {formatting.counted(rest, 'more pair')}. " * bool(rest) + f"{remedy} may settle it.")


def print_breakdowns(ranking: "Ranking") -> None:
    """By climate, and by opponent."""
    rows = ranking.standings
    if len(rows[0].climates) > 1:
        click.echo()
        print_table(["Mean score", *rows[0].climates], [(row.bot, *map(_mean, row.climates.values())) for row in rows])
    if 1 < len(rows) <= MOST_HEAD_TO_HEAD:
        click.echo()
        shares = [
            [f"{won / met:.0%}" if met else "-" for won, met in zip(points, meetings, strict=True)]
            for points, meetings in zip(ranking.points, ranking.meetings(), strict=True)
        ]
        names = [row.bot for row in rows]
        print_table(["Finished above", *names], [(name, *line) for name, line in zip(names, shares, strict=True)])


def print_seats(game_name: str, game: StoredGame) -> None:
    parts = [statement.score_parts(game_name, seat.details.accounts) for seat in game.seats]
    counted = load_game(game_name).counts_illegal_actions
    fallbacks = any(seat.details.fallbacks for seat in game.seats)
    print_table(
        ["Seat", "Bot", "Status", "Score", *parts[0], "Illegal actions", *["Fallbacks"] * fallbacks],
        [
            (
                *(index, seat.bot, seat.status, amount(seat.score), *map(amount, own.values())),
                formatting.illegal(sum(seat.details.illegal.values()) if counted else None),
                *[f"{sum(seat.details.fallbacks.values()):,}"] * fallbacks,
            )
            for index, (seat, own) in enumerate(zip(game.seats, parts, strict=True))
        ],
        left=3,
    )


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
            click.echo(f"\nA gap is a bot's figure minus {winner.bot}'s. {statement.legend(winner)}")
    else:
        click.echo("\nThere are no accounts to show: this game keeps none, or no bot finished.")
    for diagnosis in diagnoses:
        click.echo(f"\n{diagnosis.bot}: {statement.leaks(diagnosis)}".rstrip())
        for game in diagnosis.worst_games:
            outcome = "forfeit" if game.score is None else amount(game.score)
            click.echo(f"  Worst: {outcome:>8}  {game.replay or f'seed {game.seed}, {game.climate} climate'}")
    if any(game.replay for diagnosis in diagnoses for game in diagnosis.worst_games):
        click.echo("\nThose are each bot's lowest scores. To watch one: croprl view FILE")


def _mean(score: "ClimateScore") -> str:
    return estimate(score.mean_score, score.score_interval)


def _print_statement(diagnoses: Sequence["Diagnosis"]) -> None:
    """The first bot's column, and then each other's with its gap to the first."""
    rows = []
    for title, lines in statement.statement(diagnoses).items():
        rows.append([title])
        for label, (first, *others), _ in lines:
            cells = [cell for other in others for cell in (amount(other), amount(statement.gap(other, first), "+"))]
            rows.append([f"  {label}", amount(first), *cells])
    click.echo()
    headings = [heading for diagnosis in diagnoses[1:] for heading in (diagnosis.bot, "gap")]
    print_table(["Mean of a game", diagnoses[0].bot, *headings], rows)
