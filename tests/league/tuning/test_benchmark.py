import pytest

from benchmarks.tuning import games
from croprl_league import play


def test_the_compiled_games_score_as_the_league_does():
    bots = [f"{games.BOTS}/sceptic.py@PICKS_BY=month,HUNGRY=0.8", games.BOTS / "trader.py", games.BOTS / "grower.py"]
    (compiled,) = games.play(["sceptic", "trader", "grower"], [{"PICKS_BY": "month", "HUNGRY": 0.8}], [7])
    assert compiled.tolist() == pytest.approx(play(bots, seed=7).scores, abs=1e-6)
