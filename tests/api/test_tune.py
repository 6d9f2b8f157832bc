"""`tune` on made-up games: a bot's own `score(luck)` says what it scores. tests/cli/test_tune.py plays real ones."""

import csv
import json
import random
import runpy
import tarfile
from contextlib import closing

import pytest

import croprl_league as crl
from croprl_league.league.executors.notices import NoticingExecutor
from croprl_league.league.runs import playing
from tests.commands import invoke
from tests.made_up import KnownStrengths, _done, result

RISK = {"RISK": (0, 1)}


class Scripted(KnownStrengths):
    stop_at = None

    def play(self, match):
        if len(self.matches) == self.stop_at:
            raise KeyboardInterrupt
        self.matches.append(match)
        scores = []
        for bot in match.bots:
            exec(bot.files["main.py"], scope := {"played": len(self.matches)})
            scores.append((bot.name, scope["score"](random.Random(match.seed))))
        return _done(result(match.seed, scores))


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(playing, "executor_from", lambda options: closing(NoticingExecutor(executor)))
    bot("100", "rival.py")
    return (executor := Scripted())


def bot(formula, name="mybot.py"):
    with open(name, "w") as file:
        file.write(f"RISK = 0.1  # a guess\nMODE = 'a'\nscore = lambda luck: {formula}\ndef agent(obs): return 0\n")
    return name


def tuned(formula="luck.gauss(100, 20) - 300 * (RISK - 0.7) ** 2", param=RISK, **options):
    return crl.tune(bot(formula), param, **{"against": "rival.py", "max_games": 160, "seed": 1, "out": "run"} | options)


def test_a_real_gain_is_found_proved_on_new_seeds_and_written(games):
    run = tuned()
    assert run.values["RISK"] == pytest.approx(0.7, abs=0.05)
    assert run.verdict == "better" and "The gain is real" in repr(run) and "The gain is real" in run._repr_html_()
    assert run.best.read_text().startswith(f"RISK = {run.values['RISK']}  # a guess\n")
    assert len(games.matches) <= 160 and 112 < len(run.trials) <= 120
    assert run.trials.seed.value_counts().min() >= 2 and not run.trials.duplicated(["seed", "RISK"]).any()
    assert set(run.trials.seat) == {0, 1}
    assert set(run.trials.seed).isdisjoint(run.test.games.seed)
    assert run.parameters.loc["RISK", "gain"] == pytest.approx(300 * 0.6**2, rel=0.25)
    assert run.effects.loc[run.effects.gain.idxmax(), "value"] == pytest.approx(0.7, abs=0.05)
    assert crl.open_run("run").result == run.result


def test_trials_show_the_values_that_played(games):
    trials = tuned("1000 * RISK", max_games=32, players=4).trials
    assert trials.score.tolist() == pytest.approx((1000 * trials.RISK).tolist())


def test_score_and_placing_have_their_own_winners(games):
    formula = "101 if MODE == 'b' else (1000 if luck.random() < 0.5 else 0) if MODE == 'c' else 50"
    for by, winner in ("score", "c"), ("placing", "b"):
        assert tuned(formula, "MODE=a,b,c", by=by, out=by, max_games=300).values == {"MODE": winner}


def test_a_bot_that_always_loses_still_climbs_by_placing(games):
    assert tuned("99 * RISK", by="placing").values["RISK"] > 0.9


def test_a_gain_that_is_only_luck_is_not_called_real(games):
    for seed in range(4):
        run = tuned("__import__('random').Random(luck.random() + RISK).gauss(100, 20)", seed=seed, out=f"run{seed}")
        assert run.verdict != "better" and "The gain is real" not in run.result.headline


def test_a_winner_that_tests_worse_is_not_written(games):
    run = tuned("100 + 50 * RISK * (1 if played <= 112 else -1)")
    assert (run.verdict, runpy.run_path(str(run.best))["RISK"]) == ("worse", 0.1)
    assert "The gain is not real" in run.result.headline


def test_a_constant_that_does_nothing_is_left_and_named(games):
    run = tuned("luck.random()", max_games=48)
    assert (run.verdict, run.values, run.test) == ("unchanged", {"RISK": 0.1}, None)
    assert "Does the bot use these constants?" in invoke("tune", "--resume", "run").stdout


def test_values_that_crash_are_avoided_and_a_bot_that_always_crashes_is_stopped(games):
    assert 0.4 < tuned("100 * RISK if RISK < 0.6 else None").values["RISK"] < 0.6
    assert "forfeited" in crl.open_run("run")._repr_html_()
    with pytest.raises(crl.InputError, match="forfeited all of its first games"):
        tuned("None", out="broken")
    assert len(crl.open_run("broken").trials) < 40


