import os
import signal
from contextlib import closing

import psutil
import pytest

from croprl_league.games import load_game
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner.bots.bot import bot_from_bytes, load_bot
from croprl_league.runner.bots.snapshots import SnapshotCache
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.results import Match

DICE = bot_from_bytes("dice.py", b"import random\ndef agent(obs): return random.choice(obs.legal_actions)\n")
MATCHES = [
    (seed, Match("croprl", {"maxMonths": 12}, seed, (DICE, load_bot("starter", load_game("croprl")), DICE), False))
    for seed in range(16)
]


def scores(workers, after_first=lambda: None, share=False):
    found = {}
    with closing(LocalExecutor(workers, sandbox=not sandbox_problem(), share=share)) as executor:
        for seed, result in play_all(executor, MATCHES):
            if not found:
                after_first()
            found[seed] = [seat.score for seat in result.seats]
    return found


@pytest.fixture(scope="module")
def undisturbed():
    return scores(1)


def test_results_do_not_depend_on_the_number_of_workers(undisturbed):
    assert len(undisturbed) == 16
    assert scores(3) == undisturbed


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux has fork servers")
@pytest.mark.parametrize("victim", ["worker", "fork server"])
@pytest.mark.parametrize("games_at_once", [1, 5])
def test_a_fault_of_ours_is_retried_and_costs_no_bot_its_game(undisturbed, victim, games_at_once, monkeypatch):
    monkeypatch.setattr("croprl_league.league.executors.local.available_cores", lambda: 1)  # so one worker has all
    monkeypatch.setattr("croprl_league.league.executors.local._cores", lambda count: [None] * count)
    earlier = set(psutil.Process().children())

    def kill():
        (worker,) = (child for child in set(psutil.Process().children()) - earlier if child.children())
        os.kill((worker if victim == "worker" else worker.children()[0]).pid, signal.SIGKILL)

    assert scores(games_at_once, kill, share=True) == undisturbed


def test_the_cache_drops_the_bots_used_longest_ago_but_none_in_play(tmp_path):
    cache = SnapshotCache(tmp_path, capacity=250_000)
    bots = [bot_from_bytes("bot.py", bytes([letter]) * 100_000) for letter in range(4)]
    for bot in *bots, bots[1]:
        cache.put(bot)
    cache.make_room(in_use={bots[0].digest})
    assert {path.name for path in tmp_path.iterdir()} == {bots[0].digest, bots[1].digest}
