"""The time of each command and public function, at its usual size and at ten times that.

python -m benchmarks.commands [GROUP...] [--cpu]

Each command is a new process. Cold is the first run of all, which compiles the rules. The bots are ones that the
runner was not tuned on. With --cpu, the figure is the CPU time of all of a command's processes.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

CROPRL = str(Path(sys.executable).with_name("croprl"))
BOTS = Path(__file__).parent / "tuning" / "bots"  # each imports a module beside it
FIELD = "trader.py sceptic.py bluffer"

REPLAY = "g{n}/replays/game-00001.json.gz"
MONTHS = "--config months{n}.json"
PLAY = f"play grower.py {FIELD} --seed 1 --out g{{n}} {MONTHS}"
BATCH = "import croprl_league.rl as rl; e = rl.BatchEnv(1024 * {n}, 4); e.step(e.reset()[1]['action_mask'].argmax(-1))"


def python(code: str) -> str:
    return shlex.join(["-c", f"import croprl_league as crl; {code}"])


# In a group, later cases read what earlier ones wrote. {n} is 1, and then 10.
GROUPS = {
    "cold": {"cold: `play`": "play", "cold: `BatchEnv`": python(BATCH.format(n=1))},
    "start": {
        "`import croprl_league`": python(""),
        "`--help`": "--help",
        "`make` and `env.run`, 60 months": python("crl.make('croprl', dict(maxMonths=60 * {n})).run(['bluffer'] * 4)"),
        "`BatchEnv` to its first step, 1,024 games": python(BATCH),
    },
    "game": {
        "`play`, 60 months": PLAY,
        "`view` of that game": f"view {REPLAY} --out g{{n}}.html",
        "`verify`": f"verify {REPLAY}",
        "`accounts`": f"accounts {REPLAY}",
        "`debug`, to the end": f"debug {REPLAY} grower.py --seat 0",
        "`debug --take-over`": f"debug {REPLAY} trader.py --seat 0 --step 20 --take-over --no-pdb",
        "`review`, the first time, which compiles it": f"review {REPLAY.format(n=1)} --seat 0",
        "`review`": f"review {REPLAY} --seat 0",
        "`load_replay`, and every observation of a seat": python(
            f"r = crl.load_replay('{REPLAY}'); [r.observation(k, 1) for k in range(len(r))]"
        ),
        "`check`": f"check grower.py {MONTHS}",
        "`pack`": f"pack grower.py --out s{{n}}.tar.gz {MONTHS}",
        "`play --game kaggriculture`": "play --game kaggriculture",
    },
    "run": {
        "`eval` of four bots, 20 games": f"eval grower.py {FIELD} --diagnose --episodes {{n}}*20 --out e{{n}}",
        "`report` of that run": "report e{n}",
        "`export`": "export e{n}",
        "`export --table steps`": "export e{n} --table steps --out steps{n}.parquet",
        "`open_run`, and its tables": python("r = crl.open_run('e{n}'); r.standings, r.games, r.seats, r.diagnosis"),
        "`read_steps`": python("crl.read_steps('e{n}')"),
        "`evaluate` of a function, 20 games": python(
            "crl.evaluate([lambda obs: obs.legal_actions[-1], 'bluffer'], episodes=20 * {n}).standings"
        ),
    },
    "search": {
        "`compare`, until it decides": "compare grower.py trader.py --against sceptic.py bluffer --seed 1",
        "`tune`, 100 games": f"tune grower.py --param HUNGRY=0:1 --against {FIELD} --seed 1 --max-games {{n}}*100",
        "`bench --quick`": "bench grower.py --quick",
    },
    "lab": {
        "`lab add`, 4 bots": "lab add lab{n} {versions}",
        "`lab run`, 20 games": "lab run lab{n} --games {n}*20",
        "`lab show`": "lab show lab{n}",
    },
    "league": {
        "`league init`": "league init club",
        "`league invite`, 30 teams": "league invite club --list class{n}.csv",
        "`league submit`": "league submit club grower.py --team Ours",
        "`league run`, 20 games": "league run club --games {n}*20",
        "`league standings`": "league standings club",
        "`league integrity`": "league integrity club",
        "`league backup`": "league backup club copy",
    },
}


def prepare(folder: Path) -> None:
    shutil.copytree(BOTS, folder, dirs_exist_ok=True)
    for n in 1, 10:
        (folder / f"months{n}.json").write_text(f'{{"maxMonths": {60 * n}}}')
        (folder / f"class{n}.csv").write_text("team\n" + "".join(f"Team {n}-{k}\n" for k in range(30 * n)))


def words(arguments: str, n: int) -> Iterator[str]:
    versions = " ".join(f"grower.py@HUNGRY={k / 50}" for k in range(4 * n))
    for word in shlex.split(arguments.format(n=n, versions=versions)):
        yield str(n * int(word.partition("*")[2])) if word.startswith(f"{n}*") else word


def seconds(arguments: list[str], folder: Path, cpu: bool) -> str:
    clock = (lambda: sum(os.times()[2:4])) if cpu else time.perf_counter
    began = clock()
    command = [sys.executable if arguments[0] == "-c" else CROPRL, *arguments]
    ended = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ended.returncode:
        raise click.ClickException(f"{shlex.join(arguments)}: {ended.stderr}")
    return f"{clock() - began:.2f} s"


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--cpu", is_flag=True, help="For a busy machine.")
def main(groups: tuple[str, ...], cpu: bool) -> None:
    """Print a Markdown table. Without the group `cold`, the rules must have been compiled already."""
    with tempfile.TemporaryDirectory() as name:
        prepare(folder := Path(name))
        if not groups or "cold" in groups:
            os.environ["NUMBA_CACHE_DIR"] = str(folder / "cache")
        print("| what | usual | ten times |\n| --- | --- | --- |")
        for group in (group for group in GROUPS if group in groups or not groups):
            for label, arguments in GROUPS[group].items():
                times = [seconds([*words(arguments, n)], folder, cpu) for n in ((1, 10) if "{" in arguments else (1,))]
                print(f"| {label} | {' | '.join([*times, ''][:2])} |", flush=True)


if __name__ == "__main__":
    main()
