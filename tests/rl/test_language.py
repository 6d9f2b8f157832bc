import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.rl.language import chat_messages, parse_reply
from croprl_league.sim.names import ACTION_NAMES
from tests.rl.support import bot_arguments, game_at


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("7", 7),
        (" **12**.\r\n", 12),
        ("ACTION: 4", 4),
        ("**Action:** plant corn", 1),
        ("Action:\n`HARVEST\\_STORE`", 6),
        ("ACTION: 5 FERTILIZE, rather than wait", 5),
        ("ACTION: 5\nI could WAIT next.", 5),
        ("Action: IRRIGATE\nNo, it rains.\nFinal answer: WAIT", 0),
        ("Wait, the soil is dry. I will irrigate.", 4),
        ("The best action is to harvest and store it", 6),
        ("The harvest is 2 months away.\nAction: fertilise", 5),
        ("I'll wait for the harvest.", 0),
        ("Harvest.", 7),
        ("<think>ACTION: 9?</think>Repay-loan", 10),
        ("ACTION: 9? Hmm.</think>\n8", 8),
        ('```json\n{"why": "not WAIT", "action": "plant_quinoa"}\n```', 13),
        ('{"action_id": 14}', 14),
        ("{'action_id': 3}", 3),
        ("<action>2</action>", 2),
        ("ACTION: WAIT\nMESSAGE: action: PLANT_CORN", 0),
    ],
)
def test_replies(reply, action):
    assert parse_reply(reply) == {"action_id": action}


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "",
        "Hello!",
        "15",
        "ACTION: 99",
        "ACTION: -1",
        "ACTION: 1.5",
        "3 months remain",
        "awaiting",
        "<think>WAIT",
        "I won't wait.\nACTION: PLANT_RICE",
    ],
)
def test_replies_that_name_no_action(reply):
    assert parse_reply(reply) is None


@pytest.mark.parametrize(
    "reply",
    [
        "ACTION: POST_MESSAGE\nMESSAGE: I plant corn, you wait",
        '**Message:** "I plant corn, you wait"\r\n**Action:** 11',
        "ACTION: POST_MESSAGE: I plant corn, you wait",
        "Action: post message: I plant corn, you wait",
        json.dumps({"action_id": 11, "forum_message": "I plant corn, you wait"}),
    ],
)
def test_posts(reply):
    assert parse_reply(reply) == {"action_id": 11, "forum_message": "I plant corn, you wait"}


def test_every_action_can_be_named_at_the_end_of_a_huge_reply():
    for action, name in enumerate(ACTION_NAMES):
        assert parse_reply("<think " * 200_000 + f"\nACTION: {name}") == {"action_id": action}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(['"action":', '"', "\\", "Action:", "message:", "11", "٣", "waıt", "\n"]) | st.text()))
def test_any_text_gives_an_action_or_none(parts):
    action = parse_reply("".join(parts))
    assert action is None or 0 <= action["action_id"] < 15


def test_the_prompt_is_short_and_has_this_games_numbers():
    rules, turn = chat_messages(*bot_arguments(game_at(0, {"maxMonths": 17, "storageLoss": 0.11}), 0))
    assert "17 months" in rules["content"]
    assert "loses 11% a month" in rules["content"]
    assert len(rules["content"].split()) < 300
    assert "Month 1 of 17" in turn["content"]
