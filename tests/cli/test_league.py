"""`croprl league`, on a folder and against a real server."""

import csv
import http.client
import os
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import pytest

from benchmarks.serving import address_in, greeting, serving
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.storage import backup
from tests.commands import ROOT, SHORT, invoke, run, run_json
from tests.leagues import CRASH, MadeUp, close, enter, needs_confinement, new_league, play, scoring


def league(*arguments, status=0):
    return invoke("league", *arguments, status=status).output


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CROPRL_TOKEN", raising=False)
    (tmp_path / "broken.py").write_bytes(CRASH)
    (tmp_path / "my bôt").mkdir()
    (tmp_path / "my bôt" / "main.py").write_bytes(b"from helper import agent\n")
    (tmp_path / "my bôt" / "helper.py").write_bytes(scoring(1))


@needs_confinement
def test_a_season_with_no_server(tmp_path):
    league("init", "cup", "--variant", "duel", *SHORT)
    league("settings", "cup", "settle_games=2", "final-games=2")
    assert "passed validation" in league("submit", "cup", "my bôt", "--team", "Ants")
    assert "my private note" in league("submit", "cup", "broken.py", "--team", "ants", status=1)
    board = run_json("league", "run", "cup", "--workers", 1, cwd=tmp_path)
    assert min(row["games"] for row in board["standings"]) >= 2
    assert [row["name"] for row in board["standings"] if row["team"] == "Ants"] == ["my bôt"]
    assert "final standings" in league("close", "cup", "--workers", 1)
    assert "closed to submissions" in league("submit", "cup", "broken.py", "--team", "Ants", status=2)
    assert "wild-market-random" in league("season", "cup", "--new", "--variant", "wild-market-random")
    league("backup", "cup", "copy")
    assert league("standings", "copy", "--season", 1) == league("standings", "cup", "--season", 1)


@needs_confinement
def test_against_a_server(tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n")  # which must not take the token's place
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with serving(tmp_path / "cup", "--workers", "1", *SHORT, stderr=subprocess.PIPE) as server:
        url = address_in(greeting(server))
        assert url.startswith("http://127.0.0.1:")
        (invitation,) = run_json("league", "invite", "cup", "Ants", cwd=tmp_path)["invitations"]
        token = "--token", invitation["token"]
        assert invitation["link"] == f"{url}/join?team=ants#{invitation['token']}"
        assert "passed validation" in league("submit", url, "my bôt/main.py", *token)
        assert "submitted already" in league("submit", f"{url}/", "my bôt", "--token", invitation["link"])
        assert "my secret plan" in league("submit", url, "broken.py", *token, status=1)
        assert "my bôt v1" in league("standings", url)
        assert "not a league's address" in league("standings", f"{url}/rules", status=2)
        for second in ("serve", "cup", "--port", 0), ("run", "cup"):
            assert "already" in run("league", *second, cwd=tmp_path, status=2).stderr
        assert "Can't listen" in league("serve", "other", "--port", urlsplit(url).port, status=2)

        league("settings", "cup", "upload_mb=1")
        bearer = {"Authorization": f"Bearer {invitation['token']}"}
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        connection.request("POST", "/api/v1/submissions", headers={"Content-Length": str(5 * 2**20)} | bearer)
        assert connection.getresponse().status == 413  # before any of the body is sent

        league("revoke", "cup", "Ants")
        assert "not valid" in league("submit", url, "broken.py", *token, status=2)
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=120)[1]
        assert server.returncode == 0
    assert "Can't reach a league" in league("standings", url, status=2)


