import gzip
import json
import tracemalloc

import pytest

from croprl_league.errors import InputError
from croprl_league.replays import files, reading
from croprl_league.replays.replay import Replay

EPISODE = {"name": "croprl", "configuration": {}, "steps": [[{"observation": {}, "status": "ACTIVE"}]]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_plain_or_gzipped_in_any_unicode(encoding, pack):
    assert Replay(pack(json.dumps(EPISODE).encode(encoding))).to_json() == EPISODE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "cut off"),
        (gzip.compress(json.dumps(EPISODE).encode())[:-9], "cut off"),
        (b'{"a":' + b"[" * 10**5, "cut off"),
        (b"[]", "not a Kaggle episode"),
        (json.dumps(EPISODE | {"steps": []}).encode(), "not a Kaggle episode"),
        (json.dumps(EPISODE | {"info": {"format_version": 2}}).encode(), "newer CropRL League"),
    ],
    ids=range(6),
)
def test_bad_files_get_a_message(data, message):
    with pytest.raises(InputError, match=message):
        Replay(data)


def test_a_small_file_cannot_unpack_without_bound(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit for a replay"):
        Replay(gzip.compress(b" " * 10**7))


def test_whatever_we_write_is_within_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    tightest = json.dumps(EPISODE | {"title": " " * 10**7}).encode()
    assert Replay(files.compress(tightest)).game == "croprl"


@pytest.mark.parametrize("item", [b"0,", b"[],", b"{},", b'[{"observation":{},"status":""}],'])
@pytest.mark.parametrize("where", ["all", "name", "configuration", "steps", "observation"])
def test_a_huge_array_anywhere_is_refused_in_little_memory(monkeypatch, where, item):
    monkeypatch.setattr(reading, "MAX_VALUES", 10**4)
    monkeypatch.setattr(reading, "MAX_ENTRIES", 10**4)
    places = {"all": "?", "observation": EPISODE | {"steps": [[{"observation": {"x": "?"}, "status": ""}]]}}
    array = b"[" + item * (4 * 2**20 // len(item)) + item[:-1] + b"]"
    packed = files.compress(json.dumps(places.get(where, EPISODE | {where: "?"})).encode().replace(b'"?"', array))
    tracemalloc.start()
    try:
        with pytest.raises(InputError):
            Replay(packed)
        assert tracemalloc.get_traced_memory()[1] < 3 * len(array)
    finally:
        tracemalloc.stop()
