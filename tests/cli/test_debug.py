"""croprl debug, and its Python functions."""

import json
import subprocess
from pathlib import Path

import pytest

import croprl_league
from croprl_league.api.debugging import BotError, debug, take_over
from croprl_league.replays.replay import Replay
from tests.commands import CROPRL, invoke

# Its answer depends on its state, on luck drawn at import and at each step, and on the order of a set.
FICKLE = """\
import random

WRONG_AT, FAILS_AT, NAMES = -1, -1, False
seen, LUCK = [], random.random()


def agent(obs):
    seen.append(random.random())
    print("thinking at", obs.step)
    1 / (obs.step - FAILS_AT)
    if obs.step == WRONG_AT:
        return 9
    if obs.step % 2:
        return "wait" if NAMES else 0
    return {"action_id": 11, "forum_message": f"<{sum(seen) + LUCK}> {set('abcdefgh')}", "unread": 1}
"""


@pytest.fixture
def game(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    replay = Replay(arena.play("starter", arena.write(FICKLE), seed=5, maxMonths=6).replay)
    replay.save("game.json.gz")
    return replay


@pytest.mark.parametrize("bot", ["mybot.py", "mybot.py@NAMES=true"])
def test_an_unchanged_bot_with_state_and_luck_gives_the_recorded_answers(game, bot):
    turn = debug("game.json.gz", bot, seat=1)
    assert (turn.departure, turn.step, turn.action) == (None, len(game) - 1, turn.recorded)


def test_it_finds_the_first_difference_and_goes_on_to_the_step(game):
    turn = debug(game, "mybot.py@WRONG_AT=3", seat=1, step=6)
    assert (turn.departure, turn.action, turn.observation.step) == (3, game.action(6, 1), 6)
    assert turn.printed == "thinking at 6\n"
    said = invoke("debug", "game.json.gz", "mybot.py@WRONG_AT=3", "--seat", 1).stdout
    assert "departs from the record at step 3: it answers 9, and the record has 0" in said


def test_an_error_gives_the_traceback(game):
    said = invoke("debug", "game.json.gz", "mybot.py@FAILS_AT=4", "--seat", 1, "--step", 6, status=1).stdout
    assert 'File "mybot.py", line 10, in agent' in said
    assert "It fails at step 4. mybot.py line 10: ZeroDivisionError" in said
    with pytest.raises(BotError, match="step 4"):
        debug(game, "mybot.py@FAILS_AT=4", seat=1, step=6)


def test_the_debugger_stops_in_the_users_own_file_with_the_games_state(game):
    arguments = [*CROPRL, "debug", "game.json.gz", "mybot.py", "--seat", "1", "--step", "4", "--pdb"]
    done = subprocess.run(arguments, input="p len(seen) * 111\nc\n", capture_output=True, text=True, check=True)
    assert f"> {Path('mybot.py').resolve()}(8)agent()" in done.stdout
    assert "444" in done.stdout
    assert "Its answers are the recorded ones, up to step 4." in done.stdout


def test_the_debugger_knows_a_bots_own_modules_and_leaves_its_folder_alone(game, arena, monkeypatch, capsys):
    arena.write("7", "team/w.txt")
    arena.write("from brain import agent", "team/main.py")
    source = "N = 1\nW = open('/kaggle_simulations/agent/w.txt').read()\nopen('log', 'w')\ndef agent():\n    return 0"
    brain = arena.write(source, "team/brain.py")
    commands = iter(["p W * N", "c"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(commands))
    assert debug(game, "team/main.py@N=3", seat=1, step=1, debugger=True).action == 0
    assert f"> {brain}(5)agent()\n-> return 0\n'777'" in capsys.readouterr().out
    assert sorted(path.name for path in brain.parent.iterdir()) == ["brain.py", "main.py", "w.txt"]
    assert Path.cwd() == arena.folder


def test_the_debugger_opens_where_a_function_fails(game, monkeypatch, capsys):
    def agent(obs):
        return 1 // (obs.step - 2) * 0

    commands = iter(["p obs.step * 111", "q"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(commands))
    with pytest.raises(BotError, match=r"step 2\. ZeroDivisionError"):
        debug(game, agent, seat=1, step=5, debugger=True)
    assert "222" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "settings"), [("kaggriculture", {"episodeSteps": 20}), ("connectx", {})])
def test_an_episode_of_kaggles_own_runner(name, settings):
    env = croprl_league.make(name, settings)
    bot = "starter" if name == "kaggriculture" else lambda obs: obs.board.index(0)
    env.run([bot, bot])
    assert debug(Replay.from_json(env.toJSON()), bot, seat=1).departure is None


def test_taking_over_with_the_same_bot_changes_nothing_and_with_another_only_what_follows(game):
    assert take_over(game, "mybot.py", seat=1, step=4).scores == game.scores
    arguments = "game.json.gz", "mybot.py@WRONG_AT=5", "--seat", 1, "--step", 4, "--take-over", "--out", "new.json.gz"
    report = json.loads(invoke("debug", *arguments, "--json").stdout)
    after = croprl_league.load_replay("new.json.gz")
    assert [after.action(step, 1) for step in range(6)] == [*(game.action(step, 1) for step in range(5)), 9]
    assert report["scores"] == after.scores != report["recorded_scores"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seat", 2], "Its seats are 0 to 1"),
        (["--seat", 0, "--step", 999], "no step 999"),
        (["--seat", 0, "--pdb"], "needs --step"),
    ],
)
def test_refusals(game, arguments, message):
    assert message in invoke("debug", "game.json.gz", "mybot.py", *arguments, status=2).stderr


def test_it_says_when_the_bot_cannot_be_confined(game, monkeypatch):
    monkeypatch.setattr("croprl_league.league.options.sandbox_problem", lambda: "this kernel has no Landlock")
    assert (
        "not confined (this kernel has no Landlock)" in invoke("debug", "game.json.gz", "mybot.py", "--seat", 1).stderr
    )
