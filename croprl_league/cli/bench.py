"""croprl bench: a bot's score on the benchmark's suite."""

from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table

if TYPE_CHECKING:
    from croprl_league.api.benching import Benchmark


@click.command("bench", epilog=shared.BOT_HELP)
@click.argument("bot", required=False)
@click.option("--quick", is_flag=True, help="15 short games, with time for a language model.")
@click.option("--step-seconds", type=float, metavar="S", help="Time for a step.  [default: 1, or 120 with --quick]")
@shared.executor_options
@shared.keeping_options(replays="none, or all with --quick")
@shared.json_option
def command(bot: str | None, as_json: bool, **options: Any) -> None:
    """Score a bot on a fixed suite of tasks: 0 is doing nothing, and 1 is the reference champion."""
    import msgspec

    from croprl_league.api.benching import bench

    run = bench(bot, **shared.given(options))
    if as_json:
        return print_json(msgspec.structs.asdict(run.result) | {"folder": str(run.folder.absolute())})
    print_benchmark(run)


def print_benchmark(run: "Benchmark") -> None:
    from croprl_league.league.results.formatting import amount
    from croprl_league.league.store import REPORT_NAME

    result = run.result
    counts = [name for name in ("failures", "fallbacks") if getattr(result, name)]
    print_table(
        ["Task", "Score", "95%", "Rupees", "Reference", "Village total", "Gini", *map(str.title, counts)],
        [
            (
                *(task.task, f"{task.score:z.2f}", f"±{task.interval[1] - task.score:.2f}"),
                *(amount(round(rupees)) for rupees in (task.mean_score, task.reference_score)),
                *(("", "") if task.gini is None else (amount(task.village_total), f"{task.gini:.2f}")),
                *(f"{getattr(task, name):,}" for name in counts),
            )
            for task in result.tasks
        ],
    )
    click.secho(f"\n{result.headline}", bold=True)
    click.echo(f"That is the interquartile mean of {result.games} games: 0 is doing nothing, and 1 is the reference.")
    if result.prompt_tokens or result.completion_tokens:
        click.echo(f"It used {result.prompt_tokens:,} prompt and {result.completion_tokens:,} completion tokens.")
    click.echo(f"\nResults: {run.folder}\nReport:  {run.folder / REPORT_NAME}")
