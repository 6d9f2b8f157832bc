import numpy as np
import pytest

from croprl_league.games.croprl.rows import picker, row_reader
from croprl_league.sim.state import FARM, GAME, MARKET


@pytest.mark.parametrize("kind", [FARM, GAME, MARKET], ids=["farm", "game", "market"])
def test_rows_are_what_numpy_reads_at_that_moment(kind):
    records = np.zeros(3, kind)
    rows = row_reader(records)
    fields = [name for name in reversed(kind.names) if kind[name].base.name in ("float64", "int64")]
    for name in fields:
        records[name] = np.random.default_rng(len(name)).normal(0, 1e6, records[name].shape)
    expected = [[value for name in fields for value in np.ravel(record[name]).tolist()] for record in records]
    assert repr([list(picker(kind, fields)(row)) for row in rows()]) == repr(expected)
