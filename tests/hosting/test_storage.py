"""The league's folder: its format, its tokens, its cap on replays and its backups."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from croprl_league.errors import InputError
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.errors import NotFound
from croprl_league.hosting.records import game_records
from croprl_league.hosting.storage import backup, creation, database, disk
from croprl_league.hosting.storage.database import League
from croprl_league.league.store import Store
from tests.leagues import enter, new_league, play, scoring, tables


def bytes_on_disk(folder):
    return sum(path.stat().st_size for name in ("replays", "logs") for path in (folder / name).iterdir())


def test_commits_are_flushed(league):
    with League(league.folder) as reopened:
        assert reopened.value("PRAGMA synchronous") == 2  # FULL


def test_an_older_format_is_migrated_and_a_newer_refused(league, monkeypatch):
    with monkeypatch.context() as upgrade:
        upgrade.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, "CREATE TABLE prizes (x);"))
        with League(league.folder) as upgraded:
            assert upgraded.value("SELECT count(*) FROM prizes") == 0
    with pytest.raises(InputError, match="newer CropRL League"):
        League(league.folder)


def test_a_league_is_not_made_over_a_run_or_from_bad_input(tmp_path):
    with Store(tmp_path, create=True) as run:
        run.add_bot("mine", "0")
    with pytest.raises(InputError, match="a run already"):
        new_league(tmp_path)
    for wrong, reason in ({"variant": "dual"}, "Did you mean 'duel'"), ({"configuration": {"seed": 1}}, "secret seed"):
        with pytest.raises(InputError, match=reason):
            new_league(tmp_path / "new", **wrong)
    assert not (tmp_path / "new").exists()


def test_tokens_are_stored_hashed_and_can_be_replaced_or_revoked(league):
    team = teams.add_team(league, "Ants")
    old, new = teams.issue_token(league, team), teams.issue_token(league, team)
    assert (teams.holder_of(league, old), teams.holder_of(league, new)) == (None, (team, "Ants"))
    assert not any(new[4:].encode() in path.read_bytes() for path in league.folder.iterdir())
    teams.revoke_token(league, team)
    assert teams.holder_of(league, new) is None


@pytest.mark.parametrize("name", ["", " ", "x" * 41, "a\x1b[31m", "house", "ÉQUIPE  un", "E\u0301quipe un"])
def test_bad_and_taken_team_names(league, name):
    teams.add_team(league, "Équipe un")
    with pytest.raises(InputError):
        teams.add_team(league, name)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"daily_quotas": 1}, "Did you mean"),
        ({"daily_quota": "many"}, "each day.* a whole number"),
        ({"active_bots": 0}, "from 1 to 100"),
    ],
)
def test_bad_settings(league, change, reason):
    with pytest.raises(InputError, match=reason):
        creation.change_settings(league, change)


def test_the_oldest_replays_make_way_and_results_stay(league, monkeypatch):
    monkeypatch.setattr(disk, "MEGABYTE", 1000)
    creation.change_settings(league, {"replay_mb": 20})
    play(league, 40)
    assert 15_000 < bytes_on_disk(league.folder) == disk.kept_bytes(league) <= 20_000
    assert len(tables(league)) == 40
    assert game_records.replay_for(league, 40, None)
    assert not game_records.game_profile(league, 1, None)["has_replay"]
    with pytest.raises(NotFound, match="No replay is kept"):
        game_records.replay_for(league, 1, None)


def test_backups_taken_during_play_are_whole_leagues(league, tmp_path):
    enter(league, "Ants", scoring(1))
    play(league, 5)
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play, league, 200)
        for number in range(4):
            backup.back_up(league, tmp_path / f"copy {number}")
        playing.result()
    for number in range(4):
        with League(tmp_path / f"copy {number}") as copy:
            games = len(tables(copy))
            assert copy.value("SELECT sum(games) FROM ratings") == 4 * games
            assert bytes_on_disk(copy.folder) == disk.kept_bytes(copy)
            play(copy, 1)
            assert len(tables(copy)) == games + 1
    with pytest.raises(InputError, match="exists already"):
        backup.back_up(league, tmp_path / "copy 0")


def test_a_lock_is_not_taken_for_a_full_disk(league):
    with league.transaction(), pytest.raises(sqlite3.OperationalError) as raised:
        sqlite3.connect(league.folder / "results.sqlite", timeout=0).execute("BEGIN IMMEDIATE")
    assert not database.is_disk_full(raised.value)
