import csv
import io
import json
from collections import defaultdict

import pytest

from tests.commands import invoke, run, run_json
from tests.made_up import result, store_of


def table(folder, *arguments):
    return list(csv.DictReader(io.StringIO(run("export", *arguments, cwd=folder).stdout)))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    options = "--episodes", 2, "--climate", "standard,glut", "--config", '{"maxMonths": 14}', "--seed", 1
    return folder, run_json("eval", "baseline", "random", *options, "--diagnose", "--out", "run", cwd=folder)


def test_json_is_what_eval_printed_and_overwrites_nothing(played):
    folder, printed = played
    run("export", "run", "--out", "all.JSON", cwd=folder)
    assert "exists" in run("export", "run", "--out", "all.JSON", cwd=folder, status=2).stderr
    assert json.loads((folder / "all.JSON").read_text()) | {"report": printed["report"]} == printed


def test_csv_has_every_seat_and_every_bot(played):
    folder, printed = played
    seats = [
        (game["seed"], *seat) for game in printed["games"] for seat in zip(game["bots"], game["scores"], strict=True)
    ]
    assert [(int(row["seed"]), row["bot"], float(row["score"])) for row in table(folder, "run")] == seats
    assert [(row["bot"], float(row["mean_score_glut"])) for row in table(folder, "run", "--table", "standings")] == [
        (row["bot"], row["climates"]["glut"]["mean_score"]) for row in printed["standings"]
    ]


def test_the_cash_lines_add_up_to_the_change_in_cash(played):
    folder, printed = played
    balance = defaultdict(float)
    for row in table(folder, "run", "--table", "accounts"):
        balance[row["game"], row["seat"]] += float(row["amount"]) * (
            (row["section"] == "cash") - (row["line"] == "cash_change")
        )
    assert list(balance.values()) == pytest.approx([0] * 8, abs=1e-6)
    for books in (one[kind] for one in printed["diagnosis"] for kind in ("accounts", "against_winner")):
        assert sum(books["cash"].values()) == pytest.approx(books["totals"]["cash_change"], abs=1e-6)


def test_no_cell_is_a_formula_and_negative_numbers_stay_numbers(tmp_path):
    names = ["=1+1", " @SUM(A1)", "＝2", "-x", "+y"]
    store_of(tmp_path, [result(1, dict.fromkeys(names, -5.0) | {'a",=b;=c': None})]).close()
    *rows, last = table(tmp_path, ".")
    assert [(row["bot"], row["score"]) for row in rows] == [(f"'{name}", "-5.0") for name in names]
    assert (last["bot"], last["score"], last["error"]) == ('a",=b;=c', "", "'=It broke.")


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_folder_without_games(tmp_path, command):
    assert "holds no results" in run(command, ".", cwd=tmp_path, status=2).stderr
    store_of(tmp_path, []).close()
    assert "no finished game" in run(command, ".", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("table", ["steps", "chats"])
def test_a_season_is_refused_where_it_would_be_ignored(played, table):
    assert "Leave out --season" in invoke("export", played[0] / "run", "--table", table, "--season", 1, status=2).output
