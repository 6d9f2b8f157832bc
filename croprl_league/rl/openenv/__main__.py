"""python -m croprl_league.rl.openenv [BOT...]"""

import click
import uvicorn

from croprl_league.config.resolve import as_mapping
from croprl_league.config.validation import json_or_file
from croprl_league.errors import InputError
from croprl_league.rl.openenv.server import create_app

MAX_MESSAGE_BYTES = 2**20


@click.command()
@click.argument("bots", nargs=-1)
@click.option("--config", default="{}", metavar="JSON|FILE", help="The game's settings.")
@click.option("--climate", help="A climate's name or file.")
@click.option("--task", help="A task of the benchmark, for clients that name none.")
@click.option("--host", default="127.0.0.1", show_default=True, help="There is no login: mind who can reach it.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--max-sessions", type=click.IntRange(1), default=16, show_default=True)
@click.option("--no-sandbox", is_flag=True, help="Run bot files unconfined.")
def main(
    bots: tuple[str, ...],
    config: str,
    climate: str | None,
    task: str | None,
    host: str,
    port: int,
    max_sessions: int,
    no_sandbox: bool,
) -> None:
    """Serve CropRL to OpenEnv clients. Each plays alone, or against BOTS."""
    try:
        given = json_or_file(config, "--config")
        settings = {**as_mapping(given), **({"marketClimate": climate} if climate else {})}
        app = create_app(bots or None, settings, not no_sandbox, max_sessions, task)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    uvicorn.run(app, host=host, port=port, ws_max_size=MAX_MESSAGE_BYTES)


if __name__ == "__main__":
    main(prog_name="python -m croprl_league.rl.openenv")
