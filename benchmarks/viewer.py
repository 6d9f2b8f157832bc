"""How long an eight-farm replay takes to open and scrub, and a move to show, in headless Chromium with no GPU.

Run it from the repository's root: python -m benchmarks.viewer
"""

import json
import queue
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

import croprl_league
from croprl_league import viewer
from croprl_league.api.human import host_game
from croprl_league.league.options import Options
from tests.browser import launch_chromium

BOTS = ["champion", "cartel", "bluffer", "calendar", "monoculture", "baseline", "starter", "random"]
OPENINGS = 5
SAFE_GAME: Options = {"seed": 7, "config": {"initialCash": 20_000}}  # a farm that only waits stays solvent

# A timer set inside a frame's callback fires once that frame has been laid out and painted.
NEXT_FRAME = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
TIME_OF_FIRST_FRAME = f"""addEventListener("DOMContentLoaded", () => {{
  window.opened = {NEXT_FRAME}.then(() => performance.now());
}})"""
SCRUB = f"""async (stride) => {{
  const slider = document.querySelector("input[type=range]");
  const steps = Number(slider.max) + 1;
  const frames = [];
  for (let move = 1; move <= steps; move++) {{
    const start = performance.now();
    slider.value = (move * stride) % steps;
    slider.dispatchEvent(new Event("input"));
    await {NEXT_FRAME};
    frames.push(performance.now() - start);
  }}
  return frames;
}}"""
END_A_MONTH = f"""async () => {{
  const start = performance.now();
  document.querySelector("[data-key=e]").click();
  do await {NEXT_FRAME}; while (document.querySelector("[aria-busy=true]"));
  return performance.now() - start;
}}"""


def opened(browser: Any, file: Path) -> Any:
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.add_init_script(TIME_OF_FIRST_FRAME)
    page.goto(f"{file.as_uri()}#step=0")
    return page


def report_opening(browser: Any, file: Path) -> None:
    times = []
    for _ in range(OPENINGS):
        with opened(browser, file) as page:
            times.append(page.evaluate("window.opened"))
    print(f"open, to the first frame: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def report_scrubbing(browser: Any, file: Path, label: str, stride: int) -> None:
    with opened(browser, file) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        frames = page.evaluate(SCRUB, stride)
        seconds = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
    median, slow = statistics.median(frames), statistics.quantiles(frames, n=20)[-1]
    work = 1000 * seconds["TaskDuration"] / len(frames)
    print(f"scrub, {label}: a frame takes {median:.1f} ms (95%: {slow:.1f}), {work:.1f} ms of main-thread CPU")


def report_moves(browser: Any) -> None:
    """From a key to the next frame, through the server and seven bundled bots, over a whole game."""
    addresses = queue.Queue[str]()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads, browser.new_page() as page:
        game = threads.submit(host_game, ["human", *BOTS[:7]], None, folder, 0, False, addresses.put, SAFE_GAME)
        page.goto(addresses.get().split()[-1])
        page.keyboard.press("Enter")
        times = [page.evaluate(END_A_MONTH) for _ in range(59)]
        page.keyboard.press("e")
        game.result()
    print(f"a person ends a month: median {statistics.median(times):.0f} ms, in the last {times[-1]:.0f} ms")


@click.command()
def main() -> None:
    env = croprl_league.make(configuration={"seed": 7})
    env.run(BOTS)
    replay = env.toJSON()
    print(f"viewer: {len(viewer.document()) / 1000:.0f} KB")
    print(f"replay: {len(BOTS)} farms, {len(replay['steps'])} steps, {len(json.dumps(replay)) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder, launch_chromium() as browser:
        file = Path(folder) / "replay.html"
        file.write_text(viewer.replay_page(replay), encoding="utf-8")
        report_opening(browser, file)
        report_scrubbing(browser, file, "step by step", 1)
        report_scrubbing(browser, file, "in jumps", 37)
        report_moves(browser)


if __name__ == "__main__":
    main()
