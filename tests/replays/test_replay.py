import copy
import json
import pickle
from pathlib import Path

import pytest

import croprl_league
from croprl_league import InputError, Replay, load_replay

RELEASED = Path(__file__).parents[1] / "released/0.1.0/croprl.json.gz"
ANSWERS = {
    "croprl": lambda obs: obs.legal_actions[obs.step % len(obs.legal_actions)],
    "kaggriculture": lambda obs: {"farmer": [["NORTH", "WEST"][obs.step % 2]], "hands": [], "market": []},
    "connectx": lambda obs: obs.step % 7,
}


@pytest.mark.parametrize("game", ANSWERS)
def test_a_step_is_what_the_bot_was_given_under_env_run_and_what_it_answered(game):
    seen = {}

    def watcher(seat):
        def agent(obs):
            seen[obs.step, seat] = copy.deepcopy(dict(obs)), ANSWERS[game](obs)
            return ANSWERS[game](obs)

        return agent

    env = croprl_league.make(game, {"episodeSteps": 9})
    env.run([watcher(0), watcher(1)])
    replay = Replay.from_json(env.toJSON())
    asked = [(step, seat) for step in range(len(replay)) for seat in (0, 1) if replay.was_asked(step, seat)]
    assert sorted(seen) == asked and len(replay) == 8
    for key, (observation, action) in seen.items():
        assert replay.observation(*key) == json.loads(json.dumps(observation))
        assert replay.action(*key) == action
    assert replay.scores == [seat.reward for seat in env.state]


def test_a_released_replay_tells_its_failure_events_and_accounts():
    replay = load_replay(RELEASED)
    assert (replay.bots, replay.seed, replay.scores[2]) == (["champion", "bluffer", "crash"], 7, None)
    assert [(one.seat, one.step, one.status) for one in replay.failures] == [(2, 5, "ERROR")]  # its code says so
    sales = [one for step in range(len(replay)) for one in replay.events(step, 0) if one["kind"] == "sold"]
    cash = replay.accounts()[0]["cash"]
    revenue = sum(amount for line, amount in cash.items() if line.startswith("sold"))
    assert sales and sum(one["tons"] * one["price"] for one in sales) == pytest.approx(revenue)


def test_it_is_saved_copied_and_shown_whole(tmp_path):
    replay = load_replay(RELEASED)
    replay.observation(3, 1).market.backlog.clear()
    for name in "a.json", "b.JSON.GZ":
        replay.save(tmp_path / name)
        assert load_replay(tmp_path / name).to_json() == json.loads((tmp_path / "a.json").read_bytes())
    assert pickle.loads(pickle.dumps(replay)).observation(3, 1) == replay.observation(3, 1)
    assert replay._repr_html_().startswith('<iframe sandbox="allow-scripts"')


@pytest.mark.parametrize(("step", "seat"), [(-1, 0), (10**6, 0), (0, 3), ("1", 0), (1.0, 0)])
def test_a_step_or_seat_that_is_not_there_is_named(step, seat):
    with pytest.raises(InputError, match="are 0 to"):
        load_replay(RELEASED).action(step, seat)
