import sqlite3
from dataclasses import replace

import msgspec
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.runs.plan import make_plan, stored_plan
from croprl_league.league.runs.playing import start_run
from croprl_league.league.runs.resuming import resumed
from croprl_league.runner.bots.bot import load_bots

SOURCES = ["baseline", "starter"]


@pytest.fixture
def bots():
    return load_bots(SOURCES, load_game("croprl"))


def planned(bots, **changes):
    return make_plan(msgspec.structs.replace(choose_conditions(players=2), **changes), SOURCES, bots, 1, False)


def test_a_run_that_could_not_start_leaves_its_folder_free(tmp_path, bots):
    plan = planned(bots)
    with pytest.raises(sqlite3.Error):
        start_run(tmp_path, plan, [replace(bots[0], name=None), bots[1]])
    with start_run(tmp_path, plan, bots) as store:
        assert stored_plan(store) == plan


def test_a_run_under_other_rules_is_not_resumed(tmp_path, bots):
    start_run(tmp_path, planned(bots, rules_version="0.0.1"), bots).close()
    with pytest.raises(InputError, match=r"under rules 0\.0\.1"):
        resumed(tmp_path, "eval", [], [], {})


def test_a_run_keeps_each_bot_whole(tmp_path, bots):
    files = {"main.py": b"import x", "données/x.bin": bytes(range(256))}
    bots[0] = replace(bots[0], files=files, executables=frozenset({"données/x.bin"}), entry_label="Main.py")
    start_run(tmp_path, planned(bots), bots).close()
    _, kept = resumed(tmp_path, "eval", [], [], {})
    assert kept == bots and [bot.files for bot in kept] == [bot.files for bot in bots]


def test_a_folder_grants_a_bot_nothing(tmp_path, bots):
    with start_run(tmp_path, planned(bots), bots) as store:
        store.db.execute("UPDATE bot_copies SET details = json_set(details, '$.remote', json('true'), '$.trusted', 1)")
        assert not any(bot.remote or bot.trusted for bot in resumed(tmp_path, "eval", [], [], {})[1])
        store.db.execute("UPDATE bot_files SET path = '../main.py'")
    with pytest.raises(InputError, match="damaged"):
        resumed(tmp_path, "eval", [], [], {})


def test_permissions_are_given_again_to_resume_and_no_value_is_stored(tmp_path, bots):
    granted = [replace(bot, environment={"KEY": "hunter2"}, trusted=bot.name == "starter") for bot in bots]
    start_run(tmp_path, planned(granted), granted).close()
    assert b"hunter2" not in (tmp_path / "results.sqlite").read_bytes()
    for options in {}, {"env": "KEY=hunter2"}, {"env": "KEY=other", "trust": "starter"}:
        with pytest.raises(InputError, match="--env KEY --trust starter"):
            resumed(tmp_path, "eval", [], [], options)
    _, kept = resumed(tmp_path, "eval", [], [], {"env": {"KEY": "hunter2"}, "trust": "starter"})
    assert [(bot.trusted, bot.environment) for bot in kept] == [(False, {"KEY": "hunter2"}), (True, {"KEY": "hunter2"})]