@pytest.mark.parametrize("command", ["serve", "run"])
def test_it_refuses_where_bots_cannot_be_confined(tmp_path, monkeypatch, command):
    monkeypatch.setattr("croprl_league.hosting.play.machines.sandbox_problem", lambda: "this kernel has no Landlock")
    assert "can't be confined here: this kernel has no Landlock" in league(command, "cup", status=2)
    assert "No such option" in league(command, "cup", "--no-sandbox", status=2)
    assert not (tmp_path / "cup").exists()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["standings", "nowhere"], "holds no league"),
        (["submit", "cup", "http://127.0.0.1:1/agent", "--team", "Ants"], "takes no URL"),
        (["submit", "cup", "missing.py", "--team", "Ants"], "Can't read the bot missing.py"),
        (["submit", "cup", "broken.py"], "--team"),
        (["submit", "http://127.0.0.1:1", "broken.py"], "--token"),
        (["init", "cup"], "already"),
        (["invite", "cup", "Ants", "ANTS"], "--replace"),
        (["disable", "cup"], "either --team or --bot"),
        (["disable", "cup", "--bot", 999], "no bot 999"),
        (["season", "cup", "--variant", "duel"], "--new"),
        (["settings", "cup", "daily_quota"], "NAME=VALUE"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(tmp_path, arguments, reason):
    new_league(tmp_path / "cup").close()
    assert reason in league(*arguments, status=2)
    assert "Ants" not in league("teams", "cup")


def test_disabling_and_deadlines(tmp_path):
    new_league(tmp_path / "cup").close()
    league("invite", "cup", "Ants")
    league("disable", "cup", "--team", "ants")
    assert "disabled" in league("teams", "cup")
    league("enable", "cup", "--team", "Ants")
    assert "disabled" not in league("teams", "cup")
    assert "2100-06-01 17:00" in league("season", "cup", "--deadline", "2100-06-01T17:00")
    assert "2100" not in league("season", "cup", "--deadline", "none")


@pytest.mark.parametrize(("place", "advice"), [("mybot.py", "The league comes first"), ("localhost:8000", "http://")])
def test_submit_says_what_is_wrong_with_its_first_argument(tmp_path, place, advice):
    (tmp_path / "mybot.py").write_text("")
    assert advice in run("league", "submit", place, "mybot.py", cwd=tmp_path, status=2).stderr


def test_a_class_from_its_list_to_its_grades(tmp_path):
    (tmp_path / "class.csv").write_text("Name;Team\r\nAda;Équipe\r\nBo;équipe\r\nCy;Bees\r\n", "utf-8-sig")
    with new_league(tmp_path / "cup") as cup:
        assert "repeated" in league("invite", "cup", "--list", "class.csv", "--preview")
        assert league("invite", "cup", "--list", "class.csv").count("Token:") == 2
        assert "no new teams" in league("invite", "cup", "--list", "class.csv")
        league("rename", "cup", "équipe", "Ants")
        enter(cup, "Ants", scoring(9)), enter(cup, "Bees", scoring(8))
        close(cup)
    invoke("export", "cup", "--table", "teams", "--season", 1, "--out", "grades.csv")
    with open("grades.csv", encoding="utf-8-sig") as grades:
        assert [(row["rank"], row["team"]) for row in csv.DictReader(grades)][:2] == [("1", "Ants"), ("2", "Bees")]
    assert "0 flags, from 2 bots" in league("integrity", "cup")
    assert "games of the disqualified: Ants" in league("disqualify", "cup", "Ants")
    assert "disqualified" not in league("disqualify", "cup", "Ants", "--undo")
    assert "games of the disqualified: Bees" in league("disable", "cup", "--team", "Bees")
    league("delete", "cup", "Bees", status=1)
    league("delete", "cup", "Bees", "--yes")
    assert "Bees" not in league("teams", "cup")


@pytest.fixture
def backed_up(tmp_path, monkeypatch):
    """A league of five games, with a backup of the first three as the site names it. Games are made up."""
    monkeypatch.setattr("croprl_league.hosting.play.machines.ladder_on", lambda folder, _: Ladder(folder, MadeUp))
    with new_league(tmp_path / "cup") as cup:
        play(cup, 3)
        backup.copy_database(cup, tmp_path / "2030-06-01-results.sqlite")
        play(cup, 2)
    return tmp_path / "2030-06-01-results.sqlite"


def replays_in(folder):
    return sorted(path.read_bytes() for path in folder.rglob("*.json.gz"))


@needs_confinement
@pytest.mark.parametrize("kept", [0, 100, 5000, None])
def test_a_league_whose_database_is_cut_or_gone_is_refused_and_left_alone(tmp_path, backed_up, kept):
    database = tmp_path / "cup" / "results.sqlite"
    database.unlink() if kept is None else os.truncate(database, kept)
    before = replays_in(tmp_path / "cup")
    for command in ["run", "cup", "--games", 1], ["init", "cup"], ["serve", "cup", "--port", 0]:
        league(*command, status=2)
    assert (replays_in(tmp_path / "cup"), database.stat().st_size if database.exists() else None) == (before, kept)


@needs_confinement
def test_a_downloaded_backup_is_restored_as_it_comes(tmp_path, backed_up):
    for games in 4, 5:  # the second time, it goes on in the folder that the first made
        assert f"open, {games} games" in league("run", backed_up, "--games", 1)

    before = replays_in(tmp_path / "cup")
    (tmp_path / "cup" / "results.sqlite").unlink()
    backed_up.rename(tmp_path / "cup" / backed_up.name)
    assert "serve the folder" in league("init", "cup", status=2)
    assert "open, 7 games" in league("run", "cup", "--games", 4)
    assert set(before) < set(replays_in(tmp_path / "cup"))

    (tmp_path / "notes.sqlite").write_text("not a database")
    assert "not a whole backup" in league("run", "notes.sqlite", status=2)


def test_a_released_league_in_a_read_only_folder_is_read_and_left_alone(tmp_path, monkeypatch):
    shutil.unpack_archive(ROOT / "tests" / "released" / "0.1.0" / "league.zip", tmp_path / "cup")
    before = (tmp_path / "cup" / "results.sqlite").read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: not mode & os.W_OK)  # root could write whatever the mode
    for command in "standings", "teams":
        assert "Équipe Maïs" in league(command, "cup")
    assert "read-only" in league("invite", "cup", "Ants", status=2)
    assert (tmp_path / "cup" / "results.sqlite").read_bytes() == before


def test_a_submission_that_is_not_waited_for_plays_no_game(tmp_path):
    with new_league(tmp_path / "cup") as cup:
        assert "awaits its validation" in league("submit", "cup", "my bôt", "--team", "Ants", "--no-wait")
        assert cup.last_game() == 0
