"""Prints the balance tables as Markdown."""

import click

from benchmarks.balance.claims import CLAIMS, beats_strangers, standings

HELD_OUT_SEED = 1_000_000


def print_row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def print_header(*cells: str) -> None:
    print_row(*cells)
    click.echo("|" + "---|" * len(cells))


@click.command()
@click.argument("claims", nargs=-1, type=click.Choice(list(CLAIMS)))
@click.option(
    "--seeds",
    "count",
    type=click.IntRange(8, HELD_OUT_SEED),
    default=40,
    show_default=True,
    help="Seeds for a measure.",
)
@click.option("--tuning", is_flag=True, help="Leave the held-out seeds and opponents alone. Use this while you tune.")
def main(claims: tuple[str, ...], count: int, tuning: bool) -> None:
    """Measure these CLAIMS about the game's balance, or all of them and each bot's standing."""
    if tuning and beats_strangers.__name__ in claims:
        raise click.UsageError("beats_strangers plays the held-out opponents, so it can't be run with --tuning.")
    first = 0 if tuning else HELD_OUT_SEED
    seeds = range(first, first + count)
    print_header("claim", "measure", "result", "target", "verdict")
    for name in claims or CLAIMS:
        if not (tuning and CLAIMS[name] is beats_strangers):
            for index, finding in enumerate(CLAIMS[name](seeds)):
                print_row("" if index else name.replace("_", " "), *finding)
    if not claims:
        click.echo()
        print_header("bot", "alone", "four copies", "beside three baselines")
        for row in standings(seeds):
            print_row(*row)


if __name__ == "__main__":
    main()
