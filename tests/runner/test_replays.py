import gzip
import json

import pytest

from croprl_league.errors import InputError
from croprl_league.runner import replays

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
