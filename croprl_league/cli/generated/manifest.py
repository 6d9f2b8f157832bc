"""Generates manifest.json and the tables in RULES.md from the code."""

import ast
import json
from dataclasses import asdict
from pathlib import Path

import click

from croprl_league import paths
from croprl_league.errors import InputError
from croprl_league.games import FEATURED_GAMES, load_game
from croprl_league.games.interface import Game, Json

FORMAT_VERSION = 1


def manifest() -> Json:
    from croprl_league.config.climates import FILE_SCHEMA, bundled_climates

    return {
        "format_version": FORMAT_VERSION,
        "games": {name: _describe(load_game(name)) for name in FEATURED_GAMES},
        "climates": {name: climate.get("description", "") for name, climate in bundled_climates().items()},
        "climate_file_schema": FILE_SCHEMA,
    }


def _describe(game: Game) -> Json:
    return {
        "version": game.version,
        "players": list(game.seat_counts),
        "configuration_schema": {"type": "object", "properties": game.settings_schema(), "additionalProperties": False},
        "variants": {name: asdict(variant) for name, variant in game.variants().items()},
        "bots": {name: _summary(source) for name, source in game.bundled_bots().items()},
    }


def _summary(source: bytes) -> str:
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]


def stale_files(folder: Path) -> dict[Path, str]:
    """Each generated file in `folder` that differs from what the code says, with the text that it should have."""
    from croprl_league.cli.generated.rulebook import (
        with_fresh_tables,  # it plays a game, which --help need not wait for
    )

    rulebook = folder / "RULES.md"
    if not rulebook.is_file():
        raise InputError(f"{rulebook} is missing. Only its tables are generated, so restore it first.")
    fresh = {
        folder / "manifest.json": json.dumps(manifest(), indent=2, ensure_ascii=False) + "\n",
        rulebook: with_fresh_tables(rulebook.read_text("utf-8")),
    }
    return {path: text for path, text in fresh.items() if not path.is_file() or path.read_text("utf-8") != text}


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit with status 1 if a file is out of date.")
def build_manifest(check: bool) -> None:
    """Generate manifest.json and the tables in RULES.md."""
    try:
        stale = stale_files(paths.BUNDLED)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    if not stale:
        click.echo("manifest.json and RULES.md are up to date.")
    elif check:
        names = " and ".join(path.name for path in stale)
        raise click.ClickException(f"Out of date: {names}. Run python tools/build_manifest.py.")
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8", newline="\n")
        click.echo(f"Wrote {path}.")
