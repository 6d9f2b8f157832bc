"""The README's first command from nothing, here and at a release, in turn: new clones, empty package caches.

Run: python -m benchmarks.first_run. It clones HEAD, so commit first. Each run downloads about 600 MB.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
COMMAND = "tools/eval.py bots/baseline.py bots/starter.py --climate inverted --episodes 20"
BARE_PYTHON = Path(sys.base_prefix, "bin", "python3")


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def first_run(commit: str, python: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    with tempfile.TemporaryDirectory() as folder:
        clone = f"{folder}/clone"
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
        unwanted = "VIRTUAL_ENV", "PYTHONPATH", "NUMBA_CACHE_DIR"
        environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        environment |= {name: f"{folder}/{name}" for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME")}
        start, spent = time.perf_counter(), cpu_seconds()
        done = subprocess.run([python, *COMMAND.split()], cwd=clone, env=environment, capture_output=True, text=True)
        if done.returncode or "Watch:" not in done.stdout or "Trying pip" in done.stderr:
            raise click.ClickException(done.stdout + done.stderr)
        return time.perf_counter() - start, cpu_seconds() - spent


@click.command()
@click.option("--release", default="fe261b2", show_default=True, help="The commit to compare with.")
@click.option("--python", default=str(BARE_PYTHON), help="A Python without the project's dependencies.")
def main(release: str, python: str) -> None:
    """Print a Markdown table."""
    now, then = first_run("HEAD", python), first_run(release, python)
    print("| | wall | CPU |\n| --- | --- | --- |")
    for label, (wall, cpu) in (release, then), ("now", now):
        print(f"| {label} | {wall:.1f} s | {cpu:.1f} s |")
    print(f"| ratio | {now[0] / then[0]:.2f} | {now[1] / then[1]:.2f} |")


if __name__ == "__main__":
    main()
