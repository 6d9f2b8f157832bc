"""Each installed game of kaggle-environments is played as env.run plays it, or is refused by name."""

import hashlib
import inspect
import json
import random

import numpy as np
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.kaggle.library import installed_games, kaggle_environments
from croprl_league.replays.replay import Replay
from croprl_league.seeds import MAX_SEED
from tests.skips import does_not_apply

GAMES = [name for name in installed_games() if name != "croprl"]
SEED = 5
STEPS = 14
SETTINGS = {
    "kargo": {"episodeSteps": 30},  # into a second day
    "cabt": {"episodeSteps": 2000, "bo": 1},  # its page needs a whole game
    "pyxis": {"episodeSteps": 3},
    "open_spiel_repeated_poker": {"episodeSteps": 4},
    "lux_ai_s2": {"episodeSteps": 6},
    "lux_ai_s3": {"episodeSteps": 3},
    "werewolf": {"episodeSteps": 100},
}
SLOW_TO_START = ("lux_ai_s3", "pyxis", "open_spiel_repeated_poker")  # seconds a game, on Kaggle too
UNREPEATABLE = ("cabt", "mab")
# What Kaggle's own runner writes differently each time, and the seed, which the league may hide from bots.
VOLATILE = ("timeTaken", "kaggleEnvId", "created_at", "seed", "__raw_path__", "remainingOverageTime")


def steady(value):
    if isinstance(value, dict):
        return {str(key): steady(item) for key, item in value.items() if key not in VOLATILE}
    return [steady(item) for item in value] if isinstance(value, list | tuple) else value


def digest(obs, config):
    return hashlib.sha1(json.dumps(steady([obs, config]), sort_keys=True).encode()).hexdigest()


def tape_bot(actions):
    """Plays these actions, and prints what it was shown."""
    header = f"import hashlib, json\nVOLATILE = {VOLATILE!r}\nTAPE = iter(json.loads({json.dumps(actions)!r}))\n"
    body = "def agent(obs, config):\n    print(digest(obs, config))\n    return next(TAPE)\n"
    return header + inspect.getsource(steady) + inspect.getsource(digest) + body


class Witness:
    """A bundled bot under env.run, with luck apart from the game's. It notes what it is shown and what it answers."""

    def __init__(self, source, seat):
        namespace = {}
        exec(source, namespace)
        self.bot, self.seat, self.seen, self.actions = namespace["agent"], seat, [], []

    def __call__(self, obs, config):
        self.seen.append(digest(obs, config))
        luck = random.getstate(), np.random.get_state()
        seed_globals(100 * len(self.seen) + self.seat)
        action = self.bot(*(obs, config)[: self.bot.__code__.co_argcount])
        random.setstate(luck[0]), np.random.set_state(luck[1])
        self.actions.append(json.loads(json.dumps(action, default=lambda array: array.tolist())))
        return json.loads(json.dumps(self.actions[-1]))


def seed_globals(seed):
    random.seed(seed), np.random.seed(seed)


def on_kaggle(game, settings):
    bots = game.bundled_bots()
    source = next((bots[name] for name in ("greedy", "starter", "random") if name in bots), next(iter(bots.values())))
    witnesses = [Witness(source, seat) for seat in range(game.variants()["standard"].players)]
    seeds = {key: SEED for key in ("seed", "randomSeed") if key in game.settings_schema()}
    seed_globals(SEED)
    env = kaggle_environments.make(game.name, settings | seeds)
    env.run(witnesses)
    return json.loads(json.dumps(env.toJSON())), witnesses


pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from the games' own code


@pytest.fixture(params=GAMES)
def game(request):
    game = load_game(request.param)
    try:
        game.variants()
    except InputError as refusal:
        assert str(refusal).startswith(f"{game.name} can't be played here: ")
        assert game.name.startswith("lux_ai_"), refusal  # only these need more than kaggle-environments brings
        does_not_apply(str(refusal))
    return game


def assert_same_game(result, ours, theirs, witnesses):
    assert len(ours["steps"]) == len(theirs["steps"]) > 2
    for our_step, their_step in zip(ours["steps"], theirs["steps"], strict=True):
        assert steady(our_step) == steady(their_step)
    for seat, witness in zip(result.seats, witnesses, strict=True):
        assert [line for line in seat.log.splitlines() if not line.startswith("[")] == witness.seen
    assert [seat.score for seat in result.seats] == [reward or 0 for reward in theirs["rewards"]]
    assert theirs["info"].keys() <= ours["info"].keys()


def test_it_equals_env_run_repeats_verifies_and_has_a_page(arena, game):
    settings = {"episodeSteps": STEPS} | SETTINGS.get(game.name, {})
    assert bool(game.why_unrepeatable) == (game.name in UNREPEATABLE)
    if game.why_unrepeatable:
        result = arena.play("random", "random", game=game.name, **settings)
        assert not any(seat.failure for seat in result.seats) and result.steps > 2
        assert '"TeamNames": ["random"' in Replay(result.replay).page()
        with pytest.raises(InputError, match=game.name):
            Replay(result.replay).verify()
        return

    theirs, witnesses = on_kaggle(game, settings)
    bots = [arena.write(tape_bot(one.actions), f"bot{one.seat}.py") for one in witnesses]
    result = arena.play(*bots, game=game.name, seed=SEED, **settings)
    replay = Replay(result.replay)
    assert_same_game(result, replay.to_json(), theirs, witnesses)
    assert replay.verify() is None  # so the seed has now given the same game three times
    assert '"TeamNames": ["bot0"' in replay.page()
    if game.name in SLOW_TO_START:
        return

    if game.uses_global_luck:
        with pytest.raises(InputError, match="no seed"):
            Replay.from_json(theirs).verify()
    else:
        assert Replay.from_json(theirs).verify() is None

    last = next(one for one in witnesses if replay.was_asked(len(replay) - 1, one.seat))
    arena.write(tape_bot(last.actions[:-1]), bots[last.seat].name)  # it now raises at the last step
    spoilt = arena.play(*bots, game=game.name, seed=SEED, **settings)
    assert [seat for seat, one in enumerate(spoilt.seats) if one.score is None] == [last.seat]
    assert Replay(spoilt.replay).verify() is None
    assert "ACTIVE" in game.start(game.check_settings(settings), MAX_SEED, len(bots)).statuses
