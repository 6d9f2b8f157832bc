"""Environment variables and trust are each one bot's."""

import socket

import pytest

from croprl_league.league import preflight

SHOWS = "import os\ndef agent(obs):\n    print(os.environ.get('BOT_' + 'KEY'))\n    return 0\n"


def test_a_variable_reaches_only_the_bot_that_it_is_passed_to(arena):
    passed = arena.bot(SHOWS, environment={"BOT_KEY": "hunter2"})
    for bots in (passed, SHOWS), (SHOWS, passed):
        printed = [seat.log.split()[-1] for seat in arena.play(*bots).seats]
        assert printed == ["hunter2" if bot is passed else "None" for bot in bots]


def test_a_trusted_bot_is_unconfined_and_its_rival_is_not(arena, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "hunter2")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = (
            f"{SHOWS}print(os.getenv('BOT_KEY'))\nimport socket\nsocket.create_connection({listener.getsockname()})\n"
        )
        trusted, rival = arena.play(arena.bot(source, trusted=True), source).seats
    assert (trusted.status, trusted.log.split()[-1], trusted.hidden_variables) == ("DONE", "hunter2", [])
    assert rival.status == "ERROR"
    assert "hunter2" not in rival.log


@pytest.mark.parametrize("read", ["os.environ.get({})", "os.getenv({}, 1)", "{} in os.environ", "os.environ[{}]"])
def test_reading_a_hidden_variable_in_a_game_is_reported(arena, monkeypatch, read):
    source = f"import os\ndef agent(obs):\n    obs.step == 2 and {read.format('NAME')}\n    return 0\nNAME = 'RISK'\n"
    assert preflight.game_warnings(arena.play(source)) == []
    monkeypatch.setenv("RISK", "0.3")
    (warning,) = preflight.game_warnings(result := arena.play(source))
    assert "mybot reads RISK" in warning
    assert "--env RISK" in warning
    assert "--env" not in result.seats[0].log


def test_a_read_that_the_source_shows_is_reported_before_any_game(arena, monkeypatch):
    monkeypatch.setenv("RISK", "0.3")
    monkeypatch.setenv("COLUMNS", "80")
    source = (
        "import os, shutil\nshutil.get_terminal_size()\ndef agent(obs):\n    os.getenv('RISK'), os.getenv('HOME')\n"
    )
    assert arena.probe(source).hidden_variables == ["RISK"]
    assert arena.probe(arena.bot(source, environment={"RISK": "0.3"})).hidden_variables == []
