from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from croprl_league.stats.placings import places, placings, table_points


def test_forfeits_lose_to_any_score_and_tie_with_each_other():
    assert table_points([None, -1e9, None]).tolist() == [[0, 0, 0.5], [1, 0, 1], [0.5, 0, 0]]


@settings(derandomize=True)
@given(st.lists(st.none() | st.integers(-3, 3), min_size=1, max_size=8))
def test_placings_are_the_usual_ranks(scores):
    worst_last = [99 if score is None else -score for score in scores]
    assert placings(scores).tolist() == rankdata(worst_last, "average").tolist()
    assert places(scores) == rankdata(worst_last, "min").tolist()
