"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import psutil
import pytest

from croprl_league.errors import InputError, RunnerError
from croprl_league.games import load_game
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner.bots.bot import load_bot, make_bot
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.results import Match
from tests.commands import invoke

distributed = pytest.importorskip("distributed")
cluster_module = pytest.importorskip("croprl_league.league.executors.cluster")
pytestmark = pytest.mark.skipif(bool(sandbox_problem()), reason="Bots can't be confined here.")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SLOW = b"import time\ndef agent(obs):\n    time.sleep(0.02)\n    return obs['legal_actions'][obs['step'] % 2]\n"


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        contact = folder / "scheduler.json"
        self.scheduler = self.start("dask_scheduler", "--port", "0", "--scheduler-file", contact)
        self.client = stack.enter_context(distributed.Client(scheduler_file=contact, timeout=120, set_as_default=False))
        self.address, self.workers = self.client.scheduler.address, []

    def start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def fill(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            options = "--no-nanny", "--nthreads", 1, "--local-directory", self.folder
            self.workers.append(self.start("dask_worker", self.address, *options))
        self.client.wait_for_workers(count, timeout=120)


@pytest.fixture(scope="module")
def running_cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(running_cluster):
    running_cluster.fill(2)
    return running_cluster


@pytest.fixture
def executor(cluster):
    with closing(cluster_module.ClusterExecutor(cluster.address)) as executor:
        yield executor


def short_match(seed, source=SLOW):
    game = load_game("croprl")
    bots = make_bot("mine", {"main.py": source}), load_bot("random", game)
    return Match("croprl", game.check_settings({"maxMonths": 4}), seed, bots)


def scores(results):
    return {key: [(seat.score, seat.status) for seat in result.seats] for key, result in results}


@pytest.mark.parametrize(("game", "config"), [("croprl", {"maxMonths": 8}), ("kaggriculture", {"episodeSteps": 30})])
def test_eval_gives_the_local_results(cluster, tmp_path, game, config):
    def evaluate(out, *where):
        bots = ["starter", "baseline" if game == "croprl" else "pass"]
        plan = ["--game", game, "--config", json.dumps(config), "--seed", "5", "--episodes", "4"]
        done = invoke("eval", *bots, *plan, "--json", "--out", tmp_path / out, *where)
        return [(one["seed"], one["bots"], one["scores"]) for one in json.loads(done.stdout)["games"]]

    remote = evaluate("remote", "--scheduler", cluster.address)
    assert len(remote) == 4
    assert remote == evaluate("local", "--workers", "1")


def test_a_bot_is_sent_once(executor, monkeypatch):
    sent, send = [], executor._client.set_metadata
    monkeypatch.setattr(executor._client, "set_metadata", lambda key, value: (sent.append(key), send(key, value)))
    assert len(list(play_all(executor, ((seed, short_match(seed)) for seed in range(4))))) == 4
    assert len(sent) == 2


def test_workers_confine_bots(executor, tmp_path):
    (tmp_path / "secret").write_text("7")
    source = f"def agent(obs):\n    return int(open({str(tmp_path / 'secret')!r}).read())\n".encode()
    seat = executor.play(short_match(1, source)).result(120).seats[0]
    assert seat.status == "ERROR"
    assert "[sandbox] Refused reading" in seat.log


def test_a_worker_with_other_rules_refuses(executor, monkeypatch):
    monkeypatch.setattr(cluster_module, "__version__", "99.0")
    with pytest.raises(RunnerError, match=r"the host has CropRL League 99\.0"):
        executor.play(short_match(1)).result(120)


def test_a_worker_that_cannot_confine_is_named(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "sandbox_problem", lambda: "this kernel has no Landlock")
    with pytest.raises(InputError, match=r"worker tcp://127.0.0.1:\d+ can't confine bots: this kernel has no Landlock"):
        cluster_module.ClusterExecutor(cluster.address)


def test_a_worker_that_joins_later_and_cannot_confine_plays_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("croprl_league.runner.process.launcher.sandbox_problem", lambda: "confinement needs Linux")
    monkeypatch.setattr(cluster_module, "get_worker", lambda: type("Worker", (), {"local_directory": tmp_path}))
    request = cluster_module._Request(short_match(1), "files", True, cluster_module._versions("croprl"))
    with pytest.raises(RunnerError, match="can't be confined"):
        cluster_module._run(pytest.fail, request)


def test_a_killed_worker_changes_no_result_and_leaves_no_bot(cluster, executor):
    matches = [(seed, replace(short_match(seed), replay=False)) for seed in range(10)]
    with closing(LocalExecutor(1)) as local:
        expected = scores(play_all(local, matches))

    results, victim = [], psutil.Process(cluster.workers[0].pid)
    for finished in play_all(executor, matches):
        results.append(finished)
        if len(results) == 3:
            offspring = victim.children(recursive=True)
            cluster.workers[0].kill()
            cluster.workers[0].wait()
    assert scores(results) == expected
    _, alive = psutil.wait_procs(offspring, timeout=10)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_no_workers_and_then_no_scheduler(tmp_path):
    with ExitStack() as stack:
        empty = Cluster(tmp_path, stack)
        with pytest.raises(InputError, match="has no workers"):
            cluster_module.ClusterExecutor(empty.address, patience=3)
        empty.fill(1)
        executor = stack.enter_context(closing(cluster_module.ClusterExecutor(empty.address, patience=3)))
        empty.client.close()
        pending = executor.play(short_match(1))
        empty.scheduler.kill()
        with pytest.raises(RunnerError, match="lost a game"):
            pending.result(120)
        time.sleep(0.1)
        with pytest.raises(RunnerError, match="Lost the scheduler"):
            executor.play(short_match(2)).result(120)
