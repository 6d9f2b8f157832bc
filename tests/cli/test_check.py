import pytest

from croprl_league.api.checking import check
from croprl_league.league.results.failures import wrong_game_hint
from tests.commands import SHORT, invoke, run, run_json


def test_a_sound_bot(tmp_path):
    checkup = run_json("check", "starter", *SHORT, cwd=tmp_path)
    assert checkup["format_version"] == 1
    assert set(checkup["games"]) == {"standard", "glut", "scarcity", "inverted", "random"}
    assert checkup["entry_point"] == "agent in starter.py"
    assert (checkup["illegal_actions"], checkup["kaggle_differences"], checkup["repeats"]) == ({}, [], True)
    assert 2**20 < checkup["peak_memory"] < 2**28
    assert checkup["slowest_step"] > 0


def test_illegal_actions_and_what_kaggle_would_do_differently(tmp_path):
    (tmp_path / "helper.py").write_text("")
    source = "import numpy\nHERE = __file__\ndef act(obs):\n    import helper\n    return numpy.array(8)\n"
    (tmp_path / "main.py").write_text(source, encoding="utf-8-sig")
    text = run("check", "main.py", *SHORT, cwd=tmp_path).stdout
    assert f"empty store {5 * 6 * 4}" in text  # climates, months, slots
    assert "SELL_INVENTORY is illegal now: the store is empty." in text
    for words in "act in main.py", "__file__", "inside a function", "numpy array", "byte order mark":
        assert words in text


def test_a_bot_that_fails_in_one_climate(tmp_path):
    source = "def agent(obs, config):\n    print('thinking')\n    return 1 // (config.marketClimate != 'glut') - 1\n"
    (tmp_path / "mybot.py").write_text(source)
    text = run("check", "mybot.py", *SHORT, cwd=tmp_path, status=1).stdout
    assert text.count("ERROR") == 1
    assert "Failed 1 of 5 games: mybot.py line 3: ZeroDivisionError" in text
    assert "thinking" in text


@pytest.mark.parametrize(
    ("options", "seat", "games"),
    [
        ({"config": {"maxMonths": 1}}, 3, 5),
        ({"config": {"maxMonths": 1}, "climate": "glut", "players": 6}, 5, 6),
        ({"game": "kaggriculture", "config": {"episodeSteps": 3}, "climate": ["glut", "standard"]}, 1, 4),
    ],
)
def test_a_bot_that_crashes_in_one_seat_fails(options, seat, games):
    def fussy(obs):
        assert obs.player != seat
        return {}

    checkup = check(fussy, workers=1, **options)
    assert (checkup.passed, len(checkup.games)) == (False, games)
    assert {checkup.seats[name] for name, game in checkup.games.items() if game.failure} == {seat}


def test_what_a_game_does_not_report_or_repeat_is_not_claimed(tmp_path):
    (tmp_path / "mybot.py").write_text("def agent(obs):\n    return 0\n")
    arguments = "check", "mybot.py", "--game", "mab", "--config", '{"episodeSteps": 3}', "--workers", 1
    done = run(*arguments, cwd=tmp_path)
    assert "Illegal actions: not measured" in done.stdout
    assert "doesn't repeat" in done.stderr and "again" not in done.stdout and "twice" not in done.stdout


@pytest.mark.parametrize(("command", "status"), [("check", 1), ("pack", 1), ("play", 0), ("eval", 0)])
def test_a_bot_for_another_game_is_told_of_the_option(command, status, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.py").write_text("def agent(obs):\n    return obs['private']\n")
    options = "--variant", "solo", "--climate", "standard"
    assert "--game kaggriculture" in invoke(command, "main.py", *options, status=status).output


@pytest.mark.parametrize(
    "case", [("kaggriculture", 0, "KeyError"), ("croprl", 3, "KeyError"), ("croprl", 0, "OSError")]
)
def test_other_failures_get_no_such_hint(case):
    assert not wrong_game_hint(*case)
