import enum

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from croprl_league.games.croprl.actions import explain, read_action
from croprl_league.sim.names import ACTION_NAMES, NO_ACTION, UNREADABLE
from tests.farming import calm, plain

Move = enum.IntEnum("Move", {"SELL": 7})

TEXT = st.text(st.characters(exclude_categories=())) | st.text("<>&\ud800\n x", max_size=400)
ARRAYS = hnp.arrays(hnp.scalar_dtypes(), hnp.array_shapes(min_dims=0, max_dims=1, max_side=2))
SCALARS = st.one_of(
    st.none(), st.booleans(), st.integers(-1, 15), st.integers(), st.floats(), st.binary(), st.complex_numbers()
)
ANYTHING = st.recursive(
    SCALARS | TEXT | ARRAYS | st.sampled_from(ACTION_NAMES),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(SCALARS | TEXT, inner),
    max_leaves=4,
)
POSTS = st.fixed_dictionaries({"action_id": st.just(11) | ANYTHING}, optional={"forum_message": TEXT | ANYTHING})


@pytest.mark.parametrize(
    "returned",
    [
        7,
        np.int64(7),
        np.uint8(7),
        np.array(7),
        Move.SELL,
        "HARVEST_SELL",
        "harvest_Sell",
        {"action_id": 7},
        {"action_id": "harvest_sell"},
        {"action_id": np.array(7), "forum_message": 5},
    ],
    ids=repr,
)
def test_ways_to_name_an_action(returned):
    assert read_action(returned).id == 7


@pytest.mark.parametrize(
    "returned",
    [
        None,
        True,
        np.True_,
        7.0,
        "7",
        -1,
        15,
        2**64,
        float("nan"),
        "",
        "SELL",
        b"WAIT",
        [7],
        (7,),
        np.array([7]),
        {},
        {"action": 7},
        {"action_id": None},
        {"action_id": 11, "forum_message": 5},
    ],
    ids=repr,
)
def test_what_names_no_action(returned):
    assert read_action(returned).id == NO_ACTION


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(ANYTHING | POSTS)
@example([10**5000])
@example({"action_id": 11, "forum_message": 5})
def test_anything_is_read_and_its_record_is_plain_json_that_reads_the_same(returned):
    action = read_action(returned)
    again = read_action(plain(action.recorded))
    assert again == action
    assert explain(again, UNREADABLE) == explain(action, UNREADABLE)
    text = str(action.recorded) + explain(action, UNREADABLE) + (action.message or "")
    assert not set("<>&") & set(text)
    assert len(text.encode()) < 10_000


def post(text):
    return {"action_id": 11, "forum_message": text}


def test_everyone_sees_a_post_for_this_month_and_the_next():
    match = calm(2)
    match.step("WAIT", post("I lie."))
    posts = [{"player": 1, "months_elapsed": 0, "text": "I lie."}]
    assert match.seen(0).forum == match.seen(1).forum == match.wait().forum == posts
    assert match.wait().forum == []


def test_a_third_post_is_refused_until_the_next_month():
    match = calm()
    for action in post("a"), post("b"), post("c"), "WAIT", post("d"):
        match.step(action)
    assert [each.text for each in match.seen().forum] == ["a", "b", "d"]


def test_a_post_in_the_last_slot_belongs_to_the_month_that_it_ends():
    assert calm(actionSlots=1).step(post("late")).forum == [{"player": 0, "months_elapsed": 0, "text": "late"}]


def test_a_post_without_text_tells_the_truth():
    match = calm(2, storageLoss=0.1)
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    match.wait()
    assert [each.text for each in match.step(11, post(None)).forum] == ["HOLDING CORN 7.2", "HOLDING NOTHING"]


def test_a_post_is_cut_and_holds_no_markup():
    assert calm().step(post("<é&>" + "x" * 500)).forum[0].text == "＜é＆＞" + "x" * 276
