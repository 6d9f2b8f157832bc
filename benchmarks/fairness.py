"""What slow bots cost the other teams, on a real server. Run: python -m benchmarks.fairness

Quick teams play alone for a while. Then the slow teams submit, and the same is measured again: first beside their
validation games, and then beside their ladder games. A slow bot takes 0.99 s a step, asleep or computing.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import click
import requests

from benchmarks.serving import address_in, greeting, serving
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.storage import creation
from croprl_league.paths import BOTS

QUICK_TEAMS, VALIDATIONS = 4, 3
SLOW_BOTS = {
    "sleeps": "import time\n\ndef agent(obs):\n    time.sleep(0.99)\n    return 0\n",
    "computes": (
        "import time\n\ndef agent(obs):\n    end = time.process_time() + 0.99\n"
        "    while time.process_time() < end:\n        pass\n    return 0\n"
    ),
}


class Site:
    def __init__(self, address: str, tokens: list[str]) -> None:
        self._api, self._tokens = f"{address}/api/v1", tokens

    def submit(self, team: int, source: str) -> int:
        token = {"Authorization": f"Bearer {self._tokens[team]}"}
        files = {"file": ("bot.py", f"{source}# {time.time()}\n")}
        return int(requests.post(f"{self._api}/submissions", headers=token, files=files, timeout=60).json()["id"])

    def await_validation(self, bot: int) -> None:
        while (state := requests.get(f"{self._api}/bots/{bot}", timeout=60).json()["state"]) == "validating":
            time.sleep(0.1)
        assert state == "active", state

    def games(self) -> int:
        return int(requests.get(f"{self._api}/league", timeout=60).json()["seasons"][-1]["ladder_games"])

    def measure(self, seconds: float) -> tuple[float, list[float]]:
        """Ladder games a minute, and the seconds from an upload to its verdict."""
        start, before, waits = time.monotonic(), self.games(), []
        for number in range(VALIDATIONS):
            time.sleep(seconds / VALIDATIONS)
            sent = time.monotonic()
            self.await_validation(self.submit(number % QUICK_TEAMS, (BOTS / "starter.py").read_text("utf-8")))
            waits.append(time.monotonic() - sent)
        return 60 * (self.games() - before) / (time.monotonic() - start), waits


@click.command()
@click.option("--slow", type=click.Choice(list(SLOW_BOTS)), default="sleeps", show_default=True)
@click.option("--slow-teams", default=2, show_default=True)
@click.option("--seconds", default=60.0, show_default=True, help="For each of the three measurements.")
@click.option("--months", default=60, show_default=True, help="A slow game should outlast --seconds.")
def main(slow: str, slow_teams: int, seconds: float, months: int) -> None:
    proposal = seasons.Proposal(configuration={"maxMonths": months})
    with tempfile.TemporaryDirectory() as scratch:
        with creation.found_league(folder := Path(scratch), "croprl", None, proposal) as league:
            creation.change_settings(league, {"settle_games": 10**9, "requests_per_minute": 10**6})
            names = [f"Team {number}" for number in range(QUICK_TEAMS + slow_teams)]
            tokens = [teams.issue_token(league, teams.add_team(league, name)) for name in names]
        with serving(folder, "--workers", "2") as server:
            site = Site(str(address_in(greeting(server))), tokens)
            for team in range(QUICK_TEAMS):
                site.await_validation(site.submit(team, (BOTS / "starter.py").read_text("utf-8")))
            found = {"no slow bot": site.measure(seconds)}
            slow_bots = [site.submit(QUICK_TEAMS + team, SLOW_BOTS[slow]) for team in range(slow_teams)]
            found["beside their validations"] = site.measure(seconds)
            for bot in slow_bots:
                site.await_validation(bot)
            found["beside their ladder games"] = site.measure(seconds)
    print(f"{slow_teams} teams whose bot {slow} for 0.99 s a step, on 2 workers")
    print(f"{'':28} {'games a minute':>14} {'of the pace':>12} {'validation, median':>19} {'longest':>8}")
    for name, (pace, waits) in found.items():
        print(
            f"{name:28} {pace:14.0f} {pace / found['no slow bot'][0]:12.0%} {median(waits):17.1f} s {max(waits):6.1f} s"
        )


if __name__ == "__main__":
    main()
