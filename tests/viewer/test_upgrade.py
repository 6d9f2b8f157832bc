"""A replay of release 0.1.0, which records no events, shows whole even where Python never read it."""

import gzip
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from croprl_league import viewer
from tests.commands import invoke
from tests.farming import Match, erratic, plain
from tests.viewer.replays import texts

RELEASE = Path(__file__).parents[1] / "released" / "0.1.0"
UNKNOWABLE = {"harvested": "tons", "sold": "tons", "month_ended": "rain", "refused": "reason"}


def random_game(seed):
    """Short months, stores and games, so that much happens in a month's last step and in the game's."""
    settings = {"maxMonths": 4 + seed % 13, "actionSlots": 1 + seed % 3, "maxStorageAge": 1 + seed // 3 % 3}
    settings |= {"initialCash": [2500, 10**5][seed % 2], "hypeProbability": 0.5, "demandShockProbability": 0.3}
    match = Match(8, seed, **settings, cropParams={"WHEAT": {"growthMonths": 1}})
    bots, steps = [erratic(f"{seed} {seat}") for seat in range(8)], [match.episode.state()]
    while match.running:
        answers = [None if (seen := match.seen(seat)).done else bot(seen) for seat, bot in enumerate(bots)]
        crashes = len(steps) == 6 and match.episode.statuses[3] == "ACTIVE"
        match.step(*answers, failures={3: "ERROR"} if crashes else {})
        steps.append(match.episode.state())
    return plain({"configuration": match.episode.configuration, "steps": steps})


def comparable(events):
    kept = [event for event in events if event["kind"] not in ("stored", "queued")]
    rows = [{key: value for key, value in event.items() if key != UNKNOWABLE.get(event["kind"])} for event in kept]
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def test_the_rebuilt_events_are_the_simulators(page, open_html):
    exposed = (
        "window.both = (game) => JSON.stringify([recordedEvents(game.steps), rebuiltEvents(game)]);restoreTheme();"
    )
    open_html(viewer.document().replace("restoreTheme();", exposed))
    for seed in range(40):
        recorded, rebuilt = json.loads(page.evaluate("(json) => both(JSON.parse(json))", json.dumps(random_game(seed))))
        assert comparable(rebuilt) == comparable(recorded), seed


@pytest.mark.parametrize("name", ["croprl.json.gz", "to-json.json.gz"])
def test_a_released_file_that_is_dropped_shows_its_sales_and_fields(page, open_html, name):
    steps = json.loads(gzip.decompress((RELEASE / name).read_bytes()))["steps"]
    worlds = [state[0]["observation"] for state in steps]
    months = {(world["months_elapsed"], world["slots_left"] == 0): world["market"] for world in worlds}
    sales = sum(sale["tons"] > 0 for market in months.values() for sale in market["last_clearing"].values())
    open_html(viewer.document())
    page.locator("input[type=file]").set_input_files(RELEASE / name)
    assert sales
    expect(page.locator(".timeline .clearing")).to_have_count(sales)
    assert len(texts(page, ".planting")) >= sales


@pytest.mark.parametrize("name", ["croprl.json.gz", "to-json.json.gz"])
def test_a_released_file_that_python_reads_gets_the_simulators_own_events(name, tmp_path):
    invoke("view", RELEASE / name, "--out", tmp_path / "page.html")
    assert '{"kind":"month_ended","rain":' in (tmp_path / "page.html").read_text("utf-8")
