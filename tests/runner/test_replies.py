"""What a bot's process sends, whether or not it went through our encoder."""

import io
import json
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.guest.encoding import ActionEncoder, UnreadableError
from croprl_league.runner.process.seat import Seat


def seat_after(body, kind=wire.ANSWER, seconds=0.0):
    return seat_reading(io.BytesIO(wire.HEADER.pack(len(body), kind, seconds) + body))


def seat_reading(replies):
    pipes = io.BytesIO(), replies, io.BytesIO()
    origin = Mock(start=lambda: (0, *pipes), exit_code=lambda: 1, confined=True, setup=Mock(folder="/bot"))
    seat = Seat(Snapshot("bot", "", "/bot", "bot.py"), origin)
    seat.ask(None, 0, 1.0)
    while seat.waiting:
        seat.read_reply()
    return seat


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize("action", [nested(16), [{}] * 999, {"a": "[{" * 2000}, [0] * 20_000], ids=range(4))
def test_an_action_within_the_limits_arrives_whole(action):
    encoder = ActionEncoder()
    assert [seat_after(encoder.encode(action)).answer for _ in range(2)] == [action, action]


@pytest.mark.parametrize(("action", "message"), [(nested(17), "nested over 16"), ([{}] * 1000, "over 1,000 lists")])
def test_both_ends_hold_an_action_to_the_same_limits(action, message):
    with pytest.raises(UnreadableError, match=message):
        ActionEncoder().encode(action)
    assert seat_after(json.dumps(action).encode()).fault == "ERROR"


def test_a_numpy_class_is_unreadable_and_no_crash():
    assert json.loads(ActionEncoder().encode({"action_id": np.int64})) == {"action_id": "(type)"}
    with pytest.raises(UnreadableError, match="not JSON"):
        ActionEncoder().encode(np.int64)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.binary(max_size=20) | st.text().map(json.dumps).map(str.encode),
    st.integers(0, 7).filter(lambda kind: kind != wire.NUMBER),
    st.floats(width=32),
)
def test_any_reply_is_an_answer_or_a_printable_fault(body, kind, seconds):
    seat = seat_after(body, kind, seconds)
    assert 0 <= seat.seconds < 1
    assert seat.message.isprintable() if seat.fault else seat.answer == json.loads(body)


@pytest.mark.parametrize("cut", range(1, wire.HEADER.size + 1))
def test_a_number_needs_no_body_and_may_come_in_pieces(cut):
    reply = wire.HEADER.pack(2**32 - 1, wire.NUMBER, 0.01)
    pieces = map(io.BytesIO, [reply[:cut], reply[cut:]])
    seat = seat_reading(Mock(readinto=lambda buffer: next(pieces).readinto(buffer)))
    assert (seat.answer, seat.fault, seat.seconds) == (2**32 - 1, None, pytest.approx(0.01))


def test_two_numbers_for_one_request_forfeit():
    assert seat_reading(io.BytesIO(2 * wire.HEADER.pack(0, wire.NUMBER, 0))).fault == "ERROR"
