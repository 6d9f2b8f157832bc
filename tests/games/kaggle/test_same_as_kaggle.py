"""The league's games equal env.run's, step for step: in the replay, and in what each bot is given."""

import json

import pytest

import croprl_league
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.replays.replay import Replay

WITNESS = """
    import hashlib, json, random
    def agent(obs, config):
        seen = json.dumps([obs, {k: v for k, v in config.items() if k != "__raw_path__"}], sort_keys=True)
        print(hashlib.sha1(seen.encode()).hexdigest())
        dice = random.Random(obs.step * 8 + obs.get("player", 0))
        return dice.choice(%s)
    """
CROPRL_MOVES = (
    """[*range(15), 0, 0, 0, "harvest_sell", None, 99, (1,), [2], {"action_id": 11, "forum_message": "<b>"}]"""
)
KAGGRICULTURE_MOVES = """[None, {}, 5, {"farmer": ["NORTH"]}, {"farmer": ["WATER"]}, {"farmer": ["PLANT", "WHEAT"]},
        {"market": [["BUY_SEED", "WHEAT", 2], ["HIRE"]]},
        {"market": [["BUY_PRODUCT", "WHEAT", 3], ["SELL", "WHEAT", 1]]}]"""
CRASHES = "def agent(obs):\n    assert obs.step < 5\n    return %r\n"


def both_ways(arena, sources, game, seed, **settings):
    paths = [str(arena.write(text, f"bot{seat}.py")) if "\n" in text else text for seat, text in enumerate(sources)]
    result = arena.play(*paths, game=game, seed=seed, **settings)
    env = croprl_league.make(game, settings | ({} if game == "connectx" else {"seed": seed}))
    env.run(paths)
    ours, theirs = Replay(result.replay).to_json(), json.loads(json.dumps(env.toJSON()))
    assert len(ours["steps"]) == len(theirs["steps"])
    for our_step, their_step in zip(ours["steps"], theirs["steps"], strict=True):
        assert our_step == their_step
    assert ours.keys() == theirs.keys()
    for key in ours.keys() - {"id", "info", "steps", "rewards", "statuses"}:
        assert kaggle_environments.utils.structify(ours[key]) == theirs[key]  # which drops the schema key "items"
    for seat, text in enumerate(sources):
        if "hashlib" in text:
            seen = [logs[seat]["stdout"].strip() for logs in env.logs if logs and logs[seat]]
            assert [line for line in result.seats[seat].log.splitlines() if not line.startswith("[")] == seen
    return result, theirs


@pytest.mark.parametrize(
    ("seed", "players", "settings"),
    [
        (1, 4, {"maxMonths": 14}),
        (2, 8, {"maxMonths": 4, "marketClimate": "random", "textObservation": True}),
        (3, 3, {"maxMonths": 60, "episodeSteps": 23, "marketClimate": "glut"}),
        (4, 3, {"maxMonths": 12, "initialCash": 300, "loanChunk": 0}),
    ],
)
def test_croprl(arena, seed, players, settings):
    sources = ["starter", CRASHES % 0, *[WITNESS % CROPRL_MOVES] * (players - 2)]
    result, theirs = both_ways(arena, sources, "croprl", seed, **settings)
    assert [seat.score for seat in result.seats] == theirs["rewards"]
    assert [seat.status for seat in result.seats] == theirs["statuses"]


@pytest.mark.parametrize("climate", ["standard", "random"])
def test_kaggriculture(arena, climate):
    sources = ["starter", WITNESS % KAGGRICULTURE_MOVES]
    result, theirs = both_ways(arena, sources, "kaggriculture", 5, episodeSteps=100, marketClimate=climate)
    assert [seat.score for seat in result.seats] == theirs["rewards"]


def test_a_kaggriculture_bot_that_crashed_cannot_win(arena):
    result, theirs = both_ways(arena, [CRASHES % {}, "starter"], "kaggriculture", 5, episodeSteps=20)
    assert theirs["rewards"][0] > theirs["rewards"][1]  # Kaggle lets it win with its unspent money
    assert [(seat.status, seat.score is None) for seat in result.seats] == [("ERROR", True), ("DONE", False)]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("steps", [7, 20])
def test_an_action_that_crashes_kaggriculture_forfeits_its_bot(arena, seat, steps):
    bots = ["starter"]
    bots.insert(seat, 'def agent(obs):\n    return {"farmer": [["NORTH"]]} if obs.step == 5 else {}\n')
    seats = arena.play(*bots, game="kaggriculture", episodeSteps=steps).seats
    assert (seats[seat].status, seats[seat].score, seats[seat].failure.step) == ("INVALID", None, 5)
    assert "crashed the game" in seats[seat].failure.message
    assert (
        seats[1 - seat].score == arena.play("starter", "pass", game="kaggriculture", episodeSteps=steps).seats[0].score
    )


def test_markup_in_an_action_never_reaches_a_replay(arena):
    source = 'def agent(obs):\n    return {"farmer": ["</script>"], "self": 1}\n'
    replay = Replay(arena.play(source, "pass", game="kaggriculture", episodeSteps=3).replay).to_json()
    assert replay["steps"][1][0]["action"]["farmer"] == ["＜/script＞"]
    assert len(kaggle_environments.make("kaggriculture", steps=replay["steps"]).steps) == 3


@pytest.mark.parametrize("moves", ["[c for c in range(7) if not obs.board[c]]", "[3]", "['left']", "[(3,)]"])
def test_connectx_needs_nothing_special(arena, moves):
    result, theirs = both_ways(arena, [WITNESS % moves, WITNESS % "[3, 4]"], "connectx", 0)
    assert [seat.score for seat in result.seats] == theirs["rewards"]
    assert [seat.status for seat in result.seats] == theirs["statuses"]


def test_a_replay_can_be_resumed_and_rendered_by_kaggle(arena):
    replay = Replay(arena.play("starter", "baseline", seed=9, maxMonths=8, marketClimate="random").replay).to_json()
    assert (replay["info"]["seed"], replay["info"]["TeamNames"]) == (9, ["starter", "baseline"])
    env = croprl_league.make(configuration=replay["configuration"], steps=replay["steps"][:4], info=replay["info"])
    for step in replay["steps"][4:]:
        env.step([seat["action"] for seat in step])
    assert env.steps == replay["steps"]
    assert "baseline" in env.render(mode="html")
