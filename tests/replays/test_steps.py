import csv
import io
import json

import numpy as np
import pandas
import pytest

import croprl_league as crl
from croprl_league.rl import features
from tests.commands import invoke

SETTINGS = {"croprl": {"maxMonths": 5, "marketClimate": "random"}, "halite": {"episodeSteps": 8, "size": 7}}


def clumsy(obs):
    if obs.step == 9:
        raise ValueError
    return [{"action_id": 11, "forum_message": "=1+1"}, "=cmd", 7, 1][obs.step % 4]


@pytest.fixture(scope="module")
def replay():
    return crl.play({"=evil": clumsy, "b": "baseline"}, seed=987654321, config=SETTINGS["croprl"])


def assert_rows_are_the_replays(table, replay):
    asked = [(k, seat) for k in range(len(replay)) for seat in range(replay.seats) if replay.was_asked(k, seat)]
    assert list(zip(table.step, table.seat, strict=True)) == asked
    for row in table.to_dict("records"):
        seen = replay.observation(row["step"], row["seat"])
        assert json.loads(row["action"]) == replay.action(row["step"], row["seat"])
        for key, value in seen.items():
            cell = row[f"obs_{key}"]
            assert cell == value or (json.loads(cell) if isinstance(cell, str) else None) == value, key
        unseen = [row[key] for key in row if key.startswith("obs_") and key[4:] not in seen]
        assert all(cell == "null" or pandas.isna(cell) for cell in unseen)


@pytest.mark.parametrize("game", ["kaggriculture", "connectx", "halite", "hungry_geese", "rps", "kore_fleets", "mab"])
def test_any_game_from_kaggles_own_runner(game, tmp_path):
    env = crl.make(game, SETTINGS.get(game, {"episodeSteps": 8}))
    env.run([next(iter(env.agents))] * 2)
    replay = crl.Replay.from_json(env.toJSON())
    assert_rows_are_the_replays(pandas.read_parquet(crl.export_steps(replay, tmp_path / "steps.parquet")), replay)


def test_rewards_add_up_and_no_secret_is_there(replay):
    table = crl.read_steps(replay)
    assert_rows_are_the_replays(table, replay)
    own = table[table.bot == "b"]
    assert own.reward.sum() == pytest.approx(replay.scores[1]) and set(own.final_score) == {replay.scores[1]}
    assert table[table.seat == 0].iloc[-1][["step", "status"]].tolist() == [9, "ERROR"]
    assert "987654321" not in table.to_csv() and "obs_secret" not in table
    assert "planted" in "".join(own.events)


def test_a_folder_streams_to_csv_whose_cells_are_inert(replay, tmp_path):
    for name in "10.json", "9.JSON.gz":
        replay.save(tmp_path / name)
    rows = list(csv.DictReader(io.StringIO(invoke("export", tmp_path, "--table", "steps").stdout)))
    assert [rows[0]["replay"], rows[-1]["replay"], rows[0]["bot"]] == ["9.JSON.gz", "10.json", "'=evil"]
    assert len(rows) == 2 * len(crl.read_steps(replay))
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())


def test_a_folder_of_runs_keeps_their_games_apart(replay, tmp_path):
    for run in "monday", "tuesday":
        (tmp_path / run / "replays").mkdir(parents=True)
        replay.save(tmp_path / run / "replays/game-00001.json.gz")
    table = pandas.read_parquet(crl.export_steps(tmp_path, tmp_path / "steps.parquet"))
    assert sorted(set(table.replay)) == [f"{run}/replays/game-00001.json.gz" for run in ("monday", "tuesday")]


def test_a_bad_replay_is_named_and_leaves_no_file(replay, tmp_path):
    replay.save(tmp_path / "a.json")
    (tmp_path / "b.json").write_text("{")
    assert "b.json is cut off" in invoke("export", tmp_path, "--out", tmp_path / "x.parquet", status=2).stderr
    assert not (tmp_path / "x.parquet").exists()


def test_arrays_hold_what_an_exported_policy_would_see_and_only_legal_answers(replay, tmp_path):
    data = dict(np.load(crl.export_steps([replay, replay], tmp_path / "data.npz")))
    legal = [
        (step, seat)
        for step, seat in crl.read_steps(replay)[["step", "seat"]].itertuples(index=False)
        if replay.action(step, seat) is not None and replay.observation(step + 1, seat).last_action_error is None
    ]
    assert list(zip(data["step"], data["seat"], strict=True)) == legal * 2
    for index, (step, seat) in enumerate(legal):
        seen = replay.observation(step, seat)
        assert data["features"][index] == pytest.approx(features(seen, replay.configuration), abs=1e-6)
        assert np.flatnonzero(data["masks"][index]).tolist() == seen.legal_actions
        assert data["actions"][index] in seen.legal_actions
        assert data["bot_names"][data["bot"][index]] == replay.bots[seat]
