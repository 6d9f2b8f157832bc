import sqlite3
from dataclasses import replace

import msgspec
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league import runs
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import load_bots

SOURCES = ["baseline", "starter"]


@pytest.fixture
def bots():
    return load_bots(SOURCES, load_game("croprl"))


def test_a_run_that_could_not_start_leaves_its_folder_free(tmp_path, bots):
    plan = runs.make_plan(choose_conditions(players=2), SOURCES, bots, 1, False)
    with pytest.raises(sqlite3.Error):
        runs.start_run(tmp_path, plan, [replace(bots[0], name=None)])
    with runs.start_run(tmp_path, plan, bots) as store:
        assert runs.stored_plan(store) == plan


def test_a_run_under_other_rules_is_not_resumed(tmp_path, bots):
    conditions = msgspec.structs.replace(choose_conditions(players=2), rules_version="0.0.1")
    runs.start_run(tmp_path, runs.make_plan(conditions, SOURCES, bots, 1, False), bots).close()
    with Store(tmp_path) as store, pytest.raises(InputError, match=r"under rules 0\.0\.1"):
        runs.reload_bots(store)


def test_a_bundled_bot_is_found_again_beside_a_folder_of_its_name(tmp_path, monkeypatch, bots):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "baseline").mkdir()
    plan = runs.make_plan(choose_conditions(players=2), SOURCES, bots, 1, False)
    with runs.start_run(tmp_path / "run", plan, bots) as store:
        assert runs.reload_bots(store) == bots