@pytest.mark.parametrize("stop_at", [0, 21, 131])
def test_a_stopped_run_ends_as_an_unbroken_one_does_with_any_workers(games, stop_at):
    whole = tuned(out="whole")
    games.matches, games.stop_at = [], stop_at
    with pytest.raises(KeyboardInterrupt) as stopped:
        tuned()
    assert stopped.value.__notes__ == ["Finished games are kept. To go on: croprl tune --resume run"]
    half = crl.open_run("run")
    assert (half.verdict, half.best) == ("unfinished", None) and "--resume" in half.write_report().read_text()

    kept, games.matches, games.stop_at, games.workers = len(half.trials), [], None, 7
    bot("0")  # the run has its own copy
    run = crl.tune(resume="run")
    assert run.trials.equals(whole.trials) and run.result.test == whole.result.test
    assert run.best.read_bytes() == whole.best.read_bytes()
    assert sum(match.seed in set(run.trials.seed) for match in games.matches) == len(whole.trials) - kept


def test_a_finished_run_plays_nothing_again_but_takes_more_games(games):
    first = tuned()
    earlier, test_seeds, games.matches = first.trials, set(first.test.games.seed), []
    first.best.write_text("# edited")
    crl.tune("mybot.py", RISK, against="rival.py", max_games=160, seed=1, resume="run")
    assert not games.matches and first.best.read_text() == "# edited"
    more = crl.tune(resume="run", max_games=250)
    assert 192 < len(more.trials) <= 200 and more.trials[: len(earlier)].equals(earlier)
    assert test_seeds.isdisjoint([*more.test.games.seed, *more.trials.seed])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"param": "RISK=0:2"}, "other parameters"),
        ({"by": "placing"}, "--by score"),
        ({"max_games": 16}, "more, but not fewer"),
        ({"seed": 2}, "other settings"),
    ],
)
def test_resuming_refuses_another_question(games, change, message):
    tuned(max_games=24)
    with pytest.raises(crl.InputError, match=message):
        crl.tune(resume="run", **change)


def test_other_commands_leave_a_tuning_run_whole(games):
    tuned(max_games=24)
    assert "croprl tune --resume run" in invoke("eval", "--resume", "run", status=2).output
    assert "Each parameter" in open(invoke("report", "run").stdout.strip()).read()  # noqa: SIM115


def test_a_function_is_sent_to_a_file(games):
    with pytest.raises(crl.InputError, match="%%writefile"):
        crl.tune(lambda obs: 0, RISK)


def test_an_earlier_best_is_never_overwritten(games):
    with pytest.raises(crl.InputError, match=r"already holds best\.py"):
        crl.tune(bot("1", "best.py"), RISK, out=".")


def test_a_bot_of_several_files_is_written_as_an_archive(games, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team" / "weights.json").write_text("[]")
    bot("100 * RISK", "team/main.py")
    with tarfile.open(crl.tune("team", RISK, against="rival.py", max_games=80, seed=1).best) as archive:
        assert archive.getnames() == ["main.py", "weights.json"]
        assert not archive.extractfile("main.py").read().startswith(b"RISK = 0.1 ")


def test_the_report_plots_each_parameter_and_keeps_text_as_text(games, page):
    run = tuned("100 * RISK + len(MODE)", RISK | {"MODE": ["a", "</svg><img src=x>"]}, max_games=64)
    page.goto(run.write_report().absolute().as_uri())
    assert page.locator("figure").count() == 2 and page.locator("img").count() == 0
    assert page.locator("figure polyline").bounding_box()["width"] > 200
    assert "</svg><img src=x>" in page.locator("#parameters").text_content()


def test_export_gives_each_game_with_its_values_and_never_pools_the_candidates(games):
    run = tuned(max_games=48)
    rows = list(csv.DictReader(invoke("export", "run").stdout.splitlines()))
    played = [match.bots[int(row["seat"])].parameters["RISK"] for match, row in zip(games.matches, rows, strict=False)]
    assert [float(row["RISK"]) for row in rows] == played and len(set(played)) > 1
    whole = json.loads(invoke("export", "run", "--format", "json").stdout)
    assert (whole["values"], len(whole["trials"]), "standings" in whole) == (run.values, len(rows), False)
    assert "--table trials" in invoke("export", "run", "--table", "standings", status=2).output
    assert "no trials" in invoke("export", run.test.folder, "--table", "trials", status=2).output
    with pytest.raises(crl.InputError, match="no standings"):
        run.standings  # noqa: B018


def test_a_longer_search_keeps_the_best_that_it_replaces(games, tmp_path):
    tuned("100 - 300 * (RISK - 0.7) ** 2", max_games=32).best.write_text("# edited")
    assert crl.tune(resume="run", max_games=160).best.read_text().startswith("RISK = 0.")
    assert (tmp_path / "run/best-16.py").read_text() == "# edited"


def test_a_choice_may_not_name_a_file_that_its_candidate_would_lack(games, tmp_path):
    for name in "a.txt", "b.txt":
        (tmp_path / name).write_text("1")
    with pytest.raises(crl.InputError, match=r"MODE=b.*# croprl: include b\.txt"):
        tuned("int(open(f'{MODE}.txt').read())", "MODE=a,b")
    assert not games.matches and not (tmp_path / "run").exists()
    assert tuned("int(open(f'{MODE}.txt').read())  # croprl: include b.txt", "MODE=a,b", max_games=16).finished
