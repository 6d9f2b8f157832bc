import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.rl.language import Memory, chat_messages, parse_reply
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
        ("I will irrigate. The soil is dry.", 4),
        ("A loan is dear, so I'll plant corn and then wait.", 1),
        ("I'll wait until next month.", 0),
        ("I choose **fertilize**", 5),
        ("ACTION: PLANT_WHEAT because it is winter", 2),
        ("Action: Since the soil is dry, irrigate", 4),
        ('{"action": "7"}', 7),
        ("1. PLANT_CORN", 1),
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
        "With these rates it would be a bad idea to take a loan because",
        "It would be a bad idea to take a loan.",
        "The worst action is to take a loan.",
        "I will not take a loan.",
        "Last action: IRRIGATE",
        "Should I take a loan?",
        "If cash runs out, I will take a loan.",
        "I will take a loan next month.",
        "I will take a loan only aft",
        "I will irrigate. Then again, to fertilize is cheaper.",
        "Wait, the soil is dry.",
        "ACTION: do not TAKE_LOAN",
        "ACTION: WAIT or IRRIGATE",
        "ACTION: TAKE_LOAN? Hmm",
        "ACTION: TAKE_LOAN\nNo, that is too dear, because",
        "ACTION: WAIT\n<think>Or rather",
        "Legal actions: 0 WAIT, 1 PLANT_CORN, 9 TAKE_LOAN.",
        '{"action_id": 1',
        '{"action": "POST_MESSAGE", "message": "I pl',
        pytest.param("<think>" + "Hm. " * 10_000 + "ACTION: WAIT", id="long thought"),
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


@pytest.mark.parametrize("finish_reason", ["length", "content_filter", "abort", "MAX_TOKENS"])
def test_a_reply_that_the_server_stopped_names_no_action(finish_reason):
    assert parse_reply("ACTION: 1", finish_reason) is None
    assert parse_reply("ACTION: 1", "stop") == {"action_id": 1}


def test_no_beginning_of_a_reply_gives_an_action_that_it_only_weighs():
    reply = (
        "Wait, cash is low. It would be a bad idea to take a loan because rates are high. To plant corn now is risky, "
        "and I won't fertilize. Should we irrigate? I could harvest and sell, but prices are low.\n"
        "ACTION: SELL_INVENTORY"
    )
    assert [end for end in range(len("Wait,"), len(reply)) if parse_reply(reply[:end])] == []
    assert parse_reply(reply) == {"action_id": 8}


def test_memory_tells_of_the_last_months_and_forgets_the_last_game():
    memory, episode = Memory(2), game_at(0, players=2)
    first = episode.observation(0)
    for actions in [2, 1], [4, 0], [0, 0], [0, 7], [0, 0], [5, 0], [0, 0], [9, 0]:
        memory.record(episode.observation(0), actions[0])
        episode.step(actions, {})
        if episode.observation(0)["step"] == 3:
            gain = episode.observation(0)["net_worth"] - first["net_worth"]
            expected = f"Month 1: you played PLANT_WHEAT, IRRIGATE; net worth {gain:+,.0f}. Growing: player 1 CORN."
            assert memory.recall(episode.observation(0)).splitlines()[1:] == [expected]
    _, second, third, now = memory.recall(episode.observation(0)).splitlines()
    assert second.startswith("Month 2: you played WAIT")
    assert "t of CORN at" in second
    assert third.startswith("Month 3: you played FERTILIZE")
    assert now == "This month so far: you played TAKE_LOAN."
    assert memory.recall(first) == ""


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
