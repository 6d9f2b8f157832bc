import hashlib
import sqlite3

import numpy as np
import pytest
from scipy import stats

import croprl_league as crl
from croprl_league import seeds
from croprl_league.agents import load_agent
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.league.bench.playing import fixtures
from croprl_league.rl import suite
from croprl_league.structs import structs
from tests.commands import run, run_json

TASKS = suite.suite().full + suite.suite().quick
IDLER = "def agent(obs):\n    return 0\n"


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return crl.bench("starter", quick=True, out=tmp_path_factory.mktemp("bench") / "run")


def test_a_released_suite_never_changes():
    digest = hashlib.sha256(repr((TASKS, sorted(suite.frozen_bots().items()))).encode()).hexdigest()[:16]
    assert (suite.VERSION, digest) == (1, "e5f7efc74919388d")


def test_the_suite_has_what_the_manual_says():
    by_name = {task.name: task for task in suite.suite().full}
    for level, cash in ("easy", 15000), ("medium", 10000), ("hard", 7000):
        for seats in 1, 2, 4, 8:
            task = by_name[f"{level}-{seats}"]
            assert (task.seats, task.copies) == (seats, 1)
            assert CropEpisode(task.settings, 0, seats).observation(0)["cash_balance"] == cash
    assert {"glut", "scarcity", "inverted", "random", "smallholder", "strangers", "bluffers"} < by_name.keys()
    assert by_name["copies-8"].copies == 8
    assert all(min(np.subtract(task.reference, task.idle)) > 1000 for task in TASKS)  # no score divides by little


def test_training_never_draws_the_suites_seeds(monkeypatch):
    used = [seed for task in TASKS for seed in task.seeds]
    assert len(set(used)) == len(used)
    assert seeds.FIRST_HELD_OUT <= min(used) <= max(used) <= seeds.MAX_SEED
    monkeypatch.setattr(seeds, "keyed_bytes", lambda *_: used[0].to_bytes(8))
    monkeypatch.setattr(seeds.secrets, "randbelow", lambda end: end - 1)
    assert max(seeds.derive_seed(0, "next episode"), seeds.draw_seed()) < min(used)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_the_frozen_scores_are_what_todays_rules_give(task):
    game = list(fixtures([task]))[1]
    for source, expected in (IDLER, task.idle), (suite.frozen_bots()[suite.REFERENCE], task.reference):
        episode = CropEpisode(task.settings, game.seed, task.seats)
        agents = [load_agent(suite.frozen_bots()[name] if name else source) for name in game.seats]
        config = structs(episode.configuration)
        while "ACTIVE" in episode.statuses:
            seats = zip(agents, episode.statuses, range(task.seats), strict=True)
            answers = [
                bot(structs(episode.observation(at)), config) if is_ == "ACTIVE" else None for bot, is_, at in seats
            ]
            episode.step(answers, {})
        own = [score for score, name in zip(episode.scores, game.seats, strict=True) if not name]
        assert np.mean(own) == pytest.approx(expected[1])


@pytest.mark.parametrize(
    ("source", "score", "failures"),
    [(IDLER.encode(), 0, 0), (suite.frozen_bots()[suite.REFERENCE], 1, 0), (b"def agent(obs):\n    1 / 0\n", 0, 18)],
    ids=["idle", "reference", "crash"],
)
def test_the_ends_of_the_scale(tmp_path, source, score, failures):
    (tmp_path / "bot.py").write_bytes(source)
    result = run_json("bench", "bot.py", "--quick", "--replays", "none", cwd=tmp_path)
    assert [result["score"], *result["interval"]] == pytest.approx([score] * 3)
    assert [task["score"] for task in result["tasks"]] == pytest.approx([score] * 5)
    assert (result["failures"], result["suite"]) == (failures, "1-quick")


def test_scores_follow_from_the_games(starter):
    scores, villages = [], []
    for game in fixtures(suite.suite().quick):
        replay, turn = starter.replay(game.number), game.task.seeds.index(game.seed)
        own = [score for score, bot in zip(replay.scores, replay.bots, strict=True) if bot == "starter"]
        idle, reference = game.task.idle[turn], game.task.reference[turn]
        scores.append((np.mean(own) - idle) / (reference - idle))
        villages += [(sum(own), abs(own[0] - own[1]) / (2 * (sum(own) - 2 * idle)))] if len(own) == 2 else []
    assert starter.score == pytest.approx(stats.trim_mean(np.repeat(scores, 4), 0.25))
    assert 0.2 < starter.interval[0] < starter.score < starter.interval[1] < 1
    assert starter.tasks["score"].tolist() == pytest.approx(np.reshape(scores, (5, 3)).mean(axis=1))
    assert starter.tasks.loc["quick-copies", ["village_total", "gini"]].tolist() == pytest.approx(np.mean(villages, 0))
    assert "quick-solo" in starter._repr_html_()
    assert f"starter scores {starter.score:.3f}" in (starter.folder / "report.html").read_text(encoding="utf-8")
    assert crl.open_run(starter.folder).score == starter.score


def test_the_quick_suite_asks_a_model_under_1300_times():
    assert sum(len(task.seeds) * task.copies * task.settings["maxMonths"] * 4 for task in suite.suite().quick) < 1300


def test_a_stopped_run_goes_on_with_its_own_bot_and_counts_fallbacks(tmp_path):
    bot = tmp_path / "model.py"
    bot.write_text("import croprl_league\ndef agent(obs):\n    croprl_league.annotate(fallback='busy')\n    return 0\n")
    whole = crl.bench(bot, quick=True, replays="none", out=tmp_path / "run").result
    assert whole.fallbacks == sum(task.fallbacks for task in whole.tasks) > 18 * 18
    with sqlite3.connect(tmp_path / "run/results.sqlite") as database:
        for table, key in ("noted_seats", "game"), ("seat_details", "game"), ("seats", "game"), ("games", "id"):
            database.execute(f"DELETE FROM {table} WHERE {key} > 11")
    database.close()
    with pytest.raises(crl.InputError, match="has 11 of its 15 games"):
        _ = crl.open_run(tmp_path / "run").score
    stopped = crl.open_run(tmp_path / "run")
    assert (stopped.finished, stopped._repr_html_()) == (False, None)
    assert "No score yet" in repr(stopped)
    bot.write_text(IDLER)
    assert "its own copy" in run("bench", bot, "--resume", "run", cwd=tmp_path, status=2).stderr
    assert "Fallbacks" in run("bench", "--resume", "run", cwd=tmp_path).stdout
    assert crl.open_run(tmp_path / "run").result == whole
    assert stopped.finished


def test_copies_that_fail_together_forfeit_one_game(tmp_path, capsys):
    crl.bench(lambda obs: 1 / 0, quick=True, replays="none", out=tmp_path / "run", workers=1)
    assert "forfeited 15 games" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give the bot"),
        ({"bot": "startr"}, "Did you mean 'starter'"),
        ({"bot": "starter", "seed": 1}, "Unknown option 'seed'"),
        ({"bot": "starter", "step_seconds": float("nan")}, "step_seconds is nan"),
    ],
)
def test_bad_input(arguments, message, tmp_path):
    with pytest.raises(crl.InputError, match=message):
        crl.bench(**arguments, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
