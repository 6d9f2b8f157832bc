"""What the fuzzer has found, and a few seeded changes to each sample."""

import json
import random
from contextlib import suppress
from functools import cache

import pytest

from croprl_league.errors import InputError
from croprl_league.replays.replay import Replay
from croprl_league.replays.steps import step_tables
from croprl_league.runner.bots.bot import make_bot
from croprl_league.runner.bots.parameters import constants
from tests.fuzz import readers, samples
from tests.fuzz.mutations import KEPT_WHOLE


@cache
def samples_of(name):
    return getattr(samples, name)()


@pytest.mark.parametrize("name", readers.READERS)
def test_samples_are_read_and_their_changes_are_read_or_refused(name):
    chance = random.Random(0)
    for sample in samples_of(name):
        readers.READERS[name](sample)
        for _ in range(10):
            at = chance.randrange(len(sample))
            changed = KEPT_WHOLE[name](sample, chance) if name in KEPT_WHOLE else sample[:at] + sample[at + 1 :]
            with suppress(InputError):
                readers.READERS[name](changed)


def replay_with(changes):
    episode = json.loads(samples_of("replay")[0])
    for (*path, key), value in changes.items():
        holder = episode
        for step in path:
            holder = holder[step]
        holder[key] = value
    return Replay(json.dumps(episode).encode())


@pytest.mark.parametrize(
    ("changes", "use", "message"),
    [
        ({("configuration", "maxMonths"): 2**64}, lambda replay: replay.configuration, "over 64 bits"),
        ({("steps", 0, 0, "observation", "step"): -(2**64)}, lambda replay: replay.observation(0, 0), "over 64 bits"),
        ({("steps", 1, 0, "info"): [None]}, lambda replay: replay.events(0), "Expected `object`"),
        ({("steps", 1, 0, "info", "events"): 1}, lambda replay: replay.events(0, 0), "Expected `array`"),
        (
            {("name",): "new", ("specification", "observation", "step", "type"): ["integer", [[]]]},
            lambda replay: list(step_tables([("replay", replay)])),
            "not a Kaggle episode",
        ),
        (
            {("name",): "new", ("specification", "observation", "farms", "properties"): {"a": 1}},
            lambda replay: replay.observation(0, 0),
            "not a Kaggle episode",
        ),
    ],
)
def test_a_damaged_replay(changes, use, message):
    with pytest.raises(InputError, match=message):
        use(replay_with(changes))


@pytest.mark.parametrize(("name", "data", "message"), [("parameters", b"B=0:1", "is a bytes")])
def test_a_finding_is_refused_with_its_cause(name, data, message):
    with pytest.raises(InputError, match=message):
        readers.READERS[name](data)


def test_a_constant_too_large_for_the_float_that_it_is_called():
    assert constants(make_bot("big", {"main.py": b"BIG: float = 1" + b"0" * 400})) == {"BIG": 10**400}
