import sqlite3

import pytest

from croprl_league.errors import InputError
from croprl_league.league.store import FILE_NAME, Store
from tests.made_up import result, store_of


def test_a_game_comes_back_as_it_went_in_and_counts_once(tmp_path):
    game = result(2**53 - 1, {"'; DROP TABLE games; --": 0.1, "../é": None})
    game.replay, game.seats[1].log = b"replay", "ünïcode"
    with store_of(tmp_path, [game]) as store:
        assert store.add_game(1, [1, 2], result(5, {"a": 1, "b": 2})) is None
        assert store.add_game(1, [1, 2], result(5, {"a": 1, "b": 2}), series="final")
    with Store(tmp_path) as store:
        (kept,) = store.games()
    assert (kept.seed, [(seat.bot, seat.score) for seat in kept.seats]) == (
        game.seed,
        [(seat.bot, seat.score) for seat in game.seats],
    )
    assert (tmp_path / kept.replay).read_bytes() == b"replay"
    assert [path.read_text(encoding="utf-8") for path in (tmp_path / "logs").iterdir()] == ["ünïcode"]


def test_a_full_database_keeps_whole_games_only(tmp_path):
    game = result(1, {"a": 1, "b": 2}, accounts={"b": {"cash": {"x" * 3000: 1}}})
    with store_of(tmp_path, [game]) as store:
        store.db.execute("PRAGMA max_page_count = 20")
        with pytest.raises(sqlite3.OperationalError, match="full"):
            for number in range(2, 100):
                store.add_game(number, [1, 2], game)
    with Store(tmp_path) as store:
        assert [len(kept.seats) for kept in store.games()] == [2] * (number - 1)
        assert store.count_games() == number - 1 and store.add_game(number, [1, 2], game)


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 1", "not a database of")],
)
def test_another_programs_or_a_newer_database_is_refused(tmp_path, statement, message):
    with store_of(tmp_path, []) as store:
        store.db.execute(statement)
    with pytest.raises(InputError, match=message):
        Store(tmp_path)


def test_a_missing_or_garbled_database_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no results"):
        Store(tmp_path)
    (tmp_path / FILE_NAME).write_text("not a database, and long enough to tell" * 9)
    with pytest.raises(InputError, match="Can't open"):
        Store(tmp_path)
