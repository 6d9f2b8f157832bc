"""Exporting replays' steps, against the same table made with json and pandas; and memory over many games.

python -m benchmarks.steps [REPLAY...] [--games 10000]
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import pandas

import croprl_league as crl

# getrusage would count the memory that the process had from this one before it started.
EXPORT_MANY = """import croprl_league as crl
crl.export_steps("many", "many.parquet")
print(open("/proc/self/status").read())"""


def with_json_and_pandas(paths: list[Path], out: Path) -> None:
    frames = []
    for path in paths:
        episode = json.loads(gzip.decompress(path.read_bytes()))
        schema, rows = episode["specification"]["observation"], []
        shared = [key for key, field in schema.items() if field.get("shared")]
        for step, (now, after) in enumerate(zip(episode["steps"], episode["steps"][1:], strict=False)):
            for seat, (own, then) in enumerate(zip(now, after, strict=True)):
                if own["status"] == "ACTIVE":
                    seen = own["observation"] | {key: now[0]["observation"].get(key) for key in shared}
                    row = {f"obs_{key}": seen[key] for key in seen if not schema.get(key, {}).get("hidden")}
                    row = {key: json.dumps(one) if isinstance(one, dict | list) else one for key, one in row.items()}
                    row |= {"replay": path.name, "step": step, "seat": seat, "action": json.dumps(then["action"])}
                    row |= {"events": json.dumps(then["info"].get("events")), "status": then["status"]}
                    rows.append(row | {"score": then["reward"], "final_score": episode["rewards"][seat]})
        frames.append(pandas.DataFrame(rows))
    pandas.concat(frames).to_parquet(out, compression="zstd")


def ratio(paths: list[Path], folder: Path) -> str:
    best = [float("inf")] * 2
    for _ in range(3):
        for index, export in enumerate((crl.export_steps, with_json_and_pandas)):
            start = time.process_time()
            export(paths, folder / "steps.parquet")
            best[index] = min(best[index], (time.process_time() - start) / len(paths))
            (folder / "steps.parquet").unlink()
    return f"{1000 * best[0]:.1f} ms a game, against {1000 * best[1]:.1f}: {best[1] / best[0]:.1f} times as fast"


@click.command()
@click.argument("replays", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--games", default=10_000, help="For the memory figure, as copies of 20 real ones.")
def main(replays: tuple[Path, ...], games: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = crl.evaluate(["champion", "cartel", "baseline", "starter"], episodes=20, seed=1, out=folder / "run")
        paths = list(map(Path, run.games.replay))
        print(f"CropRL, four seats: {ratio(paths, folder)}")
        for path in replays:
            print(f"{path.name}: {ratio([path] * 3, folder)}")
        (folder / "many").mkdir()
        for number in range(games):
            (folder / f"many/{number}.json.gz").symlink_to(paths[number % len(paths)])
        start = time.perf_counter()
        status = subprocess.check_output([sys.executable, "-c", EXPORT_MANY], cwd=folder, text=True)
        peak = int(status.partition("VmHWM:")[2].split()[0]) / 1e3
        print(f"{games:,} games: {time.perf_counter() - start:.0f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
