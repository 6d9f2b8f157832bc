import gzip
import json

import msgspec
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.replays import files as replays

EPISODE = {"name": "croprl", "configuration": {}, "steps": [[{"observation": {}, "status": "ACTIVE"}]]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_plain_or_gzipped_in_any_unicode(encoding, pack):
    assert replays.decode(pack(json.dumps(EPISODE).encode(encoding))) == EPISODE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "cut off"),
        (gzip.compress(json.dumps(EPISODE).encode())[:-9], "cut off"),
        (b"[" * 10**5, "cut off"),
        (b"[]", "not a Kaggle episode"),
        (json.dumps(EPISODE | {"steps": []}).encode(), "not a Kaggle episode"),
        (json.dumps(EPISODE | {"info": {"format_version": 2}}).encode(), "newer CropRL League"),
    ],
    ids=range(6),
)
def test_bad_files_get_a_message(data, message):
    with pytest.raises(InputError, match=message):
        replays.decode(data)


def test_a_small_file_cannot_unpack_without_bound(monkeypatch):
    monkeypatch.setattr(replays, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit for a replay"):
        replays.decode(gzip.compress(b" " * 10**6))


@pytest.mark.parametrize(
    ("dashboards", "letter", "steps"),
    [(False, "a", 19_201), (True, None, 19_201), (True, "\U000e0001", 601)],
    ids=range(3),
)
def test_the_games_that_the_docs_say_fit_do(dashboards, letter, steps):
    game = load_game("croprl")
    episode = game.start(game.check_settings({"actionSlots": 16, "textObservation": dashboards}), 1, 8)
    action = {"action_id": "POST_MESSAGE", "forum_message": letter * 1000} if letter else "FERTILIZE"
    while episode.observation(0)["months_elapsed"] < 2:
        largest = len(msgspec.json.encode(episode.state()))  # the forum is fullest as the second month ends
        episode.step([action] * 8, {})
    assert largest * steps < replays.MAX_BYTES
