"""A bot's notes on its answers: from its process to the replay and the standings, and to nobody else."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import croprl_league as crl
from croprl_league import notes
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.records.game_records import replay_for
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner import limits, match
from tests.commands import invoke
from tests.leagues import enter, needs_confinement, new_league, play

NOTING = """
from croprl_league import annotate

def agent(obs):
    chat = [{"role": "user", "content": f"step {obs.step}"}, {"role": "assistant", "content": "</script> é"}]
    annotate("my plan", fallback="no idea" * (obs.step == 1), messages=chat, prompt_tokens=100, completion_tokens=7)
    return 0
"""
THREE_MONTHS = ("--config", '{"maxMonths": 3}')


@pytest.fixture
def noting(tmp_path):
    (path := tmp_path / "noting.py").write_text(NOTING, encoding="utf-8")
    return path


def test_notes_reach_the_replay_and_change_nothing_in_the_game(arena):
    spy = "def agent(obs):\n    print(obs)\n    return 0\n"
    result, plain = arena.play(spy, arena.bot(NOTING)), arena.play(spy, arena.bot("\nagent = lambda obs: 0"))
    seat, replay = result.seats[1], crl.Replay(result.replay)
    assert (seat.fallbacks, seat.prompt_tokens, seat.completion_tokens) == ({"no idea": 1}, 300, 21)
    assert [message.content for message in replay.note(2, 1).messages] == ["step 2", "</script> é"]
    assert (replay.note(1, 1).fallback, replay.note(2, 1).fallback, replay.note(1, 0)) == ("no idea", "", None)
    assert result.seats[0].log == plain.seats[0].log
    assert replay.to_json()["steps"] == crl.Replay(plain.replay).to_json()["steps"]
    assert "notes" not in crl.Replay(plain.replay).to_json()
    assert replay.verify() is None


def test_a_note_works_in_any_game_and_is_harmless_under_env_run(arena, noting):
    replay = crl.Replay(arena.play(noting, noting, game="rps", episodeSteps=4).replay)
    assert replay.note(2, 1).text == "my plan"
    assert "</script> é" not in replay.page()
    final = crl.make(configuration={"maxMonths": 2}).run([str(noting)])[-1][0]
    assert (final.status, final.action) == ("DONE", 0)


def test_past_its_budget_a_note_keeps_only_its_counts(arena):
    wordy = """
        from croprl_league import annotate

        def agent(obs):
            annotate("start" + "é" * 10**6 + "end", fallback=f"\\x1b[31m<b>{obs.step}", prompt_tokens=1)
            return 0
    """
    game = arena.match([wordy], maxMonths=30, monthlyFixedCost=0)
    result = match.play(replace(game, notes_bytes=limits.LOG_BYTES), arena.launcher)
    first, last = (crl.Replay(result.replay).note(step, 0) for step in (0, 29))
    assert (first.text[:5], first.text[-3:], first.clipped) == ("start", "end", True)
    assert (last.text, last.clipped, last.fallback) == ("", True, "\\x1b[31m＜b＞29")
    seat = result.seats[0]
    assert (sum(seat.fallbacks.values()), seat.fallbacks["other reasons"], seat.prompt_tokens) == (30, 10, 30)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.text(st.characters(), min_size=1, max_size=3), st.integers(0, 20_000), st.integers(0, 150))
def test_any_note_fits_in_a_reply(text, repeats, count):
    crl.annotate(text * repeats, fallback=text * 99, messages=[{"role": text * 9, "content": text * repeats}] * count)
    assert len(json.dumps(notes.outbox, ensure_ascii=False).encode(errors="replace")) < limits.ACTION_BYTES


def test_fallbacks_are_shown_wherever_results_are(noting, tmp_path):
    options = *THREE_MONTHS, "--players", 2, "--workers", 1
    printed = invoke("eval", noting, "starter", "--episodes", 2, *options, "--out", tmp_path / "run").output
    assert "Fallbacks" in printed
    assert "noting played 2 fallbacks: no idea (2)." in printed
    assert "<th>Fallbacks</th>" in (tmp_path / "run" / "report.html").read_text("utf-8")
    run = crl.open_run(tmp_path / "run")
    steps = len(run.replay(1)) + len(run.replay(2))
    assert f"noting used {100 * steps:,} prompt and {7 * steps} completion tokens." in printed
    assert run.standings.set_index("bot").fallbacks.to_dict() == {"noting": 2, "starter": 0}
    assert run.seats.groupby("bot").fallbacks.sum().to_dict() == {"noting": 2, "starter": 0}

    compare = "compare", noting, "starter", "--against", "random", "--max-games", 4, "--out", tmp_path / "versus"
    assert json.loads(invoke(*compare, *options, "--json").stdout)["fallbacks"] == {"noting": 2, "starter": 0}
    assert "Fallbacks:       no idea (2)" in invoke("check", noting, "--climate", "glut", *options).output
    assert "Fallbacks" in invoke("play", noting, *THREE_MONTHS, "--out", tmp_path / "game").output
    assert "Fallbacks" not in invoke("eval", "starter", "--episodes", 1, *options, "--out", tmp_path / "plain").output


@needs_confinement
def test_on_a_hosted_league_notes_are_as_private_as_logs(tmp_path):
    with new_league(tmp_path / "league", variant="duel", configuration={"maxMonths": 3}) as league:
        enter(league, "Ants", NOTING.encode())
        play(league, 6, LocalExecutor(1))
        game, seat = league.db.execute("SELECT max(game), seat FROM noted_seats").fetchone()
        ants = league.value("SELECT id FROM teams WHERE name = 'Ants'")
        owner, rival = (
            teams.holder_of(league, teams.issue_token(league, team)) for team in (ants, teams.add_team(league, "Bees"))
        )
        assert crl.Replay(replay_for(league, game, owner)).note(0, seat).text == "my plan"
        for viewer in rival, None:
            replay = crl.Replay(replay_for(league, game, viewer))
            assert "my plan" not in replay.page()
            assert replay.verify() is None
