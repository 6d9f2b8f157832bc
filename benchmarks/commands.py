"""Wall time of each command and entry point, at its usual size and at ten times that.

Run: python -m benchmarks.commands. Each is a new process. Cold is the first run of all, which compiles the rules.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

CROPRL = [str(Path(sys.executable).with_name("croprl"))]

REPLAY = "replays/game-00001.json.gz"
RUN = "import croprl_league; croprl_league.make(configuration={{'maxMonths': {}}}).run(['starter'] * 4)"
BATCH = "import croprl_league.rl as rl; e = rl.BatchEnv({}, 4); e.step(e.reset()[1]['action_mask'].argmax(-1))"
LONG = "--config '{\"maxMonths\": 600}'"

# A label, then the usual and the large form. Later ones read what earlier ones wrote.
CASES = [
    ("import croprl_league", "-c 'import croprl_league'", ""),
    ("--help", "--help", ""),
    ("play, 60 and 600 months", "play --seed 1 --out g1", f"play --seed 1 --out g10 {LONG}"),
    ("view", f"view g1/{REPLAY} --out g1.html", f"view g10/{REPLAY} --out g10.html"),
    ("verify", f"verify g1/{REPLAY}", f"verify g10/{REPLAY}"),
    ("check", "check baseline", f"check baseline {LONG}"),
    (
        "eval of four bots, 20 and 200 games",
        *(f"eval champion cartel baseline starter --diagnose --episodes {20 * n} --out e{n}" for n in (1, 10)),
    ),
    ("report", "report e1", "report e10"),
    ("export", "export e1", "export e10"),
    ("compare, until it decides", "compare baseline starter --seed 1", ""),
    ("play --game kaggriculture", "play --game kaggriculture", ""),
    ("league init", "league init club", ""),
    ("league submit", "league submit club mybot.py --team Ours", ""),
    ("league run, 20 and 200 games", "league run club --games 20", "league run club --games 200"),
    ("league standings", "league standings club", ""),
    ("make and env.run, 60 and 600 months", *(shlex.join(["-c", RUN.format(n)]) for n in (60, 600))),
    (
        "BatchEnv to its first step, 1,024 and 10,240 games",
        *(shlex.join(["-c", BATCH.format(n)]) for n in (1024, 10240)),
    ),
]


def seconds(arguments: str, folder: str, cache: str) -> str:
    if not arguments:
        return ""
    command = [*([sys.executable] if arguments.startswith("-c") else CROPRL), *shlex.split(arguments)]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True, capture_output=True)
    return f"{time.perf_counter() - start:.2f} s"


@click.command()
def main() -> None:
    """Print a Markdown table."""
    with tempfile.TemporaryDirectory() as folder:
        cache = f"{folder}/cache"
        Path(folder, "mybot.py").write_text("def agent(obs):\n    return 'WAIT'\n")
        print("| what | usual | ten times |\n| --- | --- | --- |")
        print(f"| cold: play | {seconds('play', folder, cache)} | |")
        print(f"| cold: BatchEnv | {seconds(CASES[-1][1], folder, cache)} | |")
        for label, usual, large in CASES:
            print(f"| {label} | {seconds(usual, folder, cache)} | {seconds(large, folder, cache)} |", flush=True)


if __name__ == "__main__":
    main()
