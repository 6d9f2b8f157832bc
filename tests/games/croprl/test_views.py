import msgpack
import msgspec
import numpy as np
import pytest

from croprl_league.games.croprl.observations import Observer
from croprl_league.games.croprl.views import FARM_KEYS
from croprl_league.games.parcels import READERS
from croprl_league.sim.state import FARM
from tests.farming import Match, erratic


def test_each_farm_key_is_read_as_the_type_that_the_record_holds():
    assert [np.dtype(code) for _, code in FARM_KEYS.values()] == [FARM[field] for field, _ in FARM_KEYS.values()]


@pytest.mark.parametrize("players", [1, 2, 8])
def test_a_view_holds_nothing_that_the_rules_hide(players):
    observer = Observer(players)
    game, width = observer.games[0], len(observer.views()) // players
    game["key"], game["markets"]["months_at_peak"], game["markets"]["shock"] = 7, 2, 0.4
    assert observer.views() == bytes(width * players)
    for field in set(FARM.names) - {"crop", "age", "standing"}:
        game["farms"][field][1:] = 3
    observer.outlooks[0, 1:] = 3
    assert observer.views()[:width] == bytes(width)


@pytest.mark.parametrize("players", [1, 3, 8])
def test_a_reader_that_starts_at_any_step_sees_what_one_that_followed_the_game_does(players):
    match = Match(players, seed=players, maxMonths=26, hypeProbability=0.5, textObservation=players == 3)
    bots, seat = [erratic(seed) for seed in range(players)], players - 1
    while match.running:
        match.step(*(None if match.seen(one).done else bot(match.seen(one)) for one, bot in enumerate(bots)))
        parcel = msgpack.unpackb(msgspec.msgpack.encode(match.episode.parcel(seat)))
        fresh = READERS[parcel[0]](match.episode.configuration, dict)
        assert repr(fresh.read(parcel)) == repr(match.episode.observation(seat))
